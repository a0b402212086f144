# With -DHSACO_SANITIZE=address,fuzzer-no-link these are libFuzzer programs.
# Otherwise they get a seeded driver, and are the property tests of this folder.
if(HSACO_SANITIZE MATCHES "fuzzer")
  add_library(HsacoFuzzDriver INTERFACE)
  target_link_options(HsacoFuzzDriver INTERFACE -fsanitize=fuzzer)
else()
  add_library(HsacoFuzzDriver OBJECT SeededDriver.cpp)
endif()

function(hsaco_add_fuzzer name source library)
  hsaco_add_tool(${name} ${source} STATIC_LLVM LINK ${library} HsacoFuzzDriver)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

hsaco_add_fuzzer(fuzz-reader ReaderFuzzer.cpp HsacoCodeObject)
if(HSACO_HAVE_ROCM)
  hsaco_add_fuzzer(fuzz-printf PrintfFuzzer.cpp HsacoRuntime)
  hsaco_add_fuzzer(fuzz-npy NpyFuzzer.cpp HsacoArray)
endif()
