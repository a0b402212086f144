hsaco_add_library(HsacoReference
  Accessor.cpp AffineOps.cpp AmdgpuOps.cpp Buffer.cpp ComplexOps.cpp ControlOps.cpp Decoder.cpp
  Execution.cpp FloatOps.cpp Floats.cpp GpuOps.cpp IntegerOps.cpp Interpreter.cpp MatrixOps.cpp
  MemRefOps.cpp Reduction.cpp Transfer.cpp VectorOps.cpp Workgroup.cpp
  LINK HsacoMLIR)
# Each of the kernel's operations must round on its own.
target_compile_options(HsacoReference PRIVATE -ffp-contract=off)
