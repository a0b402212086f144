// The chips that the emulator runs, and what differs between them.
// This header is not installed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TARGET_CHIPTRAITS_H
#define HSACO_TARGET_CHIPTRAITS_H

#include "hsaco/Target/Chip.h"

#include <array>

namespace hsaco {

/// One row for each emulated chip. An instruction that a chip merely lacks
/// needs no trait, since the chip's disassembler never yields it.
struct ChipTraits {
  enum class Agprs : uint8_t {
    None,
    /// As many as VGPRs, in a file of their own.
    Separate,
    /// The part of the VGPR allocation from `accum_offset` on.
    Unified,
  };
  enum class MatrixFamily : uint8_t { None, Mfma, WmmaGfx11, WmmaGfx12 };
  /// The numbers that `s_getreg` knows them by; 0 for one that is absent.
  struct HardwareRegisters {
    uint8_t exceptions = 3;
    /// Those that say where the wave runs.
    std::array<uint8_t, 2> placement{4, 20};
    uint8_t apertures = 15;
    /// The low words. The high word has the next number.
    uint8_t cycles = 0, flatScratch = 0;
  };

  const Chip *chip = nullptr;

  // The start of a wave.
  Agprs agprs = Agprs::None;
  /// The unit of the descriptor's VGPR count. In wave32 it is always 8.
  uint8_t wave64VgprGranule = 4;
  /// v0 holds all three work-item ids.
  bool packsWorkItemIds = false;
  bool hasWorkgroupIdsInTtmps = false, hasWaveIdInWorkgroupInfo = false;
  /// A system SGPR holds the wave's offset in scratch memory.
  bool hasScratchWaveOffset = true;

  // Modes.
  HardwareRegisters hardwareRegisters;
  /// MODE has the IEEE and DX10_CLAMP bits. Without them, NaNs are always
  /// quieted and clamped, and output modifiers always apply.
  bool hasIeeeMode = true;
  /// MODE has the bits for `s_set_gpr_idx_on` and `s_setvskip`.
  bool hasIndexingAndSkipModes = true;

  // Vector instructions.
  /// The 16-bit instructions that came from gfx8 clear the high half.
  bool clearsHighHalf = true;
  /// The halves of a VGPR are registers of their own.
  bool hasTrue16 = false;
  /// `v_cmpx` writes an SGPR pair as well as EXEC.
  bool cmpxHasDestination = true;
  /// `v_pk_fmac_f16` has an inline constant in both halves.
  bool repeatsPackedFmacConstant = false;
  /// LDS permutes stay within each half of a wave64.
  bool permutesWithinHalves = false;
  /// fp8 and bf8 are the FNUZ formats, not OCP's.
  bool hasFnuzFloats = false;
  bool hasScaledConversions = false;
  /// Dot products give one fixed NaN for a NaN factor.
  bool hasFixedDotNan = false;
  bool flushesBf16Dots = false;
  MatrixFamily matrixFamily = MatrixFamily::None;
  /// MFMAs of f16 and bf16 flush denormals in every mode.
  bool flushes16BitMfma = false;

  // Memory.
  /// The device libs synchronise a grid through memory, not with `ds_gws_*`.
  bool syncsGridInMemory = false;
  /// The lowest bit of the swizzle field in a buffer descriptor's second word.
  uint8_t bufferSwizzleBit = 31;
  /// A buffer descriptor names its kind of range check (OOB_SELECT).
  bool selectsRangeCheck = false;
  /// Stores and cache write-backs do not count along with loads.
  bool hasStoreCounter = false;
  /// `s_wait_loadcnt` and its like replace `s_waitcnt`.
  bool hasSeparateWaits = false;
  /// The LDS banks, of four bytes each, that one wave's loads spread over.
  uint8_t ldsBanks = 32;
  /// LDS serves loads of 12 and 16 bytes in groups of lanes that are not
  /// adjacent.
  bool interleavesWideLdsLoads = true;
  /// The line size of the first vector cache.
  uint8_t cacheLineBytes = 64;

  /// In the order of preference for code that runs on several.
  static llvm::ArrayRef<ChipTraits> all();
  /// Null if the emulator does not run `chip`.
  static const ChipTraits *of(const Chip &chip);
};

} // namespace hsaco

#endif // HSACO_TARGET_CHIPTRAITS_H
