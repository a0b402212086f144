hsaco_add_tool(hsaco-compile hsaco-compile.cpp Outputs.cpp LINK HsacoToolMlirInput)

# Loading libMLIR.so and libLLVM.so takes longer than compiling a small kernel.
option(HSACO_STATIC_COMPILER "Link hsaco-compile with LLVM's static libraries"
       ${HSACO_CAN_LINK_MLIR_STATICALLY})
if(HSACO_STATIC_COMPILER)
  include(CheckPIESupported)
  check_pie_supported()
  set_target_properties(hsaco-compile PROPERTIES
    HSACO_STATIC_LLVM ON POSITION_INDEPENDENT_CODE OFF)
  hsaco_link_only_amdgpu(hsaco-compile)
endif()
