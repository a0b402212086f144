// Checks a kernel dispatch packet more strictly than hardware does.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dispatch/Launch.h"
#include "Reports/ProfileReport.h"

#include "System.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hsaco::emulator::hsa {
namespace {

/// The start of a hostcall buffer, as the device libs read it.
struct HostcallBuffer {
  uint64_t headers, payloads;
  hsa_signal_t doorbell;
  uint64_t freeStack, readyStack, indexMask;
};

} // namespace

template <typename T>
static std::string shapeText(const std::array<T, 3> &size) {
  return formatv("{0}x{1}x{2}", size[0], size[1], size[2]);
}

Launch::Launch(System &system, unsigned gpu,
               const hsa_kernel_dispatch_packet_t &source,
               uint64_t queueAddress, uint64_t packetIndex)
    : system(system), gpu(gpu), packet(source) {
  dispatch.memory = this;
  dispatch.kernelObject = packet.kernel_object;
  dispatch.kernargAddress = addressOf(packet.kernarg_address);
  dispatch.packetAddress = addressOf(&packet);
  dispatch.queueAddress = queueAddress;
  dispatch.dispatchId = packetIndex;
  dispatch.gridSize = {packet.grid_size_x, packet.grid_size_y,
                       packet.grid_size_z};
  dispatch.workgroupSize = {packet.workgroup_size_x, packet.workgroup_size_y,
                            packet.workgroup_size_z};
  dispatch.ldsBytes = packet.group_segment_size;
  dispatch.privateBytes = packet.private_segment_size;
  dispatch.check = system.options.check;
  dispatch.countsTraffic = system.options.statistics;
  dispatch.onInterrupt = interrupt;
}

void Launch::recordFootprint() {
  footprint = std::make_unique<Footprint>();
  dispatch.watchGlobal = [this](const GlobalRange &range) {
    footprint->add(range.address, range.size,
                   range.isAtomic  ? HSACO_EMULATOR_ATOMIC
                   : range.isWrite ? HSACO_EMULATOR_WRITE
                                   : HSACO_EMULATOR_READ);
    return std::string();
  };
}

Refusal Launch::refusal(hsa_status_t status, const Twine &message) const {
  return {status,
          ("kernel '" + code.kernel->metadata.name + "': " + message).str()};
}

MaybeRefusal Launch::checkShape() {
  unsigned dimensions = packet.setup & 3;
  if (dimensions == 0)
    return refusal(HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS,
                   "the packet's dimension count is 0");
  const std::array<uint32_t, 3> &grid = dispatch.gridSize,
                                &size = dispatch.workgroupSize;
  uint64_t threads = 1;
  workgroups = 1;
  for (unsigned i = 0; i < 3; ++i) {
    if (!grid[i] || !size[i] ||
        (i >= dimensions && (grid[i] != 1 || size[i] != 1)))
      return refusal(HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS,
                     formatv("a grid of {0} in workgroups of {1} is invalid in "
                             "{2} dimension(s): "
                             "no size may be 0, and unused ones must be 1",
                             shapeText(grid), shapeText(size), dimensions));
    workgroupsPerDimension[i] = divideCeil(uint64_t(grid[i]), size[i]);
    workgroups =
        SaturatingMultiply<uint64_t>(workgroups, workgroupsPerDimension[i]);
    threads *= size[i];
  }
  if (workgroups > INT64_MAX)
    return refusal(HSA_STATUS_ERROR_INVALID_ARGUMENT,
                   "the grid has 2^63 workgroups or more");

  const KernelMetadata &metadata = code.kernel->metadata;
  uint64_t limit = std::min<uint64_t>(metadata.maxWorkgroupSize, maxBlockSize);
  // HIP runs its own copy kernels above the limit that they declare.
  if (!system.options.isStrict &&
      StringRef(metadata.name).starts_with("__amd_rocclr_"))
    limit = maxBlockSize;
  if (threads > limit)
    return refusal(
        HSA_STATUS_ERROR_INVALID_ARGUMENT,
        formatv("a workgroup of {0} threads is above the kernel's limit of {1}",
                threads, limit));
  if (metadata.requiredWorkgroupSize &&
      !equal(*metadata.requiredWorkgroupSize, size))
    return refusal(HSA_STATUS_ERROR_INVALID_ARGUMENT,
                   formatv("it was compiled for workgroups of {0}, not {1}",
                           shapeText(*metadata.requiredWorkgroupSize),
                           shapeText(size)));
  wavesPerWorkgroup = divideCeil(threads, code.kernel->waveSize());
  return std::nullopt;
}

MaybeRefusal Launch::checkSegments() const {
  auto check = [&](StringRef name, uint32_t given, uint32_t needed,
                   uint32_t limit, hsa_status_t status) -> MaybeRefusal {
    if (given < needed)
      return refusal(
          status,
          formatv("the packet gives {0} bytes of {1}, and the kernel needs {2}",
                  given, name, needed));
    if (given > limit)
      return refusal(
          status,
          formatv("the packet asks for {0} bytes of {1}, and the chip has {2}",
                  given, name, limit));
    return std::nullopt;
  };
  const Chip &chip = system.chipOf(gpu);
  const amdhsa::kernel_descriptor_t &descriptor = code.kernel->descriptor;
  if (MaybeRefusal refused =
          check("workgroup memory", dispatch.ldsBytes,
                descriptor.group_segment_fixed_size, chip.maxLdsBytes(),
                HSA_STATUS_ERROR_INVALID_ALLOCATION))
    return refused;
  uint32_t waveSize = code.kernel->waveSize(),
           limit = chip.maxPrivateBytes(waveSize);
  // ROCr's MAX_WAVE_SCRATCH, which newer chips' registers exceed.
  if (system.options.isStrict)
    limit = std::min(limit, 8'387'584 / waveSize);
  return check("private memory", dispatch.privateBytes,
               descriptor.private_segment_fixed_size, limit,
               HSA_STATUS_ERROR_OUT_OF_RESOURCES);
}

MaybeRefusal Launch::checkArguments() {
  const KernelMetadata &metadata = code.kernel->metadata;
  uint64_t address = dispatch.kernargAddress, size = metadata.kernargBytes;
  if (size == 0)
    return std::nullopt;
  std::optional<Allocation> allocation = system.memory->allocationAt(address);
  if (!allocation ||
      (system.options.isStrict && allocation->kind != MemoryKind::HostKernarg))
    return refusal(
        HSA_STATUS_ERROR_INVALID_ARGUMENT,
        formatv(
            "its arguments at {0:x} are not in memory from the kernarg pool",
            address));
  if (!allocation->allows(gpu) || !allocation->holds(address, size))
    return refusal(
        HSA_STATUS_ERROR_INVALID_ARGUMENT,
        "cannot read its arguments: " +
            system.memory->describe(address, size, false, onlyGpu(gpu)));
  uint64_t alignment = std::max<uint64_t>(16, metadata.kernargAlignment);
  if (address % alignment)
    return refusal(
        HSA_STATUS_ERROR_INVALID_ARGUMENT,
        formatv("its arguments at {0:x} are not aligned to {1} bytes", address,
                alignment));
  argumentsHash = xxh3_64bits(ArrayRef(allocation->bytesAt(address), size));
  if (std::optional<uint64_t> offset = metadata.hostcallBufferOffset;
      offset && *offset < size && size - *offset >= 8)
    std::memcpy(&hostcallBuffer, allocation->bytesAt(address + *offset), 8);
  return std::nullopt;
}

MaybeRefusal Launch::checkArgumentsKept() const {
  uint64_t address = dispatch.kernargAddress,
           size = code.kernel->metadata.kernargBytes;
  if (size == 0)
    return std::nullopt;
  std::optional<MemoryRegion> region = system.memory->find(address, gpu);
  if (region && region->address + region->size - address >= size &&
      argumentsHash == xxh3_64bits(ArrayRef(
                           region->bytes + (address - region->address), size)))
    return std::nullopt;
  return refusal(
      HSA_STATUS_ERROR_INVALID_ARGUMENT,
      formatv("its arguments were {0} before the dispatch had completed",
              region ? "overwritten" : "freed"));
}

static const HostcallBuffer *findHostcallBuffer(const Memory &memory,
                                                uint64_t address) {
  std::optional<Allocation> allocation = memory.allocationAt(address);
  if (!allocation || !allocation->holds(address, sizeof(HostcallBuffer)) ||
      address % 8 ||
      (allocation->kind != MemoryKind::HostFine &&
       allocation->kind != MemoryKind::HostKernarg))
    return nullptr;
  return pointerTo<const HostcallBuffer>(address);
}

MaybeRefusal Launch::checkHostcallBuffer() {
  // Compilers over-report hostcall, so having no buffer is a fault only on use.
  if (!hostcallBuffer || Hi_32(hostcallBuffer) == poisonWord) {
    hostcallBuffer = 0;
    return std::nullopt;
  }
  const Memory &memory = *system.memory;
  const HostcallBuffer *buffer = findHostcallBuffer(memory, hostcallBuffer);
  if (!buffer || !findHostcallBuffer(memory, buffer->headers) ||
      !findHostcallBuffer(memory, buffer->payloads))
    return refusal(HSA_STATUS_ERROR_INVALID_ARGUMENT,
                   "its hostcall buffer is not in fine-grained host memory");
  hostcallDoorbell = buffer->doorbell;
  if (!system.signals.isValid(hostcallDoorbell))
    return refusal(HSA_STATUS_ERROR_INVALID_SIGNAL,
                   "the doorbell of its hostcall buffer is not a signal");
  uint64_t waves = std::min<uint64_t>(
      SaturatingMultiply<uint64_t>(workgroups, wavesPerWorkgroup),
      maxResidentWaves);
  if (buffer->indexMask < waves - 1)
    return refusal(HSA_STATUS_ERROR_OUT_OF_RESOURCES,
                   formatv("its hostcall buffer has at most {0} packets, and "
                           "{1} waves can be resident",
                           buffer->indexMask + 1, waves));
  return std::nullopt;
}

bool Launch::hasPendingHostcall() const {
  const HostcallBuffer *buffer =
      findHostcallBuffer(*system.memory, hostcallBuffer);
  return buffer && __atomic_load_n(&buffer->readyStack, __ATOMIC_ACQUIRE);
}

MaybeRefusal Launch::prepare() {
  code = system.executables.findKernel(packet.kernel_object);
  if (!code.kernel && packet.kernel_object == Make_64(poisonWord, poisonWord))
    return Refusal{
        HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
        "a dispatch packet was published before its body was written"};
  if (!code.kernel)
    return Refusal{HSA_STATUS_ERROR_INVALID_CODE_OBJECT,
                   formatv("a packet's kernel object {0:x} is not the "
                           "descriptor of a loaded kernel",
                           packet.kernel_object)};
  if (!code.object->isFrozen)
    return refusal(HSA_STATUS_ERROR_INVALID_CODE_OBJECT,
                   "its executable is not frozen");
  if (code.object->gpu != gpu)
    return refusal(
        HSA_STATUS_ERROR_INVALID_CODE_OBJECT,
        formatv("it was loaded on GPU {0}, and the queue is of GPU {1}",
                code.object->gpu, gpu));
  dispatch.program = code.object->program.get();
  if (MaybeRefusal refused = checkShape())
    return refused;
  if (MaybeRefusal refused = checkSegments())
    return refused;
  if (MaybeRefusal refused = checkArguments())
    return refused;
  if (system.options.profile || system.isProfiledForClient)
    dispatch.profile = profileFor(*this, *system.options.targets[gpu].chip);
  return checkHostcallBuffer();
}

std::optional<MemoryRegion> Launch::find(uint64_t address) const {
  if (address - dispatch.packetAddress < sizeof(packet))
    return MemoryRegion{dispatch.packetAddress, sizeof(packet),
                        pointerTo<uint8_t>(dispatch.packetAddress), false};
  return system.memory->find(address, gpu);
}

std::array<uint32_t, 3> Launch::workgroupId(uint64_t index) const {
  auto [columns, rows, layers] = workgroupsPerDimension;
  if (index < columns)
    return {uint32_t(index), 0, 0};
  uint64_t row = index / columns;
  return {uint32_t(index % columns), uint32_t(row % rows),
          uint32_t(row / rows)};
}

} // namespace hsaco::emulator::hsa
