// Assembles a few instructions and runs them as one workgroup.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TEST_UNIT_EMULATOR_ISA_TESTKERNEL_H
#define HSACO_TEST_UNIT_EMULATOR_ISA_TESTKERNEL_H

#include "hsaco/Emulator/Isa/Workgroup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/MathExtras.h"

namespace hsaco::emulator {

/// A chip and a wave size.
struct Machine {
  llvm::StringRef chip;
  unsigned lanes;
};

constexpr Machine gfx90a{"gfx90a", 64}, gfx942{"gfx942", 64},
    gfx950{"gfx950", 64}, gfx1030{"gfx1030", 32}, gfx1100{"gfx1100", 32},
    gfx1201{"gfx1201", 32}, gfx1030Wide{"gfx1030", 64},
    gfx1100Wide{"gfx1100", 64}, gfx1201Wide{"gfx1201", 64};
constexpr Machine allMachines[] = {gfx90a,      gfx942,      gfx950,
                                   gfx1030,     gfx1100,     gfx1201,
                                   gfx1030Wide, gfx1100Wide, gfx1201Wide};

/// The code starts with the thread's number in v0 and the address of `buffer`
/// in s[4:5]. What it leaves in v[2:3] is the thread's result. `;` separates
/// instructions, and VCC stands for the carry register of the wave size.
class TestKernel : DeviceMemory {
public:
  TestKernel(Machine machine, llvm::StringRef code);

  /// Runs until the workgroup ends or faults, or has had its time.
  Workgroup::Status run();
  /// Runs, and fails the test unless the workgroup finishes.
  std::vector<uint64_t> results();
  /// Runs, and fails the test unless the workgroup faults.
  Fault fault();

  static constexpr uint64_t codeAddress = 0x10000,
                            bufferAddress = 0x7f00ffffff00;

  /// Word i holds 100 + i. It straddles a multiple of 4 GiB.
  std::vector<uint32_t> buffer;
  llvm::amdhsa::kernel_descriptor_t descriptor{};
  /// One full wave with 256 bytes each of LDS and private memory.
  Dispatch dispatch;
  Workgroup workgroup;

  void setThreads(unsigned count) {
    dispatch.gridSize = dispatch.workgroupSize = {count, 1, 1};
  }

private:
  std::optional<MemoryRegion> find(uint64_t address) const override;

  std::vector<uint8_t> code;
  std::vector<uint64_t> output;
  std::vector<MemoryRegion> regions;
  std::unique_ptr<Program> program;
};

} // namespace hsaco::emulator

#endif // HSACO_TEST_UNIT_EMULATOR_ISA_TESTKERNEL_H
