// Compiles GPU modules to bytes in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conversion/Lowering.h"
#include "Driver.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"

using namespace mlir;

namespace hsaco {

void Compiler::Impl::registerDialects(DialectRegistry &registry) const {
  registerLoweringDialects(registry);
  OpPassManager passes(gpu::GPUModuleOp::getOperationName());
  for (const CompilerHooks::Hook *hook :
       {&hooks.beforeLowering, &hooks.afterLowering})
    if (*hook)
      (*hook)(passes);
  passes.getDependentDialects(registry);
}

Compiler::Compiler(CompilerHooks hooks) : impl(std::make_unique<Impl>()) {
  impl->hooks = std::move(hooks);
}

Compiler::~Compiler() = default;

void Compiler::loadDialects(MLIRContext &context) const {
  DialectRegistry registry;
  impl->registerDialects(registry);
  context.appendDialectRegistry(registry);
  for (StringRef name : registry.getDialectNames())
    context.getOrLoadDialect(name);
}

FailureOr<std::vector<CompiledModule>>
Compiler::compile(ModuleOp program, const CompileOptions &options,
                  OutputKind output, TimingScope *timing) const {
  loadDialects(*program.getContext());
  StageObservers observers;
  if (timing)
    observers.timer = [timing](StringRef stage) {
      return [scope = timing->nest(stage)]() mutable { scope.stop(); };
    };
  FailureOr<std::vector<ModuleResult>> results =
      compileProgram(*impl, program, options, output, observers);
  if (failed(results))
    return failure();
  std::vector<CompiledModule> modules;
  for (ModuleResult &result : *results) {
    modules.push_back({result.source.op.getName().str(), {}});
    for (ObjectResult &object : result.objects)
      modules.back().objects.push_back(std::move(object.compiled));
  }
  return modules;
}

FailureOr<std::vector<CompiledModule>>
compileGpuModules(ModuleOp program, const CompileOptions &options,
                  OutputKind output, TimingScope *timing) {
  return Compiler().compile(program, options, output, timing);
}

void loadHsacoDialects(MLIRContext &context) {
  Compiler().loadDialects(context);
}

LogicalResult outlineKernels(ModuleOp program) {
  PassManager pm(program.getContext());
  pm.addPass(createOutlineKernelsPass());
  return pm.run(program);
}

} // namespace hsaco
