hsaco_add_shared_library(HsacoEmulator
  AgentApi.cpp CopyApi.cpp ExecutableApi.cpp MemoryApi.cpp QueueApi.cpp SignalApi.cpp SystemApi.cpp
  DeadlockWatch.cpp Device.cpp Launch.cpp LoadedObject.cpp Memory.cpp MemoryFaults.cpp Metadata.cpp
  Monitor.cpp Options.cpp Queue.cpp Report.cpp Scheduler.cpp Signals.cpp SourceLines.cpp Threads.cpp
  Worker.cpp
  EXPORTS Exports.map
  LINK HsacoEmulatorIsa HsacoTarget)
hsaco_use_hsa_headers(HsacoEmulator)

# ROCr's names, in a folder of their own so that they never shadow it. The library
# installs a signal handler and runs threads, so dlclose must leave it loaded.
set_target_properties(HsacoEmulator PROPERTIES
  OUTPUT_NAME hsa-runtime64
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsaco-emulator")
target_link_options(HsacoEmulator PRIVATE LINKER:-z,nodelete)
if(HSACO_SANITIZE)
  # HSA passes AMD's attributes in enums that do not list them.
  target_compile_options(HsacoEmulator PRIVATE -fno-sanitize=enum)
endif()
