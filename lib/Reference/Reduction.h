// The ways in which reductions and atomics combine values.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_REFERENCE_REDUCTION_H
#define HSACO_LIB_REFERENCE_REDUCTION_H

#include "Floats.h"

#include "llvm/ADT/StringRef.h"

namespace hsaco::reference {

enum class Combining : uint8_t {
  /// Not an atomic.
  None,
  Add,
  Mul,
  MinUnsigned,
  MinSigned,
  MaxUnsigned,
  MaxSigned,
  And,
  Or,
  Xor,
  MinNum,
  MaxNum,
  Minimum,
  Maximum,
  /// One whose result depends on the order, such as an exchange.
  Ordered,
};

/// From the name that any dialect gives the kind, such as "addf" or "maxui".
Combining parseCombining(llvm::StringRef name);

/// Combines two values exactly. Floats cannot be added or multiplied here.
Scalar combine(Combining kind, ScalarType type, Scalar a, Scalar b);

/// Combines values in an order that the device is free to choose.
class Reduction {
public:
  Reduction(Combining kind, ScalarType type, FastMath fastMath = {},
            bool mayFlush = false);

  void add(Scalar value);
  /// Adds `a * b`, each extended from its own type.
  void addProduct(Scalar a, ScalarType aType, Scalar b, ScalarType bType);
  Scalar result() const;

private:
  Combining kind;
  ScalarType type;
  FastMath fastMath;
  std::optional<FloatSum> sum;
  /// Whether each term is -0, once there is one. The sign of any other sum of
  /// zero is left open.
  std::optional<bool> isNegativeZero;
  std::optional<Scalar> value;
  Doubt unknown;
};

} // namespace hsaco::reference

#endif // HSACO_LIB_REFERENCE_REDUCTION_H
