add_executable(hsaco-runtime-bench EXCLUDE_FROM_ALL RuntimeBench.cpp)
target_include_directories(hsaco-runtime-bench PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(hsaco-runtime-bench PRIVATE hsaco_runtime)
