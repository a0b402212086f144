# Finds LLVM, MLIR and lld, and sets the compiler flags of this project.

if(NOT MLIR_DIR)
  find_program(HSACO_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
  if(HSACO_LLVM_CONFIG)
    execute_process(COMMAND "${HSACO_LLVM_CONFIG}" --prefix
                    OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
endif()
find_package(MLIR CONFIG HINTS "${llvm_prefix}")
if(NOT MLIR_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "MLIR 22 not found. Run ./dev build, or set MLIR_DIR.")
endif()
if(NOT "AMDGPU" IN_LIST LLVM_TARGETS_TO_BUILD)
  message(FATAL_ERROR "The LLVM in ${LLVM_DIR} was built without the AMDGPU target.")
endif()
find_package(LLD CONFIG QUIET HINTS "${LLVM_DIR}/../lld" NO_DEFAULT_PATH)
# Only a static lld can be kept from resetting its host's options.
set(HSACO_HAVE_LLD 0)
if(TARGET lldELF)
  get_target_property(lld_type lldELF TYPE)
  string(COMPARE EQUAL "${lld_type}" STATIC_LIBRARY HSACO_HAVE_LLD)
endif()
find_package(Threads REQUIRED)

list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(TableGen)
include(AddLLVM)
include(AddMLIR)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# mlir-tblgen takes its include path from the folder, not from a target.
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections
                    $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()
if(HSACO_WERROR)
  add_compile_options(-Werror)
endif()
if(HSACO_SANITIZE)
  add_compile_options(-fsanitize=${HSACO_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HSACO_SANITIZE})
endif()
if(HSACO_SANITIZE MATCHES "address")
  # Our copies of LLVM's inline allocators poison memory that the copies in its
  # libraries then hand out without unpoisoning.
  set(HSACO_SANITIZER_SOURCE "${PROJECT_BINARY_DIR}/AsanOptions.c")
  file(CONFIGURE OUTPUT "${HSACO_SANITIZER_SOURCE}" CONTENT
    "const char *__asan_default_options(void) { return \"allow_user_poisoning=0\"; }\n")
endif()

add_link_options(LINKER:--as-needed LINKER:--gc-sections)
# GNU ld needs many times as long for LLVM's static libraries.
if(EXISTS "${LLVM_TOOLS_BINARY_DIR}/ld.lld")
  add_link_options("-B${LLVM_TOOLS_BINARY_DIR}" -fuse-ld=lld)
endif()

# Empty where the system has no static C++ library, and under a sanitizer, which needs
# to see each `new`.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" HSACO_HAVE_STATIC_CXX)
set(HSACO_STATIC_CXX_FLAGS "")
if(HSACO_HAVE_STATIC_CXX AND NOT HSACO_SANITIZE)
  set(HSACO_STATIC_CXX_FLAGS -static-libstdc++ -static-libgcc)
endif()
