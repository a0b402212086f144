// Faults in 16-bit registers and in the library's 16-bit sine.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Units.h"
#include "Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace hsaco;

/// With 16-bit registers, gfx11's default, half of a pair can be left
/// unwritten.
void workaround::avoidHalfRegisters(Function &function) {
  if (!function.getFnAttribute("target-cpu")
           .getValueAsString()
           .starts_with("gfx11"))
    return;
  // A later feature wins, so the user can still ask for them.
  StringRef features =
      function.getFnAttribute("target-features").getValueAsString();
  function.addFnAttr("target-features", ("-real-true16," + features).str());
}

/// Release 5.2's f16 sine has a test the wrong way round, and gives NaN for
/// every finite number. The f32 sine is right in all releases.
void workaround::replaceHalfSine(Module &library) {
  Function *half = library.getFunction("__ocml_sin_f16"),
           *single = library.getFunction("__ocml_sin_f32");
  if (!half || !single || half->isDeclaration())
    return;
  half->dropAllReferences();
  IRBuilder<> builder(BasicBlock::Create(library.getContext(), "", half));
  Value *sine = builder.CreateCall(
      single, builder.CreateFPExt(half->getArg(0), builder.getFloatTy()));
  builder.CreateRet(builder.CreateFPTrunc(sine, builder.getHalfTy()));
}
