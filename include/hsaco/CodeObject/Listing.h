// Describes code objects, for people or as JSON.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_LISTING_H
#define HSACO_CODEOBJECT_LISTING_H

#include "hsaco/CodeObject/Bundle.h"
#include "hsaco/CodeObject/CodeObject.h"
#include "hsaco/CodeObject/Signature.h"

#include <memory>

namespace hsaco {

struct InspectedObject {
  CodeObject code;
  uint64_t size;
  /// Counts from 0. Absent for a bare object.
  std::optional<uint64_t> bundle;
  llvm::StringRef entryId;
  std::vector<KernelSignature> signatures;

  /// Takes an unlinked object too, with a warning.
  static llvm::Expected<InspectedObject> read(const BundleEntry &entry,
                                              uint64_t bundleIndex);

  /// The kernel's MLIR argument types, if they are known.
  std::optional<std::vector<llvm::StringRef>>
  typesOf(const Kernel &kernel) const {
    for (const KernelSignature &signature : signatures) {
      if (signature.name != kernel.name)
        continue;
      std::vector<llvm::StringRef> types;
      for (const ArgumentSignature &argument : signature.arguments)
        types.push_back(argument.type);
      return types;
    }
    return std::nullopt;
  }
};

/// Writes each object as it comes, so memory does not grow with the file. The
/// output is complete when the listing is destroyed.
class Listing {
public:
  virtual ~Listing() = default;
  virtual void add(const InspectedObject &object) = 0;
};

std::unique_ptr<Listing> makeTextListing(llvm::raw_ostream &out);
std::unique_ptr<Listing> makeJsonListing(llvm::raw_ostream &out);

inline llvm::StringRef nameOf(Problem::Severity severity) {
  constexpr llvm::StringLiteral names[] = {"warning", "unlaunchable", "error"};
  return names[unsigned(severity)];
}

inline llvm::StringRef nameOf(Kernel::Kind kind) {
  constexpr llvm::StringLiteral names[] = {"normal", "init", "fini"};
  return names[unsigned(kind)];
}

} // namespace hsaco

#endif // HSACO_CODEOBJECT_LISTING_H
