// The state in which the hardware starts a wave, from the kernel descriptor.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_EXEC_WAVESTART_H
#define HSACO_LIB_EMULATOR_ISA_EXEC_WAVESTART_H

#include "Exec/Wave.h"

#include "llvm/Support/AMDHSAKernelDescriptor.h"

namespace hsaco::emulator {

/// What all waves of a dispatch start with.
class WaveStart {
public:
  /// Reads the descriptor and preloaded arguments. Returns what is wrong with
  /// them, or nothing.
  std::string prepare(const Dispatch &dispatch, const ChipTraits &traits,
                      RegionCache &regions);

  /// Sets the registers of wave `wave.id` of the workgroup `groupId`, which has
  /// `size` work-items in each dimension.
  void initialize(Wave &wave, std::array<uint32_t, 3> groupId,
                  std::array<uint32_t, 3> size);

  unsigned lanes = 0;
  uint64_t entry = 0;
  /// Each work-item's private memory.
  uint32_t scratchBytes = 0;

private:
  void setUserSgprs(const Dispatch &dispatch);
  void setSystemSgprs(Wave &wave, std::array<uint32_t, 3> groupId,
                      unsigned waves) const;
  void listWorkItems(std::array<uint32_t, 3> size);

  llvm::amdhsa::kernel_descriptor_t descriptor{};
  const ChipTraits *traits = nullptr;
  alignas(64) std::array<uint32_t, sgpr::count> sgprs{};
  unsigned userSgprs = 0, vgprCount = 0, agprCount = 0;
  uint32_t mode = 0;
  /// The packed ids of the work-items in a workgroup of `listedSize`.
  alignas(64) std::array<uint32_t, maxBlockSize> workItems{};
  std::array<uint32_t, 3> listedSize{};
  void (*setRegisters)(Wave &, const uint32_t *sgprs, const uint32_t *ids,
                       unsigned dimensions, bool isPacked) = nullptr;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_EXEC_WAVESTART_H
