// Lets workarounds act within the AMDGPU instruction selector.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_WORKAROUNDS_SELECTIONHOOKS_H
#define HSACO_LIB_BACKEND_WORKAROUNDS_SELECTIONHOOKS_H

#include "llvm/CodeGen/SelectionDAG.h"

namespace llvm {
class Pass;
} // namespace llvm

namespace hsaco {

/// Most faulty rules match shapes that arise only in the DAG, as types are
/// split and other combines run, so no look at the IR can tell where they will
/// fire. LLVM's switches for them, where it has any, are global to the process.
/// These hooks override virtual functions, on our own objects alone.
struct SelectionHooks {
  /// Sees each of the target's lowerings once.
  void (*configure)(llvm::TargetLowering &);
  /// A replacement for a node that the target is about to combine, or none.
  llvm::SDValue (*combine)(llvm::SelectionDAG &, llvm::SDNode *);
  /// Whether to keep a node from the target's combine, which may change others.
  bool (*skipsCombine)(llvm::SelectionDAG &, llvm::SDNode *);
  /// Whether to discard what the target's combine made of a node.
  bool (*refusesCombine)(llvm::SelectionDAG &, llvm::SDNode *, llvm::SDValue);
  /// What the target should lower in place of a value.
  llvm::SDValue (*beforeLowering)(llvm::SelectionDAG &, llvm::SDValue);
  /// Whether to leave a cast of a splat a vector operation.
  bool (*refusesToScalarize)(const llvm::SDNode *);
  /// Sees each node once all combines have run.
  void (*beforeSelection)(llvm::SelectionDAG &, llvm::SDNode *);
  void (*afterSelection)(llvm::SelectionDAG &, llvm::SDNode *);
};

/// A process has one set of hooks, which must outlive all that is hooked.
void hookSelector(llvm::Pass &selectionPass, const SelectionHooks &hooks);
void hookLowering(llvm::TargetMachine &machine, const llvm::Function &function,
                  const SelectionHooks &hooks);

/// A copy of `value` that no pattern sees through. It costs no instruction, and
/// keeps a uniform value uniform.
llvm::SDValue fence(llvm::SelectionDAG &dag, llvm::SDValue value);
void fenceOperand(llvm::SelectionDAG &dag, llvm::SDNode *user, unsigned index);

/// LLVM installs no header with the target's opcodes, so they go by name, such
/// as "PERM".
bool isAmdgpuNode(const llvm::SelectionDAG &dag, llvm::SDValue value,
                  llvm::StringRef name);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_WORKAROUNDS_SELECTIONHOOKS_H
