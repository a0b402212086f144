// Opens the setters of a target's table of legal operations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_LOWERINGACTIONS_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_LOWERINGACTIONS_H

#include "llvm/CodeGen/TargetLowering.h"

namespace hsaco {

/// The setters are protected, so only a subclass can take their addresses.
struct LoweringActions : llvm::TargetLowering {
  using TargetLowering::setLoadExtAction;
  using TargetLowering::setOperationAction;
  using TargetLowering::setTargetDAGCombine;
  using TargetLowering::setTruncStoreAction;
};

inline void setOperationAction(llvm::TargetLowering &lowering,
                               llvm::ArrayRef<unsigned> opcodes, llvm::MVT type,
                               llvm::TargetLowering::LegalizeAction action) {
  void (llvm::TargetLoweringBase::*set)(llvm::ArrayRef<unsigned>, llvm::MVT,
                                        llvm::TargetLowering::LegalizeAction) =
      &LoweringActions::setOperationAction;
  (lowering.*set)(opcodes, type, action);
}

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_WORKAROUNDS_LOWERINGACTIONS_H
