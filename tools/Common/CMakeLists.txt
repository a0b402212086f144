hsaco_add_library(HsacoToolCommon CommandLine.cpp)
target_compile_definitions(HsacoToolCommon PRIVATE HSACO_VERSION="${PROJECT_VERSION}")
target_include_directories(HsacoToolCommon INTERFACE ..)
