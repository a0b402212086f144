hsaco_add_library(HsacoRuntime
  Agent.cpp
  CopyLayout.cpp
  Device.cpp
  DeviceHeap.cpp
  DeviceOptions.cpp
  DeviceSelection.cpp
  DeviceState.cpp
  Hazards.cpp
  HostWorker.cpp
  Hostcall.cpp
  HsaLibrary.cpp
  Kernargs.cpp
  Marker.cpp
  Memory.cpp
  Mgpu.cpp
  MgpuProcess.cpp
  Module.cpp
  OwnLibraries.cpp
  Printf.cpp
  Queue.cpp
  ReadableMemory.cpp
  Scheduler.cpp
  SourceImages.cpp
  Staging.cpp
  Stream.cpp
  System.cpp
  Transfer.cpp
  TypedArguments.cpp
  Waiting.cpp
  LINK HsacoCodeObject ${CMAKE_DL_LIBS})
hsaco_use_hsa_headers(HsacoRuntime)

hsaco_add_shared_library(hsaco_runtime
  CApi/Devices.cpp CApi/HipStreams.cpp CApi/Kernels.cpp CApi/Streams.cpp
  EXPORTS exports.map LINK HsacoRuntime)
# The first pulls in the mgpu* functions. The second keeps the library mapped
# after dlclose, since it has a thread and HSA holds its callbacks.
target_link_options(hsaco_runtime PRIVATE
  LINKER:--undefined=mgpuLaunchKernel LINKER:-z,nodelete)
target_include_directories(hsaco_runtime INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
# It opens the emulator where there is no GPU.
add_dependencies(hsaco_runtime HsacoEmulator)
