#!/bin/sh
# Builds an MLIR program into an executable that needs no compiler when it runs.
# usage: ahead-of-time.sh PROGRAM.mlir CHIPS EXECUTABLE
# hsaco-opt and the tools of LLVM and MLIR 22 must be on the PATH.
set -eu
program=$1 chips=$2 executable=$3
hsaco_lib=$(dirname "$(command -v hsaco-opt)")/../lib
llvm_lib=$(llvm-config --libdir)

hsaco-opt "$program" --gpu-lower-to-hsaco-pipeline="chip=$chips" -o "$executable.mlir"
mlir-translate "$executable.mlir" --mlir-to-llvmir -o "$executable.ll"

# MLIR's `main` returns nothing, where C's must return the exit status.
sed -i 's/@main(/@mlir_main(/' "$executable.ll"
echo 'void mlir_main(void); int main(void) { mlir_main(); }' |
  clang -O2 -Wno-override-module "$executable.ll" -x c - -o "$executable" \
    -L"$hsaco_lib" -Wl,-rpath,"$hsaco_lib" -lhsaco_runtime \
    -L"$llvm_lib" -Wl,-rpath,"$llvm_lib" -lmlir_c_runner_utils -lm
