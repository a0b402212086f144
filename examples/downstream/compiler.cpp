// Uses mlir-hsaco from an MLIR compiler: compiler scale.mlir
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Conversion/Compile.h"
#include "hsaco/Conversion/Passes.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

#include <future>

static std::string compileInMemory(mlir::ModuleOp program, const char *chip) {
  hsaco::CompileOptions options;
  options.chips = {chip};
  auto modules = hsaco::compileGpuModules(program, options);
  return failed(modules) ? "" : modules->front().objects.front().bytes;
}

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  hsaco::registerHsacoDialects(registry);
  mlir::MLIRContext context(registry);
  hsaco::loadHsacoDialects(context);
  auto program = mlir::parseSourceFile<mlir::ModuleOp>(
      argc == 2 ? argv[1] : "-", &context);
  if (!program)
    return 1;

  // To bytes, from as many threads as you like.
  std::vector<std::future<std::string>> objects;
  for (const char *chip : {"gfx90a", "gfx942", "gfx1100", "gfx1201"})
    objects.push_back(
        std::async(std::launch::async, compileInMemory, *program, chip));
  for (std::future<std::string> &object : objects)
    llvm::outs() << "compiled " << object.get().size() << " bytes\n";

  // Or as a pass of your own pipeline.
  hsaco::CompileOptions options;
  options.chips = {"gfx942"};
  mlir::PassManager passes(&context);
  passes.addPass(hsaco::createGpuToHsacoPass(options));
  if (failed(passes.run(*program)))
    return 1;
  llvm::outs() << "made a " << program->getBody()->front().getName() << "\n";
  return 0;
}
