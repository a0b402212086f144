hsaco_add_library(HsacoEmulatorIsa
  Decode/CodeCache.cpp
  Decode/Decoding.cpp
  Decode/Disassembler.cpp
  Decode/InstructionClass.cpp
  Decode/OperationTable.cpp
  Exec/Host.cpp
  Exec/SpinDetector.cpp
  Exec/Wave.cpp
  Exec/WaveStart.cpp
  Exec/Workgroup.cpp
  Memory/AccessDescription.cpp
  Memory/Addressing.cpp
  Memory/AtomicOps.cpp
  Memory/LaneTransfers.cpp
  Memory/MemoryOps.cpp
  Memory/ScalarMemoryOps.cpp
  Memory/TransposedLoadOps.cpp
  Memory/WaveTransfers.cpp
  Observers/AccessCost.cpp
  Observers/BoundsChecker.cpp
  Observers/GlobalShadow.cpp
  Observers/LdsShadow.cpp
  Observers/ObserverSet.cpp
  Observers/Polling.cpp
  Observers/Profiler.cpp
  Observers/RaceChecker.cpp
  Observers/UseTracker.cpp
  Observers/WaitChecker.cpp
  Ops/CompareOps.cpp
  Ops/ControlOps.cpp
  Ops/ConvertOps.cpp
  Ops/CrossLaneOps.cpp
  Ops/DivisionOps.cpp
  Ops/DotOps.cpp
  Ops/FloatOps.cpp
  Ops/HardwareRegisterOps.cpp
  Ops/IntegerOps.cpp
  Ops/MatrixLayout.cpp
  Ops/MatrixOps.cpp
  Ops/MatrixProduct.cpp
  Ops/ScalarOps.cpp
  Ops/SmallFloatOps.cpp
  Ops/VectorHandlers.cpp
  Ops/VectorOperation.cpp
  LINK HsacoTarget)
target_include_directories(HsacoEmulatorIsa PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")

# Each operation must round exactly where it says, and its lane loop should
# vectorise where the host allows.
target_compile_options(HsacoEmulatorIsa PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math -ftree-vectorize
  $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
