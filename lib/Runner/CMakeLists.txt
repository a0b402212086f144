hsaco_add_library(HsacoHostProgram HostJit.cpp HostProgram.cpp MlirHelpers.cpp
  LINK HsacoBackend HsacoRuntime HsacoMLIR)

# MLIR's print helpers are opened by soname: the name without a version belongs
# to its development package.
target_compile_definitions(HsacoHostProgram PRIVATE
  HSACO_MLIR_LIBRARY_SUFFIX=".so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")
