// The passes that compile. Both take the options of Options.def.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

include "hsaco/Transforms/PassBase.td"

def GpuToHsaco : HsacoPass<"gpu-to-hsaco", "::mlir::ModuleOp"> {
  let summary = "Compile each gpu.module to a gpu.binary of AMD code objects";
  let description = [{
    Outlines each `gpu.launch` first, and leaves other host code as it is.
  }];
  let constructor = "::hsaco::createGpuToHsacoPass({})";
}

def EmbedKernelsPass : HsacoPass<"hsaco-embed-kernels", "::mlir::ModuleOp"> {
  let summary = "gpu-to-hsaco for a program whose host code is lowered next";
  let description = [{
    The host embeds one object of a `gpu.binary`, so the objects for several
    chips become one offload bundle.
  }];
  let options = [
    Option<"defersFailure", "defer-failure", "bool", "false",
      "Leave it to hsaco-convert-host-to-llvm to fail, so that one run also "
      "shows the errors of the host code">,
  ];
  let constructor = "::hsaco::createEmbedKernelsPass()";
}
