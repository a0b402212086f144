// RUN: hsaco-opt %s --split-input-file --verify-diagnostics \
// RUN:   --gpu-lower-to-hsaco-pipeline="chip=gfx942 test-mode=true" -o /dev/null

gpu.module @kernels {
  // expected-error @+1 {{the host cannot pass private memory}}
  gpu.func @kernel(%a: !llvm.ptr<5>) kernel { gpu.return }
}
func.func @device_op() -> index {
  // expected-error @+1 {{'gpu.thread_id' of type '() -> index' cannot be lowered for the host}}
  %i = gpu.thread_id x
  return %i : index
}
