// The bitcode files that the user links into every module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_BACKEND_USERLIBRARY_H
#define HSACO_LIB_BACKEND_USERLIBRARY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace hsaco {

class Session;

class UserLibrary {
public:
  /// Reads bitcode or LLVM IR files and joins them, so that they may call each
  /// other in any order.
  static llvm::Expected<UserLibrary> load(llvm::ArrayRef<std::string> paths);

  void link(llvm::Module &module, Session &session) const;
  llvm::StringRef contents() const { return bitcode; }

private:
  llvm::Error add(llvm::StringRef path, llvm::Module &joined);

  std::string bitcode;
  /// The file of each definition that may not be repeated.
  llvm::StringMap<std::string> origins;
};

} // namespace hsaco

#endif // HSACO_LIB_BACKEND_USERLIBRARY_H
