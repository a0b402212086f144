hsaco_add_tool(hsaco-opt hsaco-opt.cpp LINK HsacoToolMlirInput)
