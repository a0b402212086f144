hsaco_add_unit_tests(TargetTests TargetTest.cpp LINK HsacoTarget)
