hsaco_add_tool(mlir-rocm-runner mlir-rocm-runner.cpp Verify.cpp
  LINK HsacoHostProgram HsacoKernelRunner HsacoToolMlirInput HsacoVerifier)
# The runner opens these at run time.
add_dependencies(mlir-rocm-runner HsacoEmulator hsaco_compiler)
