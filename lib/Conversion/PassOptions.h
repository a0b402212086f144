// All of CompileOptions as the options of a pass or a pipeline.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_CONVERSION_PASSOPTIONS_H
#define HSACO_LIB_CONVERSION_PASSOPTIONS_H

#include "hsaco/Conversion/Options.h"

#include "mlir/Pass/Pass.h"

namespace hsaco {

/// `Owner` is `mlir::Pass` or `mlir::detail::PassOptions`.
template <typename Owner>
class DeclaredOptions {
public:
  explicit DeclaredOptions(Owner &owner, const CompileOptions &values = {})
      : owner(owner) {
#define HSACO_OPTION(TYPE, FIELD, NAME, DEFAULT, IS_IN_KEY, HELP)              \
  FIELD = values.FIELD;
#include "hsaco/Conversion/Options.def"
  }

  CompileOptions get() const {
    CompileOptions values;
#define HSACO_OPTION(TYPE, FIELD, NAME, DEFAULT, IS_IN_KEY, HELP)              \
  values.FIELD = read(FIELD);
#include "hsaco/Conversion/Options.def"
    return values;
  }

private:
  using List = typename Owner::template ListOption<std::string>;
  template <typename T>
  struct OptionFor {
    using Type = typename Owner::template Option<T>;
  };
  struct ListFor {
    using Type = List;
  };
  template <typename T>
  using Option = typename std::conditional_t<std::is_same_v<T, OptionList>,
                                             ListFor, OptionFor<T>>::Type;

  static OptionList read(const List &list) {
    return {list.begin(), list.end()};
  }
  template <typename Scalar>
  static auto read(const Scalar &option) {
    return option.getValue();
  }

  Owner &owner;
#define HSACO_OPTION(TYPE, FIELD, NAME, DEFAULT, IS_IN_KEY, HELP)              \
  Option<TYPE> FIELD{owner, NAME, llvm::cl::desc(HELP)};
#include "hsaco/Conversion/Options.def"
};

/// Gives the pass of a TableGen base class all options of the compiler.
template <typename Base>
class WithCompileOptions : public Base {
public:
  explicit WithCompileOptions(const CompileOptions &values = {})
      : declared(*this, values) {}
  WithCompileOptions(const WithCompileOptions &other)
      : Base(other), declared(*this, other.options()) {}

protected:
  CompileOptions options() const { return declared.get(); }

private:
  DeclaredOptions<mlir::Pass> declared;
};

} // namespace hsaco

#endif // HSACO_LIB_CONVERSION_PASSOPTIONS_H
