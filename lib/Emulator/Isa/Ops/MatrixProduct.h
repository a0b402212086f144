// A decoded matrix instruction, and the handler that computes it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_OPS_MATRIXPRODUCT_H
#define HSACO_LIB_EMULATOR_ISA_OPS_MATRIXPRODUCT_H

#include "Decode/Instruction.h"
#include "Ops/MatrixLayout.h"

namespace hsaco::emulator {

/// One operand of a product.
struct Matrix {
  enum class Format : uint8_t {
    F64,
    F32,
    XF32,
    F16,
    BF16,
    SmallFloat,
    Signed,
    Unsigned
  };

  Format format = Format::F32;
  unsigned bits = 32;
  /// How many elements each lane holds.
  unsigned elements = 0;
  /// In every layout, a column of A, a row of B and a row of the sums lie in
  /// adjacent lanes of one element. This has the start of each, block after
  /// block, as `element * maxLanes + lane`.
  const uint16_t *starts = nullptr;
  /// For `SmallFloat`: the value of each encoding.
  const float *values = nullptr;
  /// Bit 0 is for even elements of a lane, and bit 1 for odd ones.
  unsigned negate = 0;
  bool absolute = false;
  /// For a scaled product: the register and the first bit of the exponents.
  uint16_t scaleRegister = 0, scaleShift = 0;
};

/// The `Instruction::details` of D = A * B + C. Sources 0 to 2 are A, B and C.
struct MatrixProduct {
  MatrixLayout layout;
  /// `sum` is both C and D.
  Matrix a, b, sum;
  /// See `permutedLane`.
  unsigned lanePattern = 0;
  /// On gfx11, 16-bit sums use only one half of each register.
  unsigned firstSum = 0, sumStep = 1;
  /// A holds two of each four elements of a row. From `indexShift` on, source 3
  /// has two bits for each that say which of the four it is.
  bool isSparse = false;
  unsigned indexShift = 0;
  /// Each 32 values of k have a power of two for each row of A and column of B.
  bool isScaled = false;
  bool saturates = false, alwaysFlushes = false;
};

Handler chooseProductHandler(HostIsa host);

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_OPS_MATRIXPRODUCT_H
