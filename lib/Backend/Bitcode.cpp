// Reading, writing and linking of bitcode.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bitcode.h"

#include "hsaco/Backend/Backend.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

std::string hsaco::writeBitcode(const Module &module) {
  // WriteBitcodeToFile would add a symbol table, which only linkers read.
  SmallString<0> bytes;
  BitcodeWriter writer(bytes);
  writer.writeModule(module);
  writer.writeStrtab();
  return bytes.str().str();
}

Expected<std::unique_ptr<Module>> hsaco::openBitcode(MemoryBufferRef bitcode,
                                                     LLVMContext &context) {
  return getLazyBitcodeModule(bitcode, context);
}

void hsaco::linkNeeded(Module &module, std::unique_ptr<Module> library) {
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded);
}

void hsaco::forgetOrigin(Module &library) {
  StripDebugInfo(library);
  for (StringRef name :
       {"llvm.module.flags", "llvm.ident", "opencl.ocl.version"})
    if (NamedMDNode *node = library.getNamedMetadata(name))
      library.eraseNamedMetadata(node);
  library.setTargetTriple(Triple(amdgpuTriple));
  library.setDataLayout(amdgpuDataLayout());
}
