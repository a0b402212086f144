// Host code generation and symbol look-up, on ORC.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HostJit.h"
#include "MlirHelpers.h"

#include "hsaco/Backend/HostOptimizer.h"
#include "hsaco/Runtime/Mgpu.h"
#include "hsaco/Target/Error.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"

#include <dlfcn.h>

using namespace llvm;
using namespace hsaco;

HostJit::HostJit(const HostOptions &options) : options(options) {}
HostJit::~HostJit() = default;

Expected<std::unique_ptr<HostJit>> HostJit::create(const HostOptions &options) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  Expected<orc::JITTargetMachineBuilder> host =
      orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return host.takeError();
  // x86's own conversion to bf16 flushes denormals.
  if (options.avoidMiscompiles)
    host->addFeatures({"-avx512bf16", "-avxneconvert"});
  host->setCodeGenOptLevel(*CodeGenOpt::getLevel(options.optLevel.value_or(1)));

  std::unique_ptr<HostJit> result(new HostJit(options));
  if (Error error = host->createTargetMachine().moveInto(result->machine))
    return error;
  if (Error error = orc::LLJITBuilder()
                        .setJITTargetMachineBuilder(*host)
                        .create()
                        .moveInto(result->jit))
    return error;
  result->jit->getExecutionSession().setErrorReporter(
      [&errors = result->sessionErrors](Error error) {
        errors += toString(std::move(error)) + "; ";
      });
  if (Error error = result->addLibraries())
    return error;
  return result;
}

Error HostJit::addLibraries() {
  StringMap<void *> symbols;
  for (const std::string &path : options.sharedLibraries) {
    // Without a slash, the dynamic loader would not look in the current folder.
    bool isHere = !StringRef(path).contains('/') && sys::fs::exists(path);
    void *library = nullptr;
    if (Error error =
            openLibrary(isHere ? "./" + path : path).moveInto(library))
      return error;
    // MLIR's convention for libraries that hand their symbols over themselves.
    if (void *init = dlsym(library, "__mlir_execution_engine_init"))
      reinterpret_cast<void (*)(StringMap<void *> &)>(init)(symbols);
    if (void *destroy = dlsym(library, "__mlir_execution_engine_destroy"))
      libraryDestructors.push_back(reinterpret_cast<void (*)()>(destroy));
  }
  // Those libraries may call the helpers without linking them.
  if (!options.sharedLibraries.empty())
    if (Error error = openMlirHelpers())
      return error;
  jit->getProcessSymbolsJITDylib()->addGenerator(
      std::make_unique<MlirHelpers>());
  for (auto [name, address] : mgpuFunctions())
    symbols[name] = address;
  for (auto [name, address] : options.symbols)
    symbols[name] = address;

  orc::SymbolMap definitions;
  for (const auto &[name, address] : symbols)
    definitions[jit->mangleAndIntern(name)] = {
        orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
  return jit->getProcessSymbolsJITDylib()->define(
      orc::absoluteSymbols(std::move(definitions)));
}

bool HostJit::provides(StringRef symbol) {
  return any_of(
      std::array{jit->getProcessSymbolsJITDylib(), jit->getPlatformJITDylib()},
      [&](const orc::JITDylibSP &library) {
        return !errorToBool(jit->lookup(*library, symbol).takeError());
      });
}

Expected<void *> HostJit::load(std::unique_ptr<Module> module,
                               std::unique_ptr<LLVMContext> context) {
  module->setDataLayout(jit->getDataLayout());
  module->setTargetTriple(jit->getTargetTriple());
  module->getFunction(options.entryPoint)
      ->setLinkage(GlobalValue::ExternalLinkage);
  module->getFunction(options.entryPoint)
      ->setVisibility(GlobalValue::DefaultVisibility);
  optimizeHostCode(*module, *machine, options.optLevel,
                   options.avoidMiscompiles);
  if (Error error = jit->addIRModule({std::move(module), std::move(context)}))
    return error;

  Expected<orc::ExecutorAddr> entry = jit->lookup(options.entryPoint);
  if (!entry)
    return makeError("cannot link the host code: {0}{1}", sessionErrors,
                     StringRef(toString(entry.takeError())).take_front(200));
  if (options.onCompiled)
    options.onCompiled();
  if (Error error = jit->initialize(jit->getMainJITDylib()))
    return error;
  return entry->toPtr<void *>();
}

Error HostJit::unload() {
  Error error = jit->deinitialize(jit->getMainJITDylib());
  for (void (*destroy)() : libraryDestructors)
    destroy();
  return error;
}
