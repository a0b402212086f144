// What the backend's tests share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TEST_UNIT_BACKEND_SUPPORT_H
#define HSACO_TEST_UNIT_BACKEND_SUPPORT_H

#include "hsaco/Backend/Backend.h"
#include "hsaco/Backend/Files.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

namespace hsaco::test {

class TemporaryFolder {
public:
  TemporaryFolder() {
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("hsaco-test", folder));
  }
  ~TemporaryFolder() { (void)llvm::sys::fs::remove_directories(folder); }

  std::string path(llvm::StringRef name = "") const {
    return (folder + "/" + name).str();
  }
  std::string write(llvm::StringRef name, llvm::StringRef contents) const {
    llvm::cantFail(writeFile(path(name), contents));
    return path(name);
  }

private:
  llvm::SmallString<128> folder;
};

inline BackendResult compile(const Backend &backend, llvm::StringRef source,
                             llvm::StringRef chip, BackendJob job = {}) {
  auto makeModule = [&](llvm::LLVMContext &context) {
    llvm::SMDiagnostic problem;
    std::unique_ptr<llvm::Module> module =
        llvm::parseAssemblyString(source, problem, context);
    EXPECT_TRUE(module) << problem.getMessage().str();
    return module;
  };
  job.makeModule = makeModule;
  return backend.compile(job, llvm::cantFail(Target::create(chip)));
}

inline BackendResult compile(llvm::StringRef source, llvm::StringRef chip,
                             BackendOptions options) {
  return compile(*llvm::cantFail(Backend::create(std::move(options))), source,
                 chip);
}

/// Each as "SYMBOL: MESSAGE".
inline std::vector<std::string> messages(const BackendResult &result) {
  std::vector<std::string> lines;
  lines.reserve(result.diagnostics.size());
  for (const BackendDiagnostic &diagnostic : result.diagnostics)
    lines.push_back(diagnostic.symbol + ": " + diagnostic.message);
  return lines;
}

} // namespace hsaco::test

#endif // HSACO_TEST_UNIT_BACKEND_SUPPORT_H
