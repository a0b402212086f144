hsaco_generate_passes(HsacoConversionIncGen ConversionPasses.h.inc Conversion)

# The name HsacoConversion is that of the whole compiler, in lib/Compiler.
hsaco_add_library(HsacoLowering
  Atomics.cpp
  CoreToLLVM.cpp
  DeviceToLLVM.cpp
  Dialects.cpp
  GenericAtomic.cpp
  GpuModuleToROCDL.cpp
  HostToLLVM.cpp
  StridedTransfers.cpp
  SubgroupMatrix.cpp
  Targets.cpp
  LINK HsacoTransforms)
add_dependencies(HsacoLowering HsacoConversionIncGen)
target_include_directories(HsacoLowering PRIVATE .. "${CMAKE_CURRENT_BINARY_DIR}")
