// Where the matrix instructions keep each element.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OPS_MATRIXLAYOUT_H
#define HSACO_LIB_EMULATOR_ISA_OPS_MATRIXLAYOUT_H

#include "hsaco/Target/ChipTraits.h"

namespace hsaco::emulator {

/// An element of an operand: its lane, and its number among the elements that
/// the lane packs into the operand's registers.
struct MatrixPlace {
  uint8_t lane, element;
};

/// D = A * B + C for each of `blocks` sets of matrices, where A is `size` by
/// `depth`, and C and D are square. The places are those of AMD's ISA manuals
/// and its Matrix Instruction Calculator.
struct MatrixLayout {
  using Family = ChipTraits::MatrixFamily;

  Family family;
  unsigned lanes, size, depth, blocks;

  /// Of A[index][k], and of B[k][index]. On gfx11, every 16th lane after it
  /// holds a copy. An element has `bits`. The A of a sparse instruction is laid
  /// out as a dense one of half the depth.
  MatrixPlace factor(unsigned bits, unsigned block, unsigned index,
                     unsigned k) const;
  /// Of C[row][column] and D[row][column]. On gfx11, a 16-bit sum has a
  /// register to itself, and this is its low half.
  MatrixPlace sum(unsigned bits, unsigned block, unsigned row,
                  unsigned column) const;
};

/// The block whose A an MFMA uses for `block`, given CBSZ and ABID.
unsigned broadcastBlock(unsigned block, unsigned log2GroupSize,
                        unsigned chosen);
/// The lane whose B an MFMA uses in place of `lane`'s, given BLGP.
unsigned permutedLane(unsigned lane, unsigned pattern);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OPS_MATRIXLAYOUT_H
