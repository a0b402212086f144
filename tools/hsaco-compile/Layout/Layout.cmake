# Rewrites hsaco-compile with BOLT after each link. LLVM spends much of its time
# waiting for instructions, since the code that runs is spread over 60 MB.
include(CMakeDependentOption)
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
cmake_dependent_option(HSACO_BOLT "Lay out hsaco-compile's code by a profile, if BOLT is there" ON
  "PROJECT_IS_TOP_LEVEL;HSACO_HAVE_ROCM;Python3_FOUND;NOT HSACO_SANITIZE" OFF)
if(NOT HSACO_BOLT OR NOT EXISTS "${LLVM_TOOLS_BINARY_DIR}/llvm-bolt"
   OR NOT CMAKE_BUILD_TYPE STREQUAL Release OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

add_library(HsacoLayoutPreload MODULE "${CMAKE_CURRENT_LIST_DIR}/Preload.cpp")
target_link_libraries(HsacoLayoutPreload PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(HsacoLayoutPreload PROPERTIES CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(hsaco-compile HsacoLayoutPreload)
target_link_options(hsaco-compile PRIVATE LINKER:--emit-relocs)
add_custom_command(TARGET hsaco-compile POST_BUILD VERBATIM
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_LIST_DIR}/optimize.py"
          "$<TARGET_FILE:hsaco-compile>" "--llvm=${LLVM_TOOLS_BINARY_DIR}"
          "--preload=$<TARGET_FILE:HsacoLayoutPreload>"
          "--profile=${CMAKE_CURRENT_BINARY_DIR}/llvm-${LLVM_PACKAGE_VERSION}.fdata")
