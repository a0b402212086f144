hsaco_add_tool(hsaco-inspect hsaco-inspect.cpp JsonListing.cpp TextListing.cpp
  STATIC_LLVM LINK HsacoCodeObject HsacoToolCommon)
