hsaco_generate_passes(HsacoCompilerIncGen CompilerPasses.h.inc Compiler)

hsaco_add_library(HsacoCompiler
  BackendPool.cpp
  Binaries.cpp
  CacheKey.cpp
  CheckObject.cpp
  Compiler.cpp
  Driver.cpp
  Input.cpp
  LlvmSources.cpp
  Passes.cpp
  Translate.cpp
  LINK HsacoLowering HsacoBackend)
add_dependencies(HsacoCompiler HsacoCompilerIncGen)
target_include_directories(HsacoCompiler PRIVATE
  .. "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/../Conversion")

# Projects link the whole compiler by this name too.
add_library(HsacoConversion INTERFACE)
target_link_libraries(HsacoConversion INTERFACE HsacoCompiler)
