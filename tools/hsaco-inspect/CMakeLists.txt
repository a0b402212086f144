hsaco_add_tool(hsaco-inspect hsaco-inspect.cpp
  STATIC_LLVM LINK HsacoCodeObject HsacoToolCommon)
