hsaco_add_library(HsacoVerifier
  Allocations.cpp HostHooks.cpp LaunchSites.cpp Reproducer.cpp Verifier.cpp
  LINK HsacoBackend HsacoReference HsacoRuntime)
