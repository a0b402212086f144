hsaco_add_unit_tests(CodeObjectTests CodeObjectTest.cpp LINK HsacoCodeObject)
target_include_directories(CodeObjectTests PRIVATE "${PROJECT_SOURCE_DIR}/lib")
