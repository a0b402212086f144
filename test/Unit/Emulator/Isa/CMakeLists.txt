hsaco_add_unit_tests(EmulatorIsaTests
  ArithmeticTest.cpp
  CheckTest.cpp
  CrossLaneTest.cpp
  FloatRulesTest.cpp
  MatrixTest.cpp
  MemoryTest.cpp
  ProfileTest.cpp
  TestKernel.cpp
  WorkgroupTest.cpp
  LINK HsacoEmulatorIsa)
# The long tables of cases compile several times faster this way.
target_compile_options(EmulatorIsaTests PRIVATE -O0)

# For the lit tests in test/Emulator/Isa.
hsaco_add_tool(list-unsupported ListUnsupported.cpp LINK HsacoEmulatorIsa)
hsaco_add_tool(print-decoded PrintDecoded.cpp LINK HsacoEmulatorIsa)
foreach(tool list-unsupported print-decoded)
  target_include_directories(${tool} PRIVATE "${PROJECT_SOURCE_DIR}/lib/Emulator/Isa")
endforeach()
