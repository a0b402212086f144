hsaco_add_tool(mlir-rocm-runner mlir-rocm-runner.cpp
  LINK HsacoHostProgram HsacoKernelRunner HsacoToolMlirInput)
# The runner opens the emulator at run time.
add_dependencies(mlir-rocm-runner HsacoEmulator)
