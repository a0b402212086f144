// One copy or fill, as the steps that HSA can do.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_RUNTIME_TRANSFER_H
#define HSACO_LIB_RUNTIME_TRANSFER_H

#include "CopyLayout.h"
#include "SystemState.h"

namespace hsaco {

/// A copy engine needs both sides pinned, so other host memory goes through a
/// staging buffer. HSA has no fill that waits for signals, so a fill is copies.
class Transfer {
public:
  /// `place` is the operation's source line, for reports.
  Transfer(SystemState &system, DeviceState &device, StreamState &stream,
           llvm::StringRef place = "")
      : system(system), hsa(system.hsa), device(device), stream(stream),
        place(place) {}

  llvm::Error copy(const void *to, const void *from, const CopyLayout &layout);
  /// Only the layout's `To` side counts.
  llvm::Error fill(const void *to, llvm::StringRef element,
                   const CopyLayout &layout);
  /// Waits for the device, and then copies without the scheduler.
  llvm::Error copyNow(void *to, const void *from, uint64_t size);

private:
  using Buffer = std::shared_ptr<char>;

  llvm::Expected<Place> locate(const void *first, const CopyLayout &layout,
                               CopyLayout::Side side, llvm::StringRef role);
  void addAccesses(llvm::StringRef name, const Place &to, const Place *from,
                   const CopyLayout &layout);
  llvm::Expected<Buffer> takeBuffer(uint64_t size);
  llvm::Error route(const Place &to, const Place &from,
                    const CopyLayout &layout, const Buffer &buffer);
  llvm::Error stage(const Place &to, const Place &from,
                    const CopyLayout &layout);
  llvm::Error copyOnDevice(const Place &to, const Place &from,
                           const CopyLayout &layout, const Buffer &buffer);
  llvm::Error copyRows(const Place &to, const Place &from, uint64_t rowBytes,
                       CopyLayout::Dimension rows, const Buffer &buffer);
  llvm::Error copyRun(const Place &to, const Place &from, uint64_t size,
                      const Buffer &buffer);
  llvm::Error copyByHsa(void *to, const void *from, uint64_t size);

  SystemState &system;
  const HsaLibrary &hsa;
  DeviceState &device;
  StreamState &stream;
  const llvm::StringRef place;
};

} // namespace hsaco

#endif // HSACO_LIB_RUNTIME_TRANSFER_H
