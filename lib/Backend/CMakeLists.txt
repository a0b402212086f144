hsaco_add_library(HsacoBackend
  Assembler.cpp
  Backend.cpp
  Bitcode.cpp
  BuildIdentity.cpp
  BuiltInDeviceLibs.cpp
  Cache.cpp
  Checks.cpp
  CodeGenerator.cpp
  Compilation.cpp
  DeviceLibLinker.cpp
  Files.cpp
  Linker.cpp
  LlvmInput.cpp
  LlvmOptions.cpp
  LongBlocks.cpp
  ManyBranches.cpp
  MaskedAccesses.cpp
  MergeNotes.cpp
  Passes.cpp
  Prepare.cpp
  ProcessHandlers.cpp
  Recovery.cpp
  Split.cpp
  TargetMachines.cpp
  UserLibrary.cpp
  Workarounds/Addresses.cpp
  Workarounds/BitCounts.cpp
  Workarounds/BitSources.cpp
  Workarounds/Buffers.cpp
  Workarounds/BytePermutes.cpp
  Workarounds/ConditionFlag.cpp
  Workarounds/ControlFlow.cpp
  Workarounds/Convergence.cpp
  Workarounds/CrossLane.cpp
  Workarounds/Distances.cpp
  Workarounds/Divisions.cpp
  Workarounds/DotProducts.cpp
  Workarounds/DynamicStack.cpp
  Workarounds/FoldedConstants.cpp
  Workarounds/FrameIndices.cpp
  Workarounds/HalfPrecision.cpp
  Workarounds/InstCombine.cpp
  Workarounds/Intrinsics.cpp
  Workarounds/LaneMasks.cpp
  Workarounds/LoopVectorizer.cpp
  Workarounds/MachineCode.cpp
  Workarounds/MemoryOrder.cpp
  Workarounds/Nans.cpp
  Workarounds/OperandFolding.cpp
  Workarounds/Rounding.cpp
  Workarounds/SelectionHooks.cpp
  Workarounds/SignedZeros.cpp
  Workarounds/SkippedPasses.cpp
  Workarounds/SourceModifiers.cpp
  Workarounds/ThreeInputLogic.cpp
  Workarounds/Uniformity.cpp
  Workarounds/VectorCasts.cpp
  Workarounds/WideSums.cpp
  Workarounds/Workarounds.cpp
  LINK HsacoCodeObject)

# The cache tells builds apart by this id.
target_link_options(HsacoBackend INTERFACE LINKER:--build-id)
# See ProcessHandlers.cpp.
target_link_options(HsacoBackend INTERFACE
  LINKER:--wrap=_ZN4llvm27install_fatal_error_handlerEPFvPvPKcbES0_
  LINKER:--wrap=_ZN4llvm26remove_fatal_error_handlerEv)

set_source_files_properties(Linker.cpp PROPERTIES
  COMPILE_DEFINITIONS HSACO_HAVE_LLD=${HSACO_HAVE_LLD})
if(HSACO_HAVE_LLD)
  target_sources(HsacoBackend PRIVATE InProcessLinker.cpp)
  target_include_directories(HsacoBackend SYSTEM PRIVATE ${LLD_INCLUDE_DIRS})
  target_link_libraries(HsacoBackend PRIVATE HsacoLLD)
  target_link_options(HsacoBackend INTERFACE
    LINKER:--wrap=_ZN4llvm2cl25ResetAllOptionOccurrencesEv)
else()
  message(STATUS "lld's static libraries not found: linking will run ld.lld")
endif()

# Writes NAME.inc, the bytes of a file (or of none) as a string literal.
function(embed name path)
  set(digits "")
  if(path)
    file(READ "${path}" digits HEX)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endif()
  string(REGEX REPLACE "(..)" "\\\\x\\1" escapes "${digits}")
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "\"@escapes@\"\n" @ONLY)
endfunction()

if(HSACO_HAVE_ROCM)
  embed(ocml "${ROCm_DEVICE_LIBS_DIR}/ocml.bc")
  embed(ockl "${ROCm_DEVICE_LIBS_DIR}/ockl.bc")
  embed(license "${ROCm_DEVICE_LIBS_LICENSE}")
endif()
set_source_files_properties(BuiltInDeviceLibs.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
