hsaco_add_library(HsacoToolCommon CommandLine.cpp CrashMessage.cpp)
target_compile_definitions(HsacoToolCommon PRIVATE HSACO_VERSION="${PROJECT_VERSION}")
target_include_directories(HsacoToolCommon INTERFACE ..)

hsaco_add_library(HsacoToolMlirInput MlirInput.cpp Progress.cpp Stopping.cpp
  LINK HsacoToolCommon HsacoConversion)
