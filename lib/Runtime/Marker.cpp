// Pools markers and signals.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Marker.h"
#include "DeviceState.h"

using namespace llvm;
using namespace hsaco;

void Signal::Release() {
  if (--references == 0)
    pool.freeSignals[interrupts].push_back(this);
}

void Marker::Release() {
  if (--references)
    return;
  signal = nullptr;
  pool.freeMarkers.push_back(this);
}

bool Marker::poll() {
  if (!signal)
    return true;
  hsa_signal_value_t value = pool.hsa.hsa_signal_load_scacquire(signal->handle);
  if (value > 0)
    return false;
  if (value < 0)
    device->fail("a copy failed");
  if (isTimed && !isCancelled) {
    hsa_amd_profiling_dispatch_time_t time{};
    pool.hsa.hsa_amd_profiling_get_dispatch_time(device->agent.handle,
                                                 signal->handle, &time);
    timestamp = time.end;
  }
  signal = nullptr;
  queue = nullptr;
  return true;
}

Expected<SignalRef> MarkerPool::createSignal(DeviceState &device, int64_t value,
                                             bool interrupts) {
  if (!freeSignals[interrupts].empty()) {
    Signal *signal = freeSignals[interrupts].pop_back_val();
    hsa.hsa_signal_silent_store_relaxed(signal->handle, value);
    return SignalRef(signal);
  }
  hsa_signal_t handle{};
  if (Error error =
          hsa.check(hsa.hsa_amd_signal_create(
                        value, 0, nullptr,
                        interrupts ? 0 : HSA_AMD_SIGNAL_AMD_GPU_ONLY, &handle),
                    "create a signal"))
    return error;
  ++device.counters.signals;
  return SignalRef(&signals.emplace_back(Signal{*this, handle, interrupts}));
}

Expected<SignalRef> MarkerPool::createCounter(DeviceState &device,
                                              int64_t value) {
  return createSignal(device, value, /*interrupts=*/false);
}

Expected<MarkerRef> MarkerPool::createMarker(DeviceState &device) {
  Expected<SignalRef> signal = createSignal(device, 1, /*interrupts=*/true);
  if (!signal)
    return signal.takeError();
  Marker &marker = freeMarkers.empty() ? markers.emplace_back(*this)
                                       : *freeMarkers.pop_back_val();
  marker.device = &device;
  marker.signal = std::move(*signal);
  marker.queue = nullptr;
  marker.hasSuccessor = marker.isTimed = false;
  marker.isCancelled.store(false, std::memory_order_relaxed);
  return MarkerRef(&marker);
}

void MarkerPool::destroySignals() {
  for (Signal &signal : signals)
    hsa.hsa_signal_destroy(signal.handle);
}
