// Loads and links users' bitcode.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "UserLibrary.h"
#include "Bitcode.h"
#include "Recovery.h"

#include "hsaco/Target/Error.h"

#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace hsaco;

Error UserLibrary::add(StringRef path, Module &joined) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> contents = MemoryBuffer::getFile(path);
  if (!contents)
    return makeError("{0}", contents.getError().message());
  SMDiagnostic problem;
  std::unique_ptr<Module> file =
      parseIR(**contents, problem, joined.getContext());
  if (!file && problem.getLineNo() > 0)
    return makeError("it is neither bitcode nor valid LLVM IR: line {0}: {1}",
                     problem.getLineNo(), problem.getMessage());
  if (!file)
    return makeError("its bitcode is damaged, or newer than LLVM {0}: {1}",
                     LLVM_VERSION_MAJOR, problem.getMessage());
  if (!file->getTargetTriple().empty() && !file->getTargetTriple().isAMDGCN())
    return makeError("it was built for '{0}', not for amdgcn-amd-amdhsa",
                     file->getTargetTriple().str());

  forgetOrigin(*file);
  std::string complaint;
  raw_string_ostream stream(complaint);
  if (verifyModule(*file, &stream))
    return makeError("it is invalid: {0}",
                     StringRef(complaint).split('\n').first);

  for (GlobalValue &value : file->global_values()) {
    // Else the join would drop it, because nothing uses it yet.
    if (value.hasLinkOnceLinkage())
      value.setLinkage(
          GlobalValue::getWeakLinkage(value.hasLinkOnceODRLinkage()));
    if (value.isDeclaration() || !value.hasExternalLinkage())
      continue;
    auto [origin, isNew] = origins.try_emplace(value.getName(), path);
    if (!isNew)
      return makeError("'{0}' is also defined in '{1}'", value.getName(),
                       origin->second);
  }
  Linker::linkModules(joined, std::move(file));
  return Error::success();
}

Expected<UserLibrary> UserLibrary::load(ArrayRef<std::string> paths) {
  UserLibrary library;
  if (paths.empty())
    return library;
  Session session;
  // The context owns it, and knows whether it is safe to destroy.
  auto *joined = new Module("linked", session.context());
  forgetOrigin(*joined);
  for (const std::string &path : paths)
    if (!session.attempt([&] { session.report(library.add(path, *joined)); }))
      return makeError("cannot link '{0}': {1}", path,
                       session.diagnostics.back().message);
  // These would pull unused kernels and globals into every module.
  for (StringRef name : {"llvm.used", "llvm.compiler.used"})
    if (GlobalVariable *list = joined->getNamedGlobal(name))
      list->eraseFromParent();
  library.bitcode = writeBitcode(*joined);
  return library;
}

void UserLibrary::link(Module &module, Session &session) const {
  if (bitcode.empty())
    return;
  for (const GlobalValue &value : module.global_values())
    if (auto origin = origins.find(value.getName()); origin != origins.end() &&
                                                     !value.isDeclaration() &&
                                                     value.hasExternalLinkage())
      session.report(
          errorAt(value, formatv("'{0}' is defined both here and in '{1}'",
                                 value.getName(), origin->second)));
  linkNeeded(module,
             cantFail(openBitcode({bitcode, "linked"}, module.getContext())));
}
