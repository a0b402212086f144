hsaco_add_unit_tests(RuntimeTests ArrayTest.cpp PrintfTest.cpp ReadableMemoryTest.cpp
  LINK HsacoArray HsacoRuntime)
target_include_directories(RuntimeTests PRIVATE "${PROJECT_SOURCE_DIR}/lib")

# Not named *Tests: test/Runtime/api.hip runs it, with the kernels that it needs.
hsaco_add_unit_tests(runtime-api-test ApiTest.cpp LINK hsaco_runtime)
if(HSACO_SANITIZE)
  target_compile_definitions(runtime-api-test PRIVATE HSACO_HAS_SANITIZER)
endif()
