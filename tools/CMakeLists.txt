# Loading libMLIR.so and libLLVM.so takes longer than compiling a small kernel.
option(HSACO_STATIC_COMPILER "Link hsaco-compile and the runner with LLVM's static libraries"
       ${HSACO_CAN_LINK_MLIR_STATICALLY})

add_subdirectory(Common)
add_subdirectory(hsaco-compile)
add_subdirectory(hsaco-inspect)
add_subdirectory(hsaco-opt)
add_subdirectory(plugin)
if(HSACO_HAVE_ROCM)
  add_subdirectory(hsaco-emulate)
  add_subdirectory(mlir-rocm-runner)
endif()
