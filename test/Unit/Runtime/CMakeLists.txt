hsaco_add_unit_tests(RuntimeTests ArrayTest.cpp PrintfTest.cpp ReadableMemoryTest.cpp
  SelectionTest.cpp LINK HsacoArray HsacoRuntime)
target_include_directories(RuntimeTests PRIVATE "${PROJECT_SOURCE_DIR}/lib")

# Not named *Tests: test/Runtime/api.hip runs it, with the kernels that it needs.
hsaco_add_unit_tests(runtime-api-test ApiTest.cpp CallTest.cpp LifetimeTest.cpp
  OtherClientTest.cpp StreamTest.cpp LINK hsaco_runtime ${CMAKE_DL_LIBS})
hsaco_use_hsa_headers(runtime-api-test)
if(HSACO_SANITIZE)
  target_compile_definitions(runtime-api-test PRIVATE HSACO_HAS_SANITIZER)
endif()
