// Points in the devices' work, and the HSA signals behind them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_MARKER_H
#define HSACO_LIB_RUNTIME_MARKER_H

#include "HsaLibrary.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"

#include <atomic>
#include <deque>

// The scheduler's lock guards all of this, the reference counts included.

namespace hsaco {

class MarkerPool;
class Queue;
struct DeviceState;

/// Goes back to its pool once no marker, packet, copy or waiter refers to it.
struct Signal {
  MarkerPool &pool;
  hsa_signal_t handle{};
  bool interrupts = true;
  unsigned references = 0;

  void Retain() { ++references; } // NOLINT(readability-identifier-naming)
  void Release();                 // NOLINT(readability-identifier-naming)
};
using SignalRef = llvm::IntrusiveRefCntPtr<Signal>;

/// The end of a copy, or a barrier packet that releases a queue's earlier work
/// to the whole system. Its signal falls from 1 to 0.
struct Marker {
  explicit Marker(MarkerPool &pool) : pool(pool) {}
  /// Looks at the signal, unless the marker is known to be done.
  bool poll();

  MarkerPool &pool;
  DeviceState *device = nullptr;
  /// Both null once it is done, and `queue` for a copy.
  SignalRef signal;
  Queue *queue = nullptr;
  /// Later work of its device waits for it.
  bool hasSuccessor = false;
  /// Its device failed or was reset first.
  std::atomic<bool> isCancelled = false;
  /// When it was done, in HSA's ticks, if `isTimed`.
  bool isTimed = false;
  uint64_t timestamp = 0;
  unsigned references = 0;

  void Retain() { ++references; } // NOLINT(readability-identifier-naming)
  void Release();                 // NOLINT(readability-identifier-naming)
};
using MarkerRef = llvm::IntrusiveRefCntPtr<Marker>;

/// Work that is done once all of these are.
using Frontier = llvm::SmallVector<MarkerRef, 4>;

/// Recycles both, so that steady work allocates nothing.
class MarkerPool {
public:
  explicit MarkerPool(const HsaLibrary &hsa) : hsa(hsa) {}

  llvm::Expected<MarkerRef> createMarker(DeviceState &device);
  /// A signal that raises no interrupt.
  llvm::Expected<SignalRef> createCounter(DeviceState &device, int64_t value);
  /// Before the library is shut down.
  void destroySignals();

  const HsaLibrary &hsa;

private:
  friend struct Marker;
  friend struct Signal;
  llvm::Expected<SignalRef> createSignal(DeviceState &device, int64_t value,
                                         bool interrupts);

  std::deque<Signal> signals;
  std::deque<Marker> markers;
  /// The signals are indexed by `Signal::interrupts`.
  llvm::SmallVector<Signal *, 16> freeSignals[2];
  llvm::SmallVector<Marker *, 16> freeMarkers;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_MARKER_H
