hsaco_add_library(HsacoTransforms
  AssignStreams.cpp
  CheckLaunches.cpp
  CheckModule.cpp
  Diagnostics.cpp
  Dialect.cpp
  Emitter.cpp
  ExpandCrossLane.cpp
  ExpandIds.cpp
  ExpandMath.cpp
  ExpandMemory.cpp
  ExpandOps.cpp
  ExpandPrinting.cpp
  ExpandVector.cpp
  Frontend/BufferClasses.cpp
  Frontend/Bufferize.cpp
  Frontend/Distribute.cpp
  Frontend/InlineAsync.cpp
  Frontend/MapLoops.cpp
  Frontend/PlaceBuffers.cpp
  LowerStructure.cpp
  OutlineKernels.cpp
  PassSupport.cpp
  PrepareKernels.cpp
  SmallFloats.cpp
  SpecializeKernels.cpp
  SubgroupMatrices.cpp
  Workarounds/ControlFlow.cpp
  Workarounds/Folders.cpp
  Workarounds/HostCode.cpp
  Workarounds/LaneMoves.cpp
  Workarounds/Shapes.cpp
  Workarounds/VectorAccesses.cpp
  Workarounds/VectorMasks.cpp
  LINK HsacoAnalysis)
target_include_directories(HsacoTransforms PRIVATE ..)
add_dependencies(HsacoTransforms HsacoTransformsIncGen)
