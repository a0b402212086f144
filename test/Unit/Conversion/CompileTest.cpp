// Tests of compiling modules to bytes in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Conversion/Compile.h"
#include "hsaco/CodeObject/Signature.h"
#include "hsaco/Conversion/Passes.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Object/ObjectFile.h"

#include <gmock/gmock.h>
#include <thread>

using namespace hsaco;
using namespace mlir;
using testing::ElementsAre;

namespace {

class CompileTest : public testing::Test {
protected:
  CompileTest() {
    DialectRegistry registry;
    registerHsacoDialects(registry);
    context.appendDialectRegistry(registry);
    loadHsacoDialects(context);
    options.chips = {"gfx942", "gfx1100"};
    options.testMode = true;
  }

  OwningOpRef<ModuleOp> parse(StringRef text) {
    return parseSourceString<ModuleOp>(text, &context);
  }

  MLIRContext context;
  CompileOptions options;
};

constexpr StringLiteral twoKernels = R"(
  gpu.module @first {
    gpu.func @kernel(%a: memref<?x4xvector<2xf16>, strided<[?, 2], offset: 3>>, %b: i1, %c: !llvm.ptr) kernel {
      gpu.return
    }
  }
  gpu.module @second { gpu.func @kernel() kernel { gpu.return } })";

std::string print(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

TEST_F(CompileTest, ThreadsShareAContextAndLeaveTheProgramAlone) {
  OwningOpRef<ModuleOp> program = parse(twoKernels);
  std::string before = print(*program);
  auto compileAll = [&] {
    std::vector<std::string> objects;
    for (const CompiledModule &module :
         compileGpuModules(*program, options)
             .value_or(std::vector<CompiledModule>()))
      for (const CompiledObject &object : module.objects)
        objects.push_back(module.name + " " + object.target.id().str() + " " +
                          object.bytes);
    return objects;
  };

  std::vector<std::vector<std::string>> results(4);
  std::vector<std::thread> threads;
  for (std::vector<std::string> &result : results)
    threads.emplace_back([&] { result = compileAll(); });
  for (std::thread &thread : threads)
    thread.join();

  using testing::StartsWith;
  EXPECT_THAT(results[0], ElementsAre(StartsWith("first gfx942 \177ELF"),
                                      StartsWith("first gfx1100 \177ELF"),
                                      StartsWith("second gfx942 \177ELF"),
                                      StartsWith("second gfx1100 \177ELF")));
  EXPECT_TRUE(llvm::all_equal(results));
  EXPECT_EQ(print(*program), before);
}

TEST_F(CompileTest, ErrorsReachTheCallersHandler) {
  std::vector<std::string> errors;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &error) { errors.push_back(error.str()); });
  OwningOpRef<ModuleOp> program = parse(R"(
    gpu.module @m { gpu.func @k() kernel { %0 = memref.alloc() : memref<f32> gpu.return } })");
  EXPECT_TRUE(failed(compileGpuModules(*program, options)));
  EXPECT_THAT(errors, ElementsAre(testing::HasSubstr("needs a heap")));
}

TEST_F(CompileTest, SignaturesDescribeTheMlirArguments) {
  auto modules = compileGpuModules(*parse(twoKernels), options);
  ASSERT_TRUE(succeeded(modules));
  auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(
      {modules->front().objects.front().bytes, ""}));
  std::vector<KernelSignature> kernels;
  for (llvm::object::SectionRef section : file->sections())
    if (llvm::cantFail(section.getName()) == signatureSection)
      kernels = llvm::cantFail(
          decodeSignatures(llvm::cantFail(section.getContents())));
  ASSERT_EQ(kernels.size(), 1u);
  ASSERT_EQ(kernels[0].arguments.size(), 3u);

  using Kind = ArgumentSignature::Kind;
  const ArgumentSignature &memref = kernels[0].arguments[0];
  EXPECT_EQ(memref.kind, Kind::MemRef);
  EXPECT_EQ(memref.elementType, "f16");
  EXPECT_EQ(memref.vectorLength, 2u);
  EXPECT_THAT(memref.shape, ElementsAre(ArgumentSignature::dynamic, 4));
  EXPECT_THAT(memref.strides, ElementsAre(ArgumentSignature::dynamic, 2));
  EXPECT_EQ(memref.offset, 3);
  EXPECT_EQ(kernels[0].arguments[1].kind, Kind::Value);
  EXPECT_EQ(kernels[0].arguments[1].elementType, "i1");
  EXPECT_EQ(kernels[0].arguments[2].kind, Kind::Pointer);
}

} // namespace
