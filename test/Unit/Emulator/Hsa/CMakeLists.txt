find_program(HSACO_CLANG clang HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH)
if(NOT HSACO_CLANG OR NOT EXISTS "${LLVM_TOOLS_BINARY_DIR}/ld.lld")
  message(STATUS "No unit tests of the emulator's HSA API: their kernels need clang and lld")
  return()
endif()

set(kernels "${CMAKE_CURRENT_BINARY_DIR}/Kernels.hsaco")
add_custom_command(OUTPUT "${kernels}" DEPENDS Kernels.cl VERBATIM
  COMMAND "${HSACO_CLANG}" --target=amdgcn-amd-amdhsa -mcpu=gfx942:xnack- -nogpulib
          -cl-std=CL2.0 -O2 -gline-tables-only -fvisibility=protected -w
          "${CMAKE_CURRENT_SOURCE_DIR}/Kernels.cl" -o "${kernels}")

# Linked by its file name, the emulator would lose to a ROCr on the run path.
hsaco_add_unit_tests(EmulatorHsaTests
  ApiTest.cpp Client.cpp DispatchTest.cpp FootprintTest.cpp MistakesTest.cpp
  "${kernels}"
  $<TARGET_OBJECTS:HsacoEmulator>
  LINK HsacoEmulatorIsa HsacoTarget)
hsaco_use_hsa_headers(EmulatorHsaTests)
target_include_directories(EmulatorHsaTests PRIVATE "${PROJECT_SOURCE_DIR}/lib/Emulator/Hsa")
target_compile_definitions(EmulatorHsaTests PRIVATE KERNELS_FILE="${kernels}")
