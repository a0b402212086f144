// What the passes read from their options and their operation.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PassSupport.h"

#include "hsaco/Transforms/Dialect.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"

using namespace mlir;

namespace hsaco {

LogicalResult reportErrors(llvm::Error error, Location location) {
  bool isError = static_cast<bool>(error);
  llvm::handleAllErrors(std::move(error), [&](const llvm::ErrorInfoBase &info) {
    emitError(location) << info.message();
  });
  return failure(isError);
}

FailureOr<Target> targetOf(StringRef chip, unsigned waveSize,
                           Location location) {
  if (chip.empty())
    return emitError(location, "no chip; name one, as in chip=gfx942");
  llvm::Expected<Target> target = Target::create(chip, {"", waveSize});
  if (!target)
    return reportErrors(target.takeError(), location);
  return std::move(*target);
}

unsigned indexBitwidthOf(Operation *root, unsigned option) {
  if (isa<ModuleOp>(root))
    return 64;
  return option == 32 || root->hasAttr(HsacoDialect::narrowIndexAttr) ? 32 : 64;
}

} // namespace hsaco
