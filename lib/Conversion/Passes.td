// The passes that convert to the LLVM and ROCDL dialects.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

include "hsaco/Transforms/PassBase.td"

def ConvertGpuModuleToROCDLPass
    : HsacoPass<"convert-gpu-module-to-rocdl", "::mlir::ModuleOp"> {
  let summary = "Check each gpu.module, and lower it for one chip to the LLVM and "
                "ROCDL dialects";
  let description = [{
    This is what gpu-to-hsaco does ahead of LLVM. It takes the same options, and
    gpu-to-hsaco takes its output.
  }];
  let constructor = "::hsaco::createConvertGpuModuleToROCDLPass({})";
}

def ConvertDeviceToLLVMPass
    : HsacoPass<"hsaco-convert-device-to-llvm", "::mlir::gpu::GPUModuleOp"> {
  let summary = "The last step of convert-gpu-module-to-rocdl";
  let options = [
    ChipOption, IndexBitwidthOption, AvoidMiscompilesOption, WaveSizeOption,
    Option<"atomics", "atomics", "std::string", [{"system"}],
      "The scope and order of memref's atomics">,
  ];
}

def ConvertHostToLLVMPass
    : HsacoPass<"hsaco-convert-host-to-llvm", "::mlir::ModuleOp"> {
  let summary = "The last step of the lowering of host code";
  let options = [BarePointersOption, AvoidMiscompilesOption];
}
