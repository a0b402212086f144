// Traces each bit of a DAG value back to where it was computed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_BITSOURCES_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_BITSOURCES_H

#include "llvm/CodeGen/SelectionDAG.h"

#include <map>

namespace hsaco {

/// Bit `index` of `value`, or the constant `index` if there is no value.
struct BitSource {
  llvm::SDValue value;
  unsigned index = 0;

  bool operator==(const BitSource &other) const {
    return value == other.value && index == other.index;
  }
};

/// Lowest first. A vector starts with its first element.
using BitSources = std::vector<BitSource>;

/// Looks through shifts, masks, extensions and permutations. Two values with
/// the same sources are equal; with different sources they may be.
class BitTracer {
public:
  explicit BitTracer(llvm::SelectionDAG &dag) : dag(dag) {}
  const BitSources &trace(llvm::SDValue value);

private:
  /// Leaves alone the bits that `value` computes itself.
  void lookThrough(llvm::SDValue value, BitSources &bits);
  void lookThroughPermutation(llvm::SDValue value, BitSources &bits);

  llvm::SelectionDAG &dag;
  std::map<llvm::SDValue, BitSources> traced;
  unsigned depth = 0;
};

/// Truncates or extends.
BitSources resize(llvm::ArrayRef<BitSource> bits, size_t width, bool isSigned);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_WORKAROUNDS_BITSOURCES_H
