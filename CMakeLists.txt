cmake_minimum_required(VERSION 3.21)
project(mlir-hsaco VERSION 0.1.0 LANGUAGES C CXX)

option(HSACO_ENABLE_ROCM "Link device libs and build the runner if ROCm is found" ON)
option(HSACO_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HSACO_WERROR "Treat compiler warnings as errors" OFF)
set(HSACO_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(HsacoToolchain)
include(HsacoTargets)

if(HSACO_ENABLE_ROCM)
  find_package(ROCm MODULE)
endif()
set(HSACO_HAVE_ROCM ${ROCm_FOUND})
configure_file(rocm_config.h.in include/hsaco/rocm_config.h)

add_subdirectory(lib)
add_subdirectory(tools)
if(HSACO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
