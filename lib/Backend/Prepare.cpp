// Attributes and linkage of device code.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Prepare.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;

static bool isKernel(const Function &function) {
  return function.getCallingConv() == CallingConv::AMDGPU_KERNEL;
}

static void relax(Instruction &instruction, hsaco::FloatModes modes) {
  FastMathFlags flags;
  flags.setFast(modes.unsafeMath);
  flags.setNoNaNs(modes.finiteOnly);
  flags.setNoInfs(modes.finiteOnly);
  instruction.copyFastMathFlags(flags | instruction.getFastMathFlags());
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (modes.unsafeSqrt && call && call->getIntrinsicID() == Intrinsic::sqrt &&
      call->getType()->getScalarType()->isFloatTy())
    call->setMetadata(LLVMContext::MD_fpmath,
                      MDBuilder(call->getContext()).createFPMath(2.5));
}

void hsaco::markAsDeviceCode(Module &module, bool fastMath, FloatModes modes) {
  modes.unsafeMath |= fastMath;
  modes.finiteOnly |= fastMath;
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    // The optimiser takes `convergent` away again where it is not needed.
    function.setConvergent();
    function.setDoesNotThrow();
    // LLVM assumes that a kernel which prints may launch others, and HIP 5.2
    // crashes on the hidden arguments for that.
    if (isKernel(function))
      for (StringRef unused :
           {"amdgpu-no-completion-action", "amdgpu-no-default-queue"})
        function.addFnAttr(unused);
    for (Instruction &instruction : instructions(function)) {
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && !call->getCalledFunction())
        call->setConvergent();
      if (isa<FPMathOperator>(instruction))
        relax(instruction, modes);
    }
  }
}

void hsaco::flushDenormals(Module &module) {
  for (Function &function : module)
    if (!function.isDeclaration())
      function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

static void hide(GlobalObject &object) {
  object.setComdat(nullptr);
  object.setLinkage(GlobalValue::InternalLinkage);
}

void hsaco::restrictLinkage(Module &module) {
  bool hasKernels = any_of(module, isKernel);
  for (GlobalObject &object : module.global_objects()) {
    if (object.isDeclaration() || object.hasAppendingLinkage())
      continue;
    auto *function = dyn_cast<Function>(&object);
    if (function && !isKernel(*function) && hasKernels) {
      hide(object);
      continue;
    }
    // A loader finds a kernel by its name, whatever the source says of it.
    if (function && isKernel(*function)) {
      object.setLinkage(GlobalValue::ExternalLinkage);
      object.setVisibility(GlobalValue::ProtectedVisibility);
    }
    if (!object.hasLocalLinkage() && object.hasDefaultVisibility())
      object.setVisibility(GlobalValue::ProtectedVisibility);
  }
}

void hsaco::hideLibraryCode(Module &module) {
  for (GlobalObject &object : module.global_objects()) {
    if (!object.isWeakForLinker() || object.isDeclaration() ||
        !object.getName().starts_with("__"))
      continue;
    // The linker keeps one copy of the libraries' state for all parts of a
    // module.
    auto *global = dyn_cast<GlobalVariable>(&object);
    if (!global || global->isConstant() ||
        global->getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS)
      hide(object);
  }
}

void hsaco::addSection(Module &module, StringRef name, StringRef contents) {
  // LLVM IR has no global that stays out of memory.
  std::string text;
  raw_string_ostream stream(text);
  stream << ".pushsection " << name << ",\"\",@progbits\n.ascii \"";
  stream.write_escaped(contents);
  stream << "\"\n.popsection";
  module.appendModuleInlineAsm(text);
}

bool hsaco::hasAssemblyBesideSections(const Module &module) {
  return any_of(split(module.getModuleInlineAsm(), '\n'), [](StringRef line) {
    return !line.empty() && !line.starts_with(".pushsection .hsaco.") &&
           !line.starts_with(".ascii ") && line != ".popsection";
  });
}
