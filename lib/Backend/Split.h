// Cuts a module of many kernels into parts that compile in parallel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_SPLIT_H
#define HSACO_LIB_BACKEND_SPLIT_H

#include "llvm/IR/Module.h"

#include <optional>

namespace hsaco {

/// Each part has some of the kernels and its own copy of the functions that
/// they call, because a kernel's register and stack needs are those of its
/// callees. The first part defines the globals. The cut depends on the module
/// alone, so the output does not depend on the number of threads.
class SplitModule {
public:
  /// None if `module` is too small to gain, or has code that must exist once.
  /// Else `module` is changed and of no further use.
  static std::optional<SplitModule> cut(llvm::Module &module);

  size_t size() const { return kernelsOfPart.size(); }
  /// Thread-safe.
  std::unique_ptr<llvm::Module> part(size_t index,
                                     llvm::LLVMContext &context) const;

private:
  std::string bitcode;
  std::vector<std::vector<std::string>> kernelsOfPart;
};

/// Moves the kernel metadata of all the parts' objects to the first. lld would
/// keep a note for each, and some loaders read only one.
llvm::Error mergeMetadataNotes(llvm::MutableArrayRef<std::string> objects);

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_SPLIT_H
