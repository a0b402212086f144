// Explains a bad address in terms of the user's buffers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Memory/Memory.h"

#include "Reports/Advice.h"
#include "Threads.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <csignal>
#include <cstdio>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace hsaco::emulator::hsa {

/// "a 400-byte" or "an 8-byte", as the number is spoken.
static std::string sized(uint64_t bytes) {
  uint64_t leading = bytes;
  while (leading >= 1000)
    leading /= 1000;
  bool vowel =
      leading == 11 || leading == 18 || std::to_string(leading)[0] == '8';
  return formatv("{0} {1}-byte", vowel ? "an" : "a", bytes);
}

static std::string countBytes(uint64_t bytes) {
  return formatv("{0} byte{1}", bytes, bytes == 1 ? "" : "s");
}

static std::string nameOf(const Allocation &allocation) {
  std::string size = sized(allocation.size);
  switch (allocation.kind) {
  case MemoryKind::HostFine:
  case MemoryKind::HostCoarse:
    return size + " buffer in host memory";
  case MemoryKind::HostKernarg:
    return size + " buffer of kernel arguments";
  case MemoryKind::Internal:
    return "the memory of a queue or of signals";
  case MemoryKind::Device:
    return size + " buffer in device memory";
  case MemoryKind::Locked:
    return size + " buffer of registered host memory";
  case MemoryKind::Code:
    return "the code and globals of a module";
  }
  llvm_unreachable("every kind is handled");
}

static StringRef fateOf(const Allocation &released) {
  if (released.kind == MemoryKind::Locked)
    return "unregistered";
  return released.kind == MemoryKind::Code ? "unloaded" : "freed";
}

std::string Memory::describeReserved(uint64_t address, uint64_t size,
                                     bool isWrite, GpuSet users) const {
  auto distanceTo = [&](const Allocation &allocation) -> uint64_t {
    if (allocation.holds(address))
      return 0;
    return address < allocation.address
               ? allocation.address - address
               : address - (allocation.address + allocation.size) + 1;
  };
  const Allocation *nearest = nullptr;
  auto consider = [&](const Allocation &allocation) {
    bool nearer = allocation.size &&
                  (!nearest || distanceTo(allocation) < distanceTo(*nearest));
    if (nearer)
      nearest = &allocation;
    return nearer;
  };
  for (const auto &[start, entry] : live)
    consider(entry);
  bool isReleased = false;
  for (const Allocation &allocation : reverse(released))
    isReleased |= consider(allocation);
  // From further away, the buffer that was meant is anyone's guess.
  constexpr uint64_t reach = 16 << 20;
  if (!nearest || distanceTo(*nearest) > std::max(reach, nearest->size))
    return formatv("at {0:x} is far outside every buffer", address);

  std::string name = nameOf(*nearest);
  if (isReleased)
    name += formatv(" that was already {0}", fateOf(*nearest));
  uint64_t offset = address - nearest->address;
  if (address < nearest->address)
    return formatv("starts {0} before {1}", countBytes(-offset), name);
  if (!nearest->holds(address, size))
    return formatv("at offset {0} reaches {1} past {2}", offset,
                   countBytes(SaturatingAdd(offset, size) - nearest->size),
                   name);
  if (!isReleased && (users & ~nearest->users))
    name += formatv(
        "{0} that the GPU has no access to (see hsa_amd_agents_allow_access)",
        nearest->hasHostAddress() || nearest->kind == MemoryKind::Locked
            ? ""
            : formatv(" of GPU {0}", nearest->owner).str());
  else if (!isReleased && isWrite && offset < nearest->readOnlyBytes)
    name = "a read-only part of " + name;
  return formatv("at offset {0} is in {1}", offset, name);
}

std::string Memory::describeForeign(uint64_t address) const {
  auto isLockOf = [&](const Allocation &allocation) {
    return allocation.kind == MemoryKind::Locked &&
           address - addressOf(allocation.bytes) < allocation.size;
  };
  for (const auto &[start, entry] : live)
    if (isLockOf(entry))
      return formatv("uses the host address of {0}, which the device knows by "
                     "another address ({1})",
                     nameOf(entry), adviceForClient().hostAddress);
  if (any_of(released, isLockOf))
    return "is in host memory that is no longer registered";
  if (address < 16 * pageSize)
    return "goes through a null pointer";
  if (Hi_32(address) - poisonWord + 1 <= 2)
    return "goes through a pointer that was never initialised";
  if (msync(pointerTo(alignDown(address, pageSize)), 1, MS_ASYNC) == 0)
    return formatv("is in host memory that was never registered ({0})",
                   adviceForClient().unregistered);
  return "is outside every buffer";
}

std::string Memory::describe(uint64_t address, uint64_t size, bool isWrite,
                             GpuSet users) const {
  std::shared_lock guard(mutex);
  std::string access =
      formatv("{0} {1} ", sized(size), isWrite ? "write" : "read");
  if (isReserved(address))
    return access + describeReserved(address, size, isWrite, users);
  return access +
         formatv("at {0:x} {1}", address, describeForeign(address)).str();
}

static std::atomic<const Memory *> watchedMemory;
static struct sigaction previousAction;

/// Empty if a fault at `address` is none of the emulator's business.
static std::string describeHostFault(const Memory &memory, uint64_t address) {
  if (memory.isReserved(address)) {
    std::string text = memory.describe(address, 1, false);
    text =
        "an access by the host " + StringRef(text).split("read ").second.str();
    if (memory.allocationAt(address))
      text += formatv(", through an address that only the device can use ({0})",
                      adviceForClient().deviceMemory);
    return text;
  }
  std::optional<Allocation> lock =
      isEmulatorThread() ? memory.lockAt(address) : std::nullopt;
  return lock ? "the GPU used " + nameOf(*lock) +
                    " that the host had freed without unregistering it"
              : "";
}

static void onSegmentationFault(int number, siginfo_t *info, void *context) {
  // This allocates only for a fault in a plain access to a user's buffer.
  const Memory *memory = watchedMemory;
  std::string text = memory && info->si_code > 0
                         ? describeHostFault(*memory, addressOf(info->si_addr))
                         : "";
  if (!text.empty()) {
    std::fflush(stdout);
    std::fprintf(stderr, "error: %s\n", text.c_str());
    _exit(1);
  }
  if (previousAction.sa_flags & SA_SIGINFO)
    return previousAction.sa_sigaction(number, info, context);
  sigaction(number, &previousAction, nullptr);
  raise(number);
}

void reportHostFaults(const Memory *memory) {
  watchedMemory = memory;
  static bool isInstalled = false;
  struct sigaction action = {};
  sigaction(SIGSEGV, nullptr, &action);
  if (memory && !std::exchange(isInstalled, true)) {
    action = {};
    action.sa_sigaction = onSegmentationFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &previousAction);
  } else if (!memory && action.sa_sigaction == onSegmentationFault) {
    // Under a later handler it stays, as that may pass faults on to it.
    sigaction(SIGSEGV, &previousAction, nullptr);
    isInstalled = false;
  }
}

} // namespace hsaco::emulator::hsa
