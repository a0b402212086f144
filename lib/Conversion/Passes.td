// The passes and their options. docs/compiling.md is generated from these.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

include "mlir/Pass/PassBase.td"

class HsacoPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let options = [
    ListOption<"chips", "chip", "std::string",
      "Chips or target ids, such as gfx942 or gfx90a:xnack-. Without it, "
      "each module's #rocdl.target decides">,
    Option<"features", "features", "std::string", "",
      "LLVM target features, such as +cumode,-xnack">,
    Option<"waveSize", "wave-size", "unsigned", "0",
      "Lanes in a wave, 32 or 64. 0 is the chip's default">,
    Option<"optLevel", "opt-level", "unsigned", "2",
      "Optimisation level, 0 to 3">,
    Option<"codeObjectVersion", "code-object-version", "unsigned", "0",
      "4, 5 or 6. 0 is 5, or 6 for a generic target">,
    Option<"testMode", "test-mode", "bool", "false",
      "Skip the device libs and the linker, and store the relocatable ELF "
      "file as hex text">,
    Option<"maxBlockSize", "max-block-size", "unsigned", "256",
      "Most threads in a block, for a kernel with no known_block_size and no "
      "launch in sight">,
    Option<"barePointers", "bare-pointers", "bool", "false",
      "Pass each memref argument of a kernel as one pointer">,
    Option<"indexBitwidth", "index-bitwidth", "unsigned", "64",
      "Bits of the index type in device code, 32 or 64">,
    Option<"fastMath", "fast-math", "bool", "false",
      "Allow inexact floating-point optimisations, and assume no NaN or "
      "infinity">,
    Option<"debugInfo", "debug-info", "bool", "false",
      "Add line tables with the MLIR file and line">,
    ListOption<"link", "link", "std::string",
      "Bitcode or LLVM IR files that define the functions a module declares">,
    Option<"deviceLibs", "device-libs", "std::string", "",
      "Folder with ocml.bc and ockl.bc, in place of the built-in ones">,
    Option<"linker", "linker", "std::string", "",
      "An lld executable, in place of the built-in one">,
    Option<"dumpDir", "dump-dir", "std::string", "",
      "Folder that keeps the .ll, .s, .o and .hsaco of each module">,
    Option<"cacheDir", "cache-dir", "std::string", "",
      "Folder that caches code objects. Without it, HSACO_CACHE_DIR">,
    Option<"avoidMiscompiles", "avoid-miscompiles", "bool", "true",
      "Work around the known faults of LLVM and MLIR">,
  ];
}

def GpuToHsaco : HsacoPass<"gpu-to-hsaco"> {
  let summary = "Compile each gpu.module to a gpu.binary of AMD code objects";
  let constructor = "::hsaco::createGpuToHsacoPass({})";
}

def GpuLowerToHsacoPipeline : HsacoPass<"gpu-lower-to-hsaco-pipeline"> {
  let summary = "Lower a whole program: kernels to AMD code objects, host code "
                "to the LLVM dialect";
  let constructor = "::hsaco::createPipelinePass({})";
}
