hsaco_add_library(HsacoTarget Chip.cpp ChipTraits.cpp Target.cpp TargetId.cpp WaveLimit.cpp)
