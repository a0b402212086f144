add_library(HsacoPlugin MODULE Plugin.cpp)
target_link_libraries(HsacoPlugin PRIVATE HsacoConversion)
set_target_properties(HsacoPlugin PROPERTIES PREFIX "")
target_compile_definitions(HsacoPlugin PRIVATE HSACO_VERSION="${PROJECT_VERSION}")
