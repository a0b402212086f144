// The passes that stay within MLIR's own dialects. docs/architecture.md has their
// order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

include "hsaco/Transforms/PassBase.td"

// On a whole program.

def InlineAsyncPass : HsacoPass<"hsaco-inline-async", "::mlir::ModuleOp"> {
  let summary = "Run each task of the async dialect where it is started";
  let description = [{
    That is one of the orders which the dialect allows. Asynchronous gpu
    operations still overlap.
  }];
}

def BufferizePass : HsacoPass<"hsaco-bufferize", "::mlir::ModuleOp"> {
  let summary = "Turn the tensors of host code into buffers, and free those";
  let options = [AvoidMiscompilesOption];
}

def MapLoopsPass : HsacoPass<"hsaco-map-loops", "::mlir::ModuleOp"> {
  let summary = "Make launches of linalg operations and of loops with a GPU mapping";
  let options = [AvoidMiscompilesOption];
}

def PlaceBuffersPass : HsacoPass<"hsaco-place-buffers", "::mlir::ModuleOp"> {
  let summary = "Make the host buffers that launches use reachable by the device";
  let options = [
    Option<"onlyConstants", "only-constants", "bool", "false",
      "Place only constant globals, unless the module has hsaco.place_buffers">,
  ];
}

def OutlineKernelsPass : HsacoPass<"hsaco-outline-kernels", "::mlir::ModuleOp"> {
  let summary = "Move the body of each gpu.launch into a gpu.module";
  let description = [{
    Runs upstream's outlining with constants sunk into the kernels, and warns of
    each mutable global that a kernel then no longer shares.
  }];
}

def SpecializeKernelsPass
    : HsacoPass<"hsaco-specialize-kernels", "::mlir::ModuleOp"> {
  let summary = "Fit each kernel to its launches, which must all be in the module";
  let description = [{
    Sizes and arguments that all launches agree on become constants, a memref
    becomes a pointer and the numbers that the kernel reads, and a module that
    provably needs only 32-bit indices gets the attribute `hsaco.narrow_index`.
  }];
}

def CheckKernelsPass : HsacoPass<"hsaco-check-kernels", "::mlir::ModuleOp"> {
  let summary = "Report what a chip cannot compile or launch";
  let options = [
    ChipOption, WaveSizeOption, IndexBitwidthOption, BarePointersOption,
    Option<"hasLibraries", "has-libraries", "bool", "false",
      "Linked bitcode may define the kernels that have no body">,
  ];
}

def AssignStreamsPass : HsacoPass<"hsaco-assign-streams", "::mlir::ModuleOp"> {
  let summary = "Put each gpu operation of the host on one stream";
}

// On a gpu.module.

def PrepareKernelsPass
    : HsacoPass<"hsaco-prepare-kernels", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Settle the arguments, attributions and unrolling of functions";
  let options = [BarePointersOption];
}

// On a gpu.module, or on the host code of a builtin.module.

def AvoidMiscompilesPass : HsacoPass<"hsaco-avoid-miscompiles"> {
  let summary = "Replace operations that upstream MLIR lowers wrongly";
  let options = [IndexBitwidthOption];
}

def ExpandOpsPass : HsacoPass<"hsaco-expand-ops"> {
  let summary = "Expand operations that upstream MLIR has no fit lowering for";
  let description = [{
    Complex numbers become real ones, math becomes calls of ocml or libm, and
    ids, shuffles, reductions, printing and assertions become ROCDL operations
    and calls of ockl.
  }];
  let options = [ChipOption, WaveSizeOption, IndexBitwidthOption,
                 AvoidMiscompilesOption];
}

def LowerStructurePass : HsacoPass<"hsaco-lower-structure"> {
  let summary = "Lower affine, scf, views and n-D vector operations";
  let description = [{
    What is left has a direct conversion to the LLVM and ROCDL dialects.
  }];
  let options = [ChipOption, AvoidMiscompilesOption];
}
