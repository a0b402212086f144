# HsacoLLVM, HsacoMLIR and HsacoLLD are how our libraries link those projects.
# They leave the choice between shared and static libraries to the final binary
# (its property HSACO_STATIC_LLVM), because one binary must not mix the two.

function(hsaco_add_dependency name shared static)
  add_library(${name} INTERFACE)
  set(wants_static "$<BOOL:$<TARGET_PROPERTY:HSACO_STATIC_LLVM>>")
  target_link_libraries(${name} INTERFACE
    "$<BUILD_INTERFACE:$<${wants_static}:${static}>>" "$<$<NOT:${wants_static}>:${shared}>")
endfunction()

llvm_map_components_to_libnames(static_llvm
  AMDGPUDesc AMDGPUDisassembler AMDGPUInfo BinaryFormat DebugInfoDWARF MC
  MCDisassembler Object Support TargetParser)
hsaco_add_dependency(HsacoLLVM LLVM "${static_llvm}")
target_link_libraries(HsacoLLVM INTERFACE Threads::Threads)
target_compile_features(HsacoLLVM INTERFACE cxx_std_17)
target_include_directories(HsacoLLVM SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}>")

# The CMake targets of MLIR's and lld's static libraries bring libLLVM.so with
# them, so these are linked as files. lld, as our linker, needs them in no order.
file(GLOB static_mlir "${LLVM_LIBRARY_DIR}/libMLIR*.a")
file(GLOB static_compiler "${LLVM_LIBRARY_DIR}/libLLVM*.a")
list(FILTER static_mlir EXCLUDE REGEX "/libMLIR[^/]*(Test|CAPI|Main|TableGen|Tblgen)[^/]*$")
hsaco_add_dependency(HsacoMLIR MLIR "${static_mlir};${static_compiler}")
hsaco_add_dependency(HsacoLLD "lldELF;lldCommon"
  "$<TARGET_FILE:lldELF>;$<TARGET_FILE:lldCommon>")

set(HSACO_CAN_LINK_MLIR_STATICALLY FALSE)
if(static_mlir AND static_compiler AND EXISTS "${LLVM_TOOLS_BINARY_DIR}/ld.lld")
  set(HSACO_CAN_LINK_MLIR_STATICALLY TRUE)
endif()
