// Chooses the way of a copy or a fill by where its two sides lie.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transfer.h"

#include <cstring>

using namespace llvm;
using namespace hsaco;

using Side = CopyLayout::Side;
static constexpr uint64_t pieceBytes = StagingPool::pieceBytes;

static Place placeOf(const std::shared_ptr<char> &buffer) {
  return {buffer.get(), buffer.get()};
}

static HostRange hostRange(const Place &place, const CopyLayout &layout,
                           Side side) {
  auto [low, high] = layout.extent(side);
  return {place.host + low, place.host + high};
}

static void copyOnHost(char *to, const char *from, const CopyLayout &layout) {
  cantFail(layout.forEachRun([&](int64_t toOffset, int64_t fromOffset) {
    std::memmove(to + toOffset, from + fromOffset, layout.runBytes);
    return Error::success();
  }));
}

static void repeat(char *to, StringRef element, uint64_t size) {
  std::memcpy(to, element.data(), element.size());
  for (uint64_t done = element.size(); done < size; done *= 2)
    std::memcpy(to + done, to, std::min(done, size - done));
}

Error Transfer::copyByHsa(void *to, const void *from, uint64_t size) {
  return hsa.call([&] { return hsa.hsa_memory_copy(to, from, size); },
                  "copy " + Twine(size) + " bytes");
}

Expected<Place> Transfer::locate(const void *first, const CopyLayout &layout,
                                 Side side, StringRef role) {
  auto [low, high] = layout.extent(side);
  Expected<Place> lowest = system.memory.locate(
      first ? static_cast<const char *>(first) + low : first, high - low,
      device.agent, role);
  if (!lowest)
    return lowest;
  // A device address that was freed looks pageable. The emulator can tell. A
  // byte that a copy has yet to write must not be read, and has been tried.
  if (char byte = 0;
      lowest->isPageable &&
      !system.scheduler.willWrite({lowest->host, lowest->host + 1}))
    if (Error error = copyByHsa(&byte, lowest->host, 1))
      return error;
  return *lowest + -low;
}

void Transfer::addAccesses(StringRef name, const Place &to, const Place *from,
                           const CopyLayout &layout) {
  if (!device.hazards)
    return;
  std::vector<Access> accesses;
  auto add = [&](const Place &side, hsaco_emulator_access_kind kind) {
    accesses.push_back(
        {reinterpret_cast<uintptr_t>(side.device ? side.device : side.host),
         layout.runBytes, kind});
  };
  cantFail(layout.forEachRun([&](int64_t toOffset, int64_t fromOffset) {
    add(to + toOffset, HSACO_EMULATOR_WRITE);
    if (from)
      add(*from + fromOffset, HSACO_EMULATOR_READ);
    return Error::success();
  }));
  system.scheduler.addAccesses(device, stream, name, place, accesses);
}

Expected<Transfer::Buffer> Transfer::takeBuffer(uint64_t size) {
  if (Error error = system.scheduler.waitForBuffers(
          device, [&] { return system.staging.isFull(); }))
    return error;
  return system.staging.take(device.agent, size);
}

Error Transfer::copyRun(const Place &to, const Place &from, uint64_t size,
                        const Buffer &buffer) {
  auto start = [&](ArrayRef<hsa_signal_t> waits, hsa_signal_t completion) {
    auto submit = [&] {
      return hsa.hsa_amd_memory_async_copy(
          to.device, to.gpu.value_or(device.agent.cpu), from.device,
          from.gpu.value_or(device.agent.cpu), size, waits.size(),
          waits.empty() ? nullptr : waits.data(), completion);
    };
    return hsa.call(submit, "copy " + Twine(size) + " bytes");
  };
  return system.scheduler.copyOnDevice(device, stream, start, buffer);
}

/// Fails, with nothing done, unless the copy engine can do all rows at once.
Error Transfer::copyRows(const Place &to, const Place &from, uint64_t rowBytes,
                         CopyLayout::Dimension rows, const Buffer &buffer) {
  auto start = [&](ArrayRef<hsa_signal_t> waits, hsa_signal_t completion) {
    hsa_pitched_ptr_t target{to.device, size_t(rows.strides[Side::To]), 0},
        source{from.device, size_t(rows.strides[Side::From]), 0};
    hsa_dim3_t origin{}, range{uint32_t(rowBytes), uint32_t(rows.size), 1};
    hsa_amd_copy_direction_t direction = !from.gpu ? hsaHostToDevice
                                         : to.gpu  ? hsaDeviceToDevice
                                                   : hsaDeviceToHost;
    auto submit = [&] {
      return hsa.hsa_amd_memory_async_copy_rect(
          &target, &origin, &source, &origin, &range,
          from.gpu ? *from.gpu : *to.gpu, direction, waits.size(),
          waits.empty() ? nullptr : waits.data(), completion);
    };
    return hsa.call(submit, "copy rows");
  };
  return system.scheduler.copyOnDevice(device, stream, start, buffer);
}

Error Transfer::copyOnDevice(const Place &to, const Place &from,
                             const CopyLayout &layout, const Buffer &buffer) {
  if (layout.dimensions.empty())
    return copyRun(to, from, layout.runBytes, buffer);
  CopyLayout::Dimension rows = layout.dimensions.back();
  auto suitsEngine = [&](const Place &first, int64_t pitch) {
    return reinterpret_cast<uintptr_t>(first.device) % 4 == 0 &&
           pitch % 4 == 0 && pitch >= int64_t(layout.runBytes) &&
           isUInt<32>(pitch) && isUInt<32>(rows.size);
  };
  auto copyPlane = [&](int64_t toOffset, int64_t fromOffset) -> Error {
    Place target = to + toOffset, source = from + fromOffset;
    if (suitsEngine(target, rows.strides[Side::To]) &&
        suitsEngine(source, rows.strides[Side::From]) &&
        !errorToBool(copyRows(target, source, layout.runBytes, rows, buffer)))
      return Error::success();
    return CopyLayout{layout.runBytes, {rows}}.forEachRun([&](int64_t toRow,
                                                              int64_t fromRow) {
      return copyRun(target + toRow, source + fromRow, layout.runBytes, buffer);
    });
  };
  return layout.forEachRun(copyPlane, /*skipped=*/1);
}

Error Transfer::stage(const Place &to, const Place &from,
                      const CopyLayout &layout) {
  if (layout.dimensions.empty() && layout.runBytes > pieceBytes) {
    for (uint64_t done = 0; done < layout.runBytes; done += pieceBytes)
      if (Error error = stage(to + done, from + done,
                              {std::min(pieceBytes, layout.runBytes - done)}))
        return error;
    return Error::success();
  }
  Expected<Buffer> buffer = takeBuffer(layout.totalBytes());
  if (!buffer)
    return buffer.takeError();
  // As in HIP, a pageable source is free again when the call returns, unless an
  // earlier copy has still to write it.
  if (from.isPageable &&
      !system.scheduler.willWrite(hostRange(from, layout, Side::From)))
    copyOnHost(buffer->get(), from.host, layout.packed(Side::To));
  else if (Place source{from.host, from.device, from.gpu};
           Error error = route(placeOf(*buffer), source,
                               layout.packed(Side::To), *buffer))
    return error;
  return route(to, placeOf(*buffer), layout.packed(Side::From), *buffer);
}

Error Transfer::route(const Place &to, const Place &from,
                      const CopyLayout &layout, const Buffer &buffer) {
  if (!to.gpu && !from.gpu && (!from.isPageable || to.isPageable))
    return system.scheduler.copyOnHost(
        device, stream, [=] { copyOnHost(to.host, from.host, layout); },
        hostRange(to, layout, Side::To), buffer);
  if (!to.device || !from.device ||
      (to.gpu && from.gpu && !system.memory.connect(to, from)))
    return stage(to, from, layout);
  return copyOnDevice(to, from, layout, buffer);
}

Error Transfer::copy(const void *to, const void *from,
                     const CopyLayout &layout) {
  if (!layout.runBytes || (to == from && layout.dimensions.empty()))
    return Error::success();
  Expected<Place> target =
      locate(to, layout, Side::To, "destination of a copy");
  if (!target)
    return target.takeError();
  Expected<Place> source = locate(from, layout, Side::From, "source of a copy");
  if (!source)
    return source.takeError();
  addAccesses("copy", *target, &*source, layout);
  return route(*target, *source, layout, nullptr);
}

Error Transfer::fill(const void *to, StringRef element,
                     const CopyLayout &layout) {
  if (!layout.runBytes)
    return Error::success();
  Expected<Place> target =
      locate(to, layout, Side::To, "destination of a memset");
  if (!target)
    return target.takeError();
  addAccesses("memset", *target, nullptr, layout);
  if (!target->gpu) {
    auto fillOnHost = [first = target->host, element = element.str(), layout] {
      cantFail(layout.forEachRun([&](int64_t offset, int64_t) {
        repeat(first + offset, element, layout.runBytes);
        return Error::success();
      }));
    };
    return system.scheduler.copyOnHost(device, stream, fillOnHost,
                                       hostRange(*target, layout, Side::To),
                                       nullptr);
  }

  // A long run starts with one piece, which the device then doubles.
  CopyLayout first = layout.packed(Side::From);
  if (first.dimensions.empty())
    first.runBytes =
        std::min(first.runBytes, alignTo(pieceBytes / 16, element.size()));
  Expected<Buffer> buffer = takeBuffer(first.totalBytes());
  if (!buffer)
    return buffer.takeError();
  repeat(buffer->get(), element, first.totalBytes());
  if (Error error = copyOnDevice(*target, placeOf(*buffer), first, *buffer))
    return error;
  uint64_t size = layout.totalBytes();
  for (uint64_t done = first.totalBytes(); done < size; done *= 2)
    if (Error error = copyRun(*target + done, *target,
                              std::min(done, size - done), nullptr))
      return error;
  return Error::success();
}

Error Transfer::copyNow(void *to, const void *from, uint64_t size) {
  if (Error error = system.scheduler.finish(device))
    return error;
  if (!size || to == from)
    return Error::success();
  Place target, source;
  if (Error error =
          system.memory.locate(to, size, device.agent, "destination of a copy")
              .moveInto(target))
    return error;
  if (Error error =
          system.memory.locate(from, size, device.agent, "source of a copy")
              .moveInto(source))
    return error;
  if (device.hazards) {
    addAccesses("copy", target, &source, {size});
    if (Error error = system.scheduler.finish(device))
      return error;
  }
  if (!target.gpu && !source.gpu)
    return copyByHsa(target.host, source.host, size);
  if (target.device && source.device)
    return copyByHsa(target.device, source.device, size);

  // HSA would pin the host's side itself, which fails for read-only memory and
  // can collide with a registration.
  bool isUpload = target.gpu.has_value();
  if (const Place &host = isUpload ? source : target;
      host.isPageable && size > pieceBytes) {
    Expected<bool> wasPinned = system.memory.withPinned(
        device.agent, host.host, size, [&](char *pinned) {
          return isUpload ? copyByHsa(target.device, pinned, size)
                          : copyByHsa(pinned, source.device, size);
        });
    if (!wasPinned || *wasPinned)
      return wasPinned.takeError();
  }
  Expected<Buffer> buffer =
      system.staging.take(device.agent, std::min(size, pieceBytes));
  if (!buffer)
    return buffer.takeError();
  char *start = isUpload ? source.host : source.device,
       *end = isUpload ? target.device : target.host;
  for (uint64_t done = 0; done < size; done += pieceBytes) {
    uint64_t piece = std::min(pieceBytes, size - done);
    if (Error error = copyByHsa(buffer->get(), start + done, piece))
      return error;
    if (Error error = copyByHsa(end + done, buffer->get(), piece))
      return error;
  }
  return Error::success();
}
