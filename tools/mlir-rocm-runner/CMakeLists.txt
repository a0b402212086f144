hsaco_add_tool(mlir-rocm-runner mlir-rocm-runner.cpp Verify.cpp
  LINK HsacoHostProgram HsacoKernelRunner HsacoToolMlirInput HsacoVerifier)
# The runner opens these at run time.
add_dependencies(mlir-rocm-runner HsacoEmulator hsaco_compiler)

if(HSACO_STATIC_COMPILER)
  set_target_properties(mlir-rocm-runner PROPERTIES HSACO_STATIC_LLVM ON
    BUILD_RPATH "${LLVM_LIBRARY_DIR}" INSTALL_RPATH "${CMAKE_INSTALL_RPATH};${LLVM_LIBRARY_DIR}")
  hsaco_tune_static_compiler(mlir-rocm-runner ${LLVM_NATIVE_ARCH})
endif()
