hsaco_add_shared_library(HsacoEmulator
  Options.cpp System.cpp Threads.cpp
  Api/AgentApi.cpp
  Api/CopyApi.cpp
  Api/ExecutableApi.cpp
  Api/Extension.cpp
  Api/MemoryApi.cpp
  Api/QueueApi.cpp
  Api/SignalApi.cpp
  Api/SystemApi.cpp
  Api/Unsupported.cpp
  Dispatch/DeadlockWatch.cpp
  Dispatch/Footprint.cpp
  Dispatch/Launch.cpp
  Dispatch/Queue.cpp
  Dispatch/Scheduler.cpp
  Dispatch/Shuffler.cpp
  Dispatch/Worker.cpp
  Loader/LoadedObject.cpp
  Loader/Metadata.cpp
  Memory/Memory.cpp
  Memory/MemoryFaults.cpp
  Memory/Signals.cpp
  Reports/Advice.cpp
  Reports/Monitor.cpp
  Reports/ProfileFormats.cpp
  Reports/ProfileReport.cpp
  Reports/Report.cpp
  Reports/SourceLines.cpp
  EXPORTS Api/Exports.map
  LINK HsacoEmulatorIsa HsacoTarget)
hsaco_use_hsa_headers(HsacoEmulator)
target_include_directories(HsacoEmulator PRIVATE .)

# ROCr's names, in a folder of their own so that they never shadow it. The library
# installs a signal handler and runs threads, so dlclose must leave it loaded.
set_target_properties(HsacoEmulator PROPERTIES
  OUTPUT_NAME hsa-runtime64
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsaco-emulator")
target_link_options(HsacoEmulator PRIVATE LINKER:-z,nodelete)
# It is preloaded, so the system's C++ library would shut out a program's newer one.
target_link_options(HsacoEmulator PRIVATE ${HSACO_STATIC_CXX_FLAGS})
if(HSACO_SANITIZE)
  # HSA passes AMD's attributes in enums that do not list them.
  target_compile_options(HsacoEmulator PRIVATE -fno-sanitize=enum)
endif()
