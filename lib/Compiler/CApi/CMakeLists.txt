# hsaco-compile has these too.
add_library(HsacoCompilerCApi OBJECT Call.cpp Compile.cpp)
target_link_libraries(HsacoCompilerCApi PRIVATE HsacoCompiler)

hsaco_add_shared_library(hsaco_compiler $<TARGET_OBJECTS:HsacoCompilerCApi>
  EXPORTS exports.map LINK HsacoCompiler)
if(HSACO_CAN_LINK_MLIR_STATICALLY)
  hsaco_tune_static_compiler(hsaco_compiler)
else()
  set_target_properties(hsaco_compiler PROPERTIES HSACO_STATIC_LLVM OFF)
endif()
if(HSACO_HAVE_ROCM)
  target_sources(hsaco_compiler PRIVATE ../../Runner/Verify/CApi.cpp)
  target_link_libraries(hsaco_compiler PRIVATE HsacoVerifier)
endif()
target_include_directories(hsaco_compiler PRIVATE ../..
  INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
# It may have threads, so it stays mapped after dlclose.
target_link_options(hsaco_compiler PRIVATE LINKER:-z,nodelete)
