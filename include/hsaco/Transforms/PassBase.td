// What the declarations of the passes have in common.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

include "mlir/Pass/PassBase.td"

class HsacoPass<string flag, string operation = ""> : Pass<flag, operation> {
  let dependentDialects = ["::hsaco::HsacoDialect"];
}

def ChipOption : Option<"chip", "chip", "std::string", "",
  "The chip of a gpu.module">;
def WaveSizeOption : Option<"waveSize", "wave-size", "unsigned", "0",
  "Lanes in a wave. 0 is the chip's default">;
def IndexBitwidthOption : Option<"indexBitwidth", "index-bitwidth", "unsigned",
  "64", "Bits of the index type in a gpu.module">;
def BarePointersOption : Option<"barePointers", "bare-pointers", "bool",
  "false", "Pass each memref argument of a kernel as one pointer">;
def AvoidMiscompilesOption : Option<"avoidMiscompiles", "avoid-miscompiles",
  "bool", "true", "Work around the known faults of MLIR">;
