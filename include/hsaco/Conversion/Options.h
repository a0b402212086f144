// How to compile: one field for each option of the gpu-to-hsaco pass.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CONVERSION_OPTIONS_H
#define HSACO_CONVERSION_OPTIONS_H

#include <string>
#include <vector>

namespace hsaco {

using OptionList = std::vector<std::string>;

/// Options.def and docs/compiling.md describe each field.
struct CompileOptions {
#define HSACO_OPTION(TYPE, FIELD, NAME, DEFAULT, IS_IN_KEY, HELP)              \
  TYPE FIELD = DEFAULT;
#include "hsaco/Conversion/Options.def"
};

} // namespace hsaco

#endif // HSACO_CONVERSION_OPTIONS_H
