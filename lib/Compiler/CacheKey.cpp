// The texts that a cache key is a hash of.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CacheKey.h"
#include "Transforms/Emitter.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace hsaco {

std::string describeForCache(const DeviceModule &module, bool withLocations) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  // Flags on the command line must not elide anything.
  module.op->print(stream, OpPrintingFlags()
                               .printGenericOpForm()
                               .useLocalScope()
                               .assumeVerified()
                               .enableDebugInfo(withLocations)
                               .skipRegions(false)
                               .elideLargeElementsAttrs(
                                   std::numeric_limits<int64_t>::max()));
  for (const SourceKernel &kernel : module.kernels)
    stream << ' ' << kernel.maxThreads;

  bool hasResources = StringRef(text).contains("dense_resource");
  module.op->walk([&](Operation *op) {
    // An assertion's message has its place.
    if (isa<cf::AssertOp>(op))
      stream << assertionFormat(op->getLoc(), "");
    if (hasResources)
      op->getAttrDictionary().walk([&](DenseResourceElementsAttr resource) {
        ArrayRef<char> data = resource.getData();
        stream << ' ' << data.size() << ' '
               << StringRef(data.data(), data.size());
      });
  });
  return text;
}

template <typename T>
static void describe(const T &value, raw_ostream &stream) {
  if constexpr (std::is_same_v<T, OptionList>)
    stream << llvm::join(value, StringRef("", 1));
  else
    stream << value;
  stream << '\n';
}

std::string describeForCache(const CompileOptions &options) {
  std::string text;
  llvm::raw_string_ostream stream(text);
#define HSACO_OPTION(TYPE, FIELD, NAME, DEFAULT, IS_IN_KEY, HELP)              \
  if (IS_IN_KEY)                                                               \
    describe(options.FIELD, stream);
#include "hsaco/Conversion/Options.def"
  return text;
}

} // namespace hsaco
