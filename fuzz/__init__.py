"""Random kernels, checked against an oracle that shares no code with MLIR or LLVM."""
