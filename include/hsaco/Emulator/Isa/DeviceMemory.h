// The memory that emulated code can reach.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_EMULATOR_ISA_DEVICEMEMORY_H
#define HSACO_EMULATOR_ISA_DEVICEMEMORY_H

#include <cstdint>
#include <optional>

namespace hsaco::emulator {

/// Fresh registers, LDS, scratch and device memory repeat this. It is a NaN as
/// f32, f16, bf16 and f64, and no address.
constexpr uint32_t poisonWord = 0xFFF5FFAD;

/// One allocation. It is exactly as large as was asked for.
struct MemoryRegion {
  /// The address that the device uses.
  uint64_t address = 0;
  uint64_t size = 0;
  /// Where this process keeps the bytes. An atomic may touch the rest of the
  /// word that holds the last.
  uint8_t *bytes = nullptr;
  bool writable = false;
};

/// Flat addresses whose high halves are these fall in LDS and in scratch. No
/// allocation has them.
constexpr uint32_t sharedApertureHigh = 0x00010000;
constexpr uint32_t privateApertureHigh = 0x00020000;

class DeviceMemory {
public:
  virtual ~DeviceMemory() = default;

  /// The allocation that holds `address`. Thread-safe, and not fast: a caller
  /// may keep the answer until it returns from `Workgroup::run`.
  virtual std::optional<MemoryRegion> find(uint64_t address) const = 0;
};

} // namespace hsaco::emulator

#endif // HSACO_EMULATOR_ISA_DEVICEMEMORY_H
