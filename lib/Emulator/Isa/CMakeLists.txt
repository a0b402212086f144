hsaco_add_library(HsacoEmulatorIsa
  Addressing.cpp
  AtomicOps.cpp
  CodeCache.cpp
  CompareOps.cpp
  ControlOps.cpp
  ConvertOps.cpp
  CrossLaneOps.cpp
  Decoding.cpp
  Disassembler.cpp
  DotOps.cpp
  FloatOps.cpp
  HardwareRegisterOps.cpp
  IntegerOps.cpp
  LaneTransfers.cpp
  MatrixLayout.cpp
  MatrixOps.cpp
  MemoryOps.cpp
  OperationTable.cpp
  RaceChecker.cpp
  ScalarMemoryOps.cpp
  ScalarOps.cpp
  SmallFloatOps.cpp
  SpinDetector.cpp
  VectorHandlers.cpp
  VectorOperation.cpp
  WaitChecker.cpp
  Wave.cpp
  WaveStart.cpp
  WaveTransfers.cpp
  Workgroup.cpp
  LINK HsacoTarget)

# Each operation must round exactly where it says, and its lane loop should
# vectorise where the host allows.
target_compile_options(HsacoEmulatorIsa PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math -ftree-vectorize
  $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
