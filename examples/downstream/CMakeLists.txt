# A project that builds on mlir-hsaco: installed, or fetched from HSACO_GIT_URL.
cmake_minimum_required(VERSION 3.21)
project(downstream LANGUAGES C CXX)

if(HSACO_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(hsaco GIT_REPOSITORY "${HSACO_GIT_URL}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(hsaco)
else()
  find_package(Hsaco REQUIRED COMPONENTS Compiler Runtime)
endif()

# Kernels that are compiled with the project, and a C program that launches one.
add_hsaco(kernels SOURCES scale.mlir CHIPS gfx90a gfx942 gfx1100 OPTIONS --bare-pointers)
add_executable(launch launch.c)
target_link_libraries(launch PRIVATE Hsaco::Runtime)

# An MLIR compiler of one's own.
add_executable(compiler compiler.cpp)
target_link_libraries(compiler PRIVATE Hsaco::Conversion)

# One with a dialect of its own.
add_executable(dialect dialect.cpp)
target_link_libraries(dialect PRIVATE Hsaco::Compiler)
