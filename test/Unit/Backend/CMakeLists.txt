set(sources BackendTest.cpp CacheTest.cpp EmbeddingTest.cpp)
if(HSACO_HAVE_ROCM)
  list(APPEND sources LinkTest.cpp)
  set_source_files_properties(LinkTest.cpp PROPERTIES
    COMPILE_DEFINITIONS "HSACO_DEVICE_LIBS_DIR=\"${ROCm_DEVICE_LIBS_DIR}\"")
endif()
hsaco_add_unit_tests(BackendTests ${sources} LINK HsacoBackend)
target_include_directories(BackendTests PRIVATE "${PROJECT_SOURCE_DIR}/lib/Backend")
