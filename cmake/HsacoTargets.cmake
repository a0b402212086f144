# The kinds of target that this project builds.

# The HSA headers, for the runtime and the emulator.
function(hsaco_use_hsa_headers target)
  target_include_directories(${target} SYSTEM PUBLIC
    "$<BUILD_INTERFACE:${ROCm_HSA_INCLUDE_DIR}>")
endfunction()

# hsaco_add_library(NAME SOURCES... [LINK LIBRARIES...]): one layer, static.
function(hsaco_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
  target_link_libraries(${name} PUBLIC ${arg_LINK} HsacoLLVM)
endfunction()

# hsaco_generate_passes(TARGET OUTPUT GROUP): TableGen's code for this folder's
# Passes.td, which registerGROUPPasses() registers.
function(hsaco_generate_passes target output group)
  set(LLVM_TARGET_DEFINITIONS Passes.td)
  mlir_tablegen(${output} -gen-pass-decls -name ${group} "-I${PROJECT_SOURCE_DIR}/include")
  add_public_tablegen_target(${target})
endfunction()

# hsaco_add_tool(NAME SOURCES... [STATIC_LLVM] [LINK LIBRARIES...])
function(hsaco_add_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 arg STATIC_LLVM "" LINK)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS} ${HSACO_SANITIZER_SOURCE})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set_target_properties(${name} PROPERTIES HSACO_STATIC_LLVM ${arg_STATIC_LLVM})
endfunction()

# hsaco_add_shared_library(NAME SOURCES... EXPORTS SCRIPT [LINK LIBRARIES...]):
# a library that any process can load, whichever LLVM it has. It carries its own
# copy of the parts it uses and exports only what the version script lists.
function(hsaco_add_shared_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXPORTS LINK)
  add_library(${name} SHARED ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/${arg_EXPORTS}")
  target_link_options(${name} PRIVATE "LINKER:--version-script=${script}")
  set_target_properties(${name} PROPERTIES HSACO_STATIC_LLVM ON LINK_DEPENDS "${script}")
endfunction()

# hsaco_tune_static_compiler(TARGET [BACKENDS...]): leaves out LLVM's backends
# other than those and AMDGPU, and replaces one slow function.
function(hsaco_tune_static_compiler target)
  target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/lib/Backend/OnlyAmdgpu.cpp"
                                   "${PROJECT_SOURCE_DIR}/lib/Backend/InstructionOrder.cpp")
  target_link_options(${target} PRIVATE LINKER:--wrap=_ZNK4llvm11Instruction11comesBeforeEPKS0_)
  set(unused_symbols _Z18getPollyPluginInfov)
  foreach(backend IN LISTS LLVM_TARGETS_TO_BUILD)
    if(NOT backend STREQUAL AMDGPU AND NOT backend IN_LIST ARGN)
      foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
        list(APPEND unused_symbols LLVMInitialize${backend}${part})
      endforeach()
    endif()
  endforeach()
  list(TRANSFORM unused_symbols REPLACE ".+" "LINKER:--defsym=\\0=hsacoSkipBackend")
  target_link_options(${target} PRIVATE ${unused_symbols})
endfunction()

# hsaco_add_unit_tests(NAME SOURCES... [LINK LIBRARIES...]): a GoogleTest program,
# which lit finds by the suffix "Tests".
function(hsaco_add_unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS} ${HSACO_SANITIZER_SOURCE})
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/Unit")
endfunction()
