// The passes that replace single operations in one walk.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Diagnostics.h"
#include "Expansions.h"
#include "LowerStructure.h"
#include "PassSupport.h"
#include "SubgroupMatrices.h"
#include "Workarounds/Workarounds.h"

#include "hsaco/Transforms/Passes.h"
#include "hsaco/Transforms/Patterns.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

using namespace mlir;

namespace hsaco {

#define GEN_PASS_DEF_AVOIDMISCOMPILESPASS
#define GEN_PASS_DEF_EXPANDOPSPASS
#include "hsaco/Transforms/Passes.h.inc"

namespace {

struct AvoidMiscompilesPass
    : impl::AvoidMiscompilesPassBase<AvoidMiscompilesPass> {
  using Base::Base;

  void runOnOperation() override {
    Operation *root = getOperation();
    auto program = dyn_cast<ModuleOp>(root);
    if (program)
      separateFromCLibrary(program);
    unsigned bits = indexBitwidthOf(root, indexBitwidth);
    auto populate = [&](RewritePatternSet &patterns) {
      populateVectorMaskWorkarounds(patterns);
      populateShapeWorkarounds(patterns);
      populateViewWorkarounds(patterns);
      populateArithmeticWorkarounds(patterns);
      populateComplexWorkarounds(patterns);
      populateMatrixWorkarounds(patterns);
      populateControlFlowWorkarounds(patterns);
      if (program)
        populateHostWorkarounds(patterns);
      populateLaneMoveWorkarounds(patterns, bits);
    };
    applyOnce(root, HsacoDialect::cachedPatterns(
                        &getContext(),
                        (program ? "host workarounds " : "workarounds ") +
                            Twine(bits),
                        populate));
  }
};

struct ExpandOpsPass : impl::ExpandOpsPassBase<ExpandOpsPass> {
  using Base::Base;

  LogicalResult expand(Operation *root) {
    Side side = isa<ModuleOp>(root) ? Side::Host : Side::Device;
    unsigned bits = indexBitwidthOf(root, indexBitwidth);
    ExpansionState state;
    RewritePatternSet patterns(&getContext());
    populateRefusals(patterns, state, side);
    populateMathExpansions(patterns, state, side);
    populateArithmeticExpansions(patterns, bits);
    populateMemoryExpansions(patterns, state);
    populateVectorExpansions(patterns, state);
    FailureOr<Target> target;
    if (side == Side::Host) {
      populateHostAssertExpansion(patterns, state);
    } else {
      target = targetOf(chip, waveSize, root->getLoc());
      if (failed(target))
        return failure();
      guardSubgroupMatrices(root, *target);
      populateIdExpansions(patterns, state, *target);
      populateCrossLaneExpansions(patterns, state, *target, bits);
      populatePrintingExpansions(patterns, state, *target);
    }
    // This comes first, as it makes math operations.
    if (failed(lowerComplex(root, avoidMiscompiles)))
      return failure();
    applyOnce(root, std::move(patterns));
    return failure(state.failed);
  }

  void runOnOperation() override {
    if (failed(withTidyDiagnostics(&getContext(),
                                   [&] { return expand(getOperation()); })))
      signalPassFailure();
  }
};

} // namespace
} // namespace hsaco
