// Finds MLIR's helper functions, without its libraries where it can.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MlirHelpers.h"

#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"

#include <cinttypes>
#include <cstdio>
#include <dlfcn.h>

using namespace llvm;
using namespace hsaco;

Expected<void *> hsaco::openLibrary(const std::string &path) {
  // LLVM's DynamicLibrary would search libLLVM's run path instead of ours.
  if (void *library = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL))
    return library;
  return makeError("cannot load the library '{0}': {1}", path, dlerror());
}

Error hsaco::openMlirHelpers() {
  for (std::string name : {"libmlir_c_runner_utils", "libmlir_runner_utils"})
    if (Error error = openLibrary(name + HSACO_MLIR_LIBRARY_SUFFIX).takeError())
      return error;
  return Error::success();
}

static void *findPrinter(StringRef name) {
  auto at = [](auto function) { return reinterpret_cast<void *>(+function); };
  return StringSwitch<void *>(name)
      .Case("printI64", at([](int64_t x) { std::printf("%" PRId64, x); }))
      .Case("printU64", at([](uint64_t x) { std::printf("%" PRIu64, x); }))
      .Case("printF32", at([](float x) { std::printf("%g", x); }))
      .Case("printF64", at([](double x) { std::printf("%g", x); }))
      .Case("printString", at([](const char *x) { std::printf("%s", x); }))
      .Case("printOpen", at([] { std::printf("( "); }))
      .Case("printClose", at([] { std::printf(" )"); }))
      .Case("printComma", at([] { std::printf(", "); }))
      .Case("printNewline", at([] { std::printf("\n"); }))
      .Default(nullptr);
}

Error MlirHelpers::tryToGenerate(orc::LookupState &, orc::LookupKind,
                                 orc::JITDylib &library,
                                 orc::JITDylibLookupFlags,
                                 const orc::SymbolLookupSet &names) {
  orc::SymbolMap definitions;
  for (const auto &[name, flags] : names) {
    void *address = findPrinter(*name);
    // The JIT itself looks for optional symbols in every program.
    if (!address && !(*name).starts_with("__lljit")) {
      if (Error error = openMlirHelpers())
        return error;
      address = dlsym(RTLD_DEFAULT, (*name).str().c_str());
    }
    if (address)
      definitions[name] = {orc::ExecutorAddr::fromPtr(address),
                           JITSymbolFlags::Exported};
  }
  return library.define(orc::absoluteSymbols(std::move(definitions)));
}
