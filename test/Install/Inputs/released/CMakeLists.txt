# What each release has installed, and so every later one must.
cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES C CXX)
find_package(Hsaco REQUIRED COMPONENTS Compiler Runtime)

foreach(name hsaco-compile hsaco-inspect hsaco-opt mlir-rocm-runner Plugin Runtime
             Target CodeObject Backend Conversion LLVM MLIR LLD)
  if(NOT TARGET Hsaco::${name})
    message(SEND_ERROR "The target Hsaco::${name} is gone.")
  endif()
endforeach()

foreach(header hsaco_runtime
    Backend/Backend Backend/Cache Backend/DeviceLibs Backend/Diagnostic Backend/Files
    CodeObject/Bundle CodeObject/CodeObject CodeObject/Image CodeObject/KernargLayout
    CodeObject/Kernel CodeObject/Problem CodeObject/Signature Conversion/Compile
    Conversion/Options Conversion/Passes Target/Chip Target/Error Target/Target
    Target/TargetId)
  if(NOT EXISTS "${CMAKE_PREFIX_PATH}/include/hsaco/${header}.h")
    message(SEND_ERROR "The header hsaco/${header}.h is gone.")
  endif()
endforeach()
