hsaco_add_library(HsacoArray Array.cpp Npy.cpp)
hsaco_add_library(HsacoKernelRunner Binding.cpp KernelRunner.cpp
  LINK HsacoArray HsacoBackend HsacoRuntime)
