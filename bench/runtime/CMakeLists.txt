add_executable(hsaco-runtime-bench EXCLUDE_FROM_ALL RuntimeBench.cpp)
target_link_libraries(hsaco-runtime-bench PRIVATE hsaco_runtime)
