set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Generated)
add_public_tablegen_target(HsacoPassesIncGen)

hsaco_add_library(HsacoConversion
  AssignStreams.cpp
  Binaries.cpp
  CheckLaunches.cpp
  CheckModule.cpp
  Dialects.cpp
  Driver.cpp
  Emitter.cpp
  ExpandCrossLane.cpp
  ExpandIds.cpp
  ExpandMath.cpp
  ExpandMemory.cpp
  ExpandPrinting.cpp
  ExpandVector.cpp
  IndexRange.cpp
  Kernels.cpp
  LowerDevice.cpp
  LowerHost.cpp
  Messages.cpp
  Outline.cpp
  Passes.cpp
  Progress.cpp
  Specialize.cpp
  Stages.cpp
  Targets.cpp
  Translate.cpp
  Workarounds/ControlFlow.cpp
  Workarounds/Folders.cpp
  Workarounds/HostCode.cpp
  Workarounds/LaneMoves.cpp
  Workarounds/Shapes.cpp
  Workarounds/VectorAccesses.cpp
  Workarounds/VectorMasks.cpp
  LINK HsacoBackend HsacoCodeObject HsacoMLIR)
add_dependencies(HsacoConversion HsacoPassesIncGen)
target_include_directories(HsacoConversion PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
