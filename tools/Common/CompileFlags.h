// The options of the gpu-to-hsaco pass, as flags of a tool.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TOOLS_COMMON_COMPILEFLAGS_H
#define HSACO_TOOLS_COMMON_COMPILEFLAGS_H

#include "hsaco/Conversion/Options.h"

#include "llvm/Support/CommandLine.h"

namespace hsaco {

/// All but `chip` and `test-mode`, which mean different things to each tool.
/// Construct it ahead of `parseCommandLine`.
class CompileFlags {
public:
  CompileFlags() {
#define HSACO_OPTION(TYPE, FIELD, NAME, DEFAULT, IS_IN_KEY, HELP)              \
  add(NAME, values.FIELD);
#include "hsaco/Conversion/Options.def"
  }

  CompileOptions options() const {
    CompileOptions result = values;
    if (!llvm::cl::getRegisteredOptions()["opt-level"]->getNumOccurrences())
      result.optLevel = shortOptLevel;
    return result;
  }

  /// `-O`, if it was given.
  std::optional<unsigned> explicitOptLevel() const {
    return shortOptLevel.getNumOccurrences()
               ? std::optional<unsigned>(shortOptLevel)
               : std::nullopt;
  }

private:
  template <typename T>
  void add(llvm::StringRef name, T &value) {
    namespace cl = llvm::cl;
    if (name == "chip" || name == "test-mode")
      return;
    if constexpr (std::is_same_v<T, OptionList>)
      flags.push_back(std::make_unique<cl::list<std::string, T>>(
          name, cl::location(value), cl::CommaSeparated));
    else
      flags.push_back(std::make_unique<cl::opt<T, /*ExternalStorage=*/true>>(
          name, cl::location(value)));
  }

  CompileOptions values;
  std::vector<std::unique_ptr<llvm::cl::Option>> flags;
  llvm::cl::opt<unsigned> shortOptLevel{"O", llvm::cl::Prefix,
                                        llvm::cl::init(values.optLevel)};
};

} // namespace hsaco

#endif // HSACO_TOOLS_COMMON_COMPILEFLAGS_H
