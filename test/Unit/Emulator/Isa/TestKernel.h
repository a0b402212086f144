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

constexpr Machine gfx906{"gfx906", 64}, gfx908{"gfx908", 64},
    gfx1151{"gfx1151", 32}, gfx90a{"gfx90a", 64}, gfx942{"gfx942", 64},
    gfx950{"gfx950", 64}, gfx1030{"gfx1030", 32}, gfx1100{"gfx1100", 32},
    gfx1201{"gfx1201", 32}, gfx1030Wide{"gfx1030", 64},
    gfx1100Wide{"gfx1100", 64}, gfx1201Wide{"gfx1201", 64};
constexpr Machine allMachines[] = {
    gfx906,  gfx908,  gfx90a,      gfx942,      gfx950,     gfx1030,
    gfx1100, gfx1201, gfx1030Wide, gfx1100Wide, gfx1201Wide};

/// Calls `test` with each kind of lane loop that the host can run.
void forEachHostIsa(llvm::function_ref<void()> test);

/// The code starts with the thread's number in v0 and the address of `buffer`
/// in s[4:5]. What it leaves in v[2:3] is the thread's result. `;` separates
/// instructions, and VCC stands for the carry register of the wave size.
class TestKernel : DeviceMemory {
public:
  /// `machine.chip` may have features, as in "gfx906:sramecc-".
  TestKernel(Machine machine, llvm::StringRef code);

  /// Runs each workgroup in turn, until one faults or has had its time.
  Workgroup::Status run();

  /// Runs, and fails the test unless the workgroup finishes.
  std::vector<uint64_t> results();
  /// Runs, and fails the test unless the workgroup faults.
  Fault fault();

  static constexpr uint64_t codeAddress = 0x10000,
                            bufferAddress = 0x7f00ffffff00;

  /// Word i holds 100 + i. It straddles a multiple of 4 GiB.
  std::vector<uint32_t> buffer;
  /// By the number of a thread in its workgroup.
  std::vector<uint64_t> output;
  llvm::amdhsa::kernel_descriptor_t descriptor{};
  /// One full wave with 256 bytes each of LDS and private memory.
  Dispatch dispatch;
  Workgroup workgroup;

  void setThreads(unsigned count) {
    dispatch.gridSize = dispatch.workgroupSize = {count, 1, 1};
  }

private:
  std::optional<MemoryRegion> find(uint64_t address) const override;

  Workgroup::Status runWorkgroup(uint32_t id);

  std::vector<uint8_t> code;

  std::vector<MemoryRegion> regions;
  std::unique_ptr<Program> program;
};

/// Runs two waves with checks on. `first` is only for the first, `second` for
/// the other.
inline std::unique_ptr<TestKernel> twoWaves(llvm::StringRef first,
                                            llvm::StringRef second,
                                            Machine machine = gfx942) {
  auto kernel = std::make_unique<TestKernel>(
      machine, "v_mov_b32 v1, 0; v_readfirstlane_b32 s10, v0; s_cmp_eq_u32 "
               "s10, 0; s_cbranch_scc0 other;" +
                   first.str() + "; s_branch done; other:" + second.str() +
                   "; done:");
  kernel->setThreads(2 * machine.lanes);
  kernel->dispatch.check = true;
  return kernel;
}

/// Waits until the first word of LDS is 1.
inline const std::string awaitFlag =
    "poll: ds_read_b32 v2, v1; s_waitcnt 0; v_cmp_ne_u32 vcc, 1, v2; "
    "s_cbranch_vccnz poll;";

} // namespace hsaco::emulator

#endif // HSACO_TEST_UNIT_EMULATOR_ISA_TESTKERNEL_H
