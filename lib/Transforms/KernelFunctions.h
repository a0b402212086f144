// Changes to the arguments and loops of kernels that two passes make.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_TRANSFORMS_KERNELFUNCTIONS_H
#define HSACO_LIB_TRANSFORMS_KERNELFUNCTIONS_H

#include "Emitter.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace hsaco {

/// Gives a function new arguments, each of which stands in for an old one.
class ArgumentRewriter {
public:
  explicit ArgumentRewriter(mlir::Operation *kernel)
      : function(llvm::cast<mlir::FunctionOpInterface>(kernel)),
        entry(function.front()), oldCount(function.getNumArguments()),
        b(&entry.front(), state) {}

  Emitter &body() { return b; }

  mlir::Value add(mlir::Type type, mlir::DictionaryAttr attributes = {}) {
    types.push_back(type);
    allAttributes.push_back(attributes ? attributes : b.getDictionaryAttr({}));
    return entry.insertArgument(oldCount + types.size() - 1, type,
                                function.getLoc());
  }

  /// Removes the old arguments, which must have no uses left.
  void finish() {
    entry.eraseArguments(0, oldCount);
    function.setFunctionTypeAttr(
        mlir::TypeAttr::get(b.getFunctionType(types, {})));
    function.setAllArgAttrs(allAttributes);
  }

private:
  mlir::FunctionOpInterface function;
  mlir::Block &entry;
  unsigned oldCount;
  ExpansionState state;
  Emitter b;
  llvm::SmallVector<mlir::Type> types;
  llvm::SmallVector<mlir::DictionaryAttr> allAttributes;
};

/// One of the numbers in a memref's descriptor.
struct Field {
  enum Kind { Offset, Size, Stride } kind;
  unsigned dim;
};

/// Rebuilds a memref from its aligned pointer and from what `read` gives for
/// each field that neither its type nor the other fields tell. The cast from
/// the pointer stays until the width of an index is settled.
mlir::Value rebuildMemRef(Emitter &b, mlir::MemRefType type,
                          mlir::Value pointer,
                          llvm::function_ref<mlir::Value(Field)> read);

/// Keeps LLVM from unrolling the loops that it could unroll only because of our
/// lowering, and whose bodies are too heavy to gain by it.
void keepHeavyLoopsRolled(mlir::Operation *function);

} // namespace hsaco

#endif // HSACO_LIB_TRANSFORMS_KERNELFUNCTIONS_H
