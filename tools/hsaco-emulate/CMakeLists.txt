hsaco_add_tool(hsaco-emulate hsaco-emulate.cpp STATIC_LLVM LINK HsacoRuntime HsacoToolCommon)
add_dependencies(hsaco-emulate HsacoEmulator)
