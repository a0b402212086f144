// A user-mode queue, and the reading of its packets.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dispatch/Queue.h"

#include "System.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;

namespace hsaco::emulator::hsa {

using Slot = hsa_kernel_dispatch_packet_t;

static unsigned typeOf(uint16_t header) { return header & 0xff; }
static uint16_t loadHeader(const Slot &slot) {
  return __atomic_load_n(&slot.header, __ATOMIC_ACQUIRE);
}

/// Poison exposes a body that is incomplete when its header is published.
static void invalidate(Slot &slot) {
  fillWords(&slot.workgroup_size_x, poisonWord, sizeof(Slot) / 4 - 1);
  slot.setup = 0;
  __atomic_store_n(&slot.header, HSA_PACKET_TYPE_INVALID, __ATOMIC_RELEASE);
}

std::shared_ptr<Queue> Queue::create(System &system, unsigned gpu,
                                     uint32_t size, hsa_queue_type32_t type) {
  static std::atomic<uint64_t> nextId{0};
  uint64_t address = system.memory->allocate(MemoryKind::Internal,
                                             pageSize + size * sizeof(Slot));
  if (!address)
    return nullptr;
  amd_queue_t &abi = *pointerTo<amd_queue_t>(address);
  abi.hsa_queue.doorbell_signal = system.signals.createDoorbell(abi);
  if (!abi.hsa_queue.doorbell_signal.handle) {
    system.memory->release(address);
    return nullptr;
  }
  abi.hsa_queue.type = type;
  abi.hsa_queue.features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH;
  abi.hsa_queue.base_address = pointerTo(address + pageSize);
  abi.hsa_queue.size = size;
  abi.hsa_queue.id = nextId++;
  abi.group_segment_aperture_base_hi = sharedApertureHigh;
  abi.private_segment_aperture_base_hi = privateApertureHigh;
  abi.max_cu_id = computeUnits - 1;
  abi.max_wave_id = wavesPerComputeUnit - 1;
  abi.read_dispatch_id_field_base_byte_offset =
      offsetof(amd_queue_t, read_dispatch_id);
  abi.queue_properties = AMD_QUEUE_PROPERTIES_IS_PTR64;

  auto queue = std::make_shared<Queue>(system, gpu, abi);
  for (uint32_t i = 0; i < size; ++i)
    invalidate(queue->slot(i));
  return queue;
}

Slot &Queue::slot(uint64_t index) const {
  return static_cast<Slot *>(
      abi.hsa_queue.base_address)[index & (abi.hsa_queue.size - 1)];
}

/// The emulator has no caches that could go stale, so strict mode holds a
/// client to a rule: between two completion signals that the host can wait for,
/// a system acquire comes before the first kernel, and a system release after
/// the last.
MaybeRefusal Queue::checkFences(uint16_t header, const Packet &packet) {
  auto isSystem = [&](unsigned field) {
    return (header >> field & 3) == HSA_FENCE_SCOPE_SYSTEM;
  };
  hasAcquired |= isSystem(HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE);
  if (packet.launch && !hasAcquired)
    return packet.launch->refusal(HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
                                  "its acquire fence is below system scope, so "
                                  "it may not see what the host wrote");
  hasUnreleasedWrites = (hasUnreleasedWrites || packet.launch) &&
                        !isSystem(HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
  if (!packet.completion.handle ||
      !signalOf(packet.completion).event_mailbox_ptr)
    return std::nullopt;
  hasAcquired = false;
  if (hasUnreleasedWrites)
    return Refusal{HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
                   "a packet signals the host with a release fence below "
                   "system scope, so the host may not see what kernels wrote"};
  return std::nullopt;
}

Packet Queue::read(uint64_t index, uint16_t header) {
  const Slot &source = slot(index);
  Packet packet;
  packet.waitsForEarlier = header >> HSA_PACKET_HEADER_BARRIER & 1;
  packet.completion = source.completion_signal;
  unsigned type = typeOf(header);
  if (type == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
    packet.launch =
        std::make_shared<Launch>(system, gpu, source, addressOf(&abi), index);
    packet.refusal = packet.launch->prepare();
    if (accessHandler)
      packet.launch->recordFootprint();
  } else if (type == HSA_PACKET_TYPE_BARRIER_AND ||
             type == HSA_PACKET_TYPE_BARRIER_OR) {
    hsa_barrier_and_packet_t barrier;
    std::memcpy(&barrier, &source, sizeof(barrier));
    packet.needsAllDependencies = type == HSA_PACKET_TYPE_BARRIER_AND;
    for (hsa_signal_t signal : barrier.dep_signal)
      if (signal.handle)
        packet.dependencies.push_back(signal);
  } else if (type == HSA_PACKET_TYPE_VENDOR_SPECIFIC &&
             (source.setup & 0xff) == HSA_AMD_PACKET_TYPE_BARRIER_VALUE) {
    hsa_amd_barrier_value_packet_t barrier;
    std::memcpy(&barrier, &source, sizeof(barrier));
    if (barrier.signal.handle)
      packet.dependencies.push_back(barrier.signal);
    packet.condition = hsa_signal_condition_t(barrier.cond & 3);
    packet.mask = barrier.mask;
    packet.operand = barrier.value;
  } else {
    packet.refusal = {
        HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
        formatv("the emulator does not run packets of type {0}", type)};
  }
  if (!packet.refusal && packet.completion.handle &&
      !system.signals.isValid(packet.completion))
    packet.refusal = {
        HSA_STATUS_ERROR_INVALID_SIGNAL,
        formatv("a packet's completion signal {0:x} is not a signal",
                packet.completion.handle)};
  if (!packet.refusal && system.options.isStrict)
    packet.refusal = checkFences(header, packet);
  return packet;
}

MaybeRefusal Queue::ring(uint64_t index) {
  uint64_t written = __atomic_load_n(&abi.write_dispatch_id, __ATOMIC_SEQ_CST);
  uint64_t consumed = fetched - pending.size();
  if (index >= written)
    return Refusal{HSA_STATUS_ERROR_INVALID_INDEX,
                   formatv("the doorbell was rung for packet {0}, and the "
                           "write index is only {1}: "
                           "ring it with the packet's own index",
                           index, written)};
  if (index >= consumed + abi.hsa_queue.size)
    return Refusal{HSA_STATUS_ERROR_INVALID_INDEX,
                   formatv("packet {0} was written into a full queue, over "
                           "packet {1}, which has not started",
                           index, index - abi.hsa_queue.size)};
  announced = std::max(announced, index + 1);
  // An unpublished packet is another producer's, who will ring in turn.
  for (; fetched < announced; ++fetched) {
    uint16_t header = loadHeader(slot(fetched));
    if (typeOf(header) == HSA_PACKET_TYPE_INVALID)
      break;
    pending.push_back(read(fetched, header));
  }
  return std::nullopt;
}

void Queue::popPacket() {
  uint64_t index = fetched - pending.size();
  pending.pop_front();
  invalidate(slot(index));
  __atomic_store_n(&abi.read_dispatch_id, index + 1, __ATOMIC_RELEASE);
}

std::optional<uint64_t> Queue::unannouncedPacket() const {
  if (!pending.empty() || runningLaunches ||
      typeOf(loadHeader(slot(fetched))) == HSA_PACKET_TYPE_INVALID)
    return std::nullopt;
  return fetched;
}

} // namespace hsaco::emulator::hsa
