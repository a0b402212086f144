hsaco_add_unit_tests(EmulatorIsaTests
  ArithmeticTest.cpp
  CrossLaneTest.cpp
  MemoryTest.cpp
  TestKernel.cpp
  WorkgroupTest.cpp
  LINK HsacoEmulatorIsa)
# The long tables of cases compile several times faster this way.
target_compile_options(EmulatorIsaTests PRIVATE -O0)

# For the lit tests in test/Emulator/Isa.
hsaco_add_tool(list-unsupported ListUnsupported.cpp LINK HsacoEmulatorIsa)
target_include_directories(list-unsupported PRIVATE "${PROJECT_SOURCE_DIR}/lib/Emulator/Isa")
