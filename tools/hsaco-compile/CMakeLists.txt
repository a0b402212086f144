hsaco_add_tool(hsaco-compile hsaco-compile.cpp Outputs.cpp LINK HsacoToolMlirInput)

# Loading libMLIR.so and libLLVM.so takes longer than compiling a small kernel.
option(HSACO_STATIC_COMPILER "Link hsaco-compile with LLVM's static libraries"
       ${HSACO_CAN_LINK_MLIR_STATICALLY})
if(HSACO_STATIC_COMPILER)
  include(CheckPIESupported)
  check_pie_supported()
  set_target_properties(hsaco-compile PROPERTIES
    HSACO_STATIC_LLVM ON POSITION_INDEPENDENT_CODE OFF)

  target_sources(hsaco-compile PRIVATE OnlyAmdgpu.cpp)
  set(unused_symbols _Z18getPollyPluginInfov)
  foreach(backend IN LISTS LLVM_TARGETS_TO_BUILD)
    if(NOT backend STREQUAL AMDGPU)
      foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
        list(APPEND unused_symbols LLVMInitialize${backend}${part})
      endforeach()
    endif()
  endforeach()
  list(TRANSFORM unused_symbols REPLACE ".+" "LINKER:--defsym=\\0=hsacoSkipBackend")
  target_link_options(hsaco-compile PRIVATE ${unused_symbols})
endif()
