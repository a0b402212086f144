hsaco_add_library(HsacoTarget Chip.cpp Target.cpp TargetId.cpp)
