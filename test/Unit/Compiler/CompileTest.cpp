// Tests of compiling modules to bytes in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Conversion/Compile.h"
#include "hsaco/Backend/DeviceLibs.h"
#include "hsaco/Backend/Files.h"
#include "hsaco/CodeObject/Signature.h"
#include "hsaco/Compiler/Compiler.h"
#include "hsaco/Conversion/Passes.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>
#include <malloc.h>
#include <thread>

using namespace hsaco;
using namespace mlir;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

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

  /// The LLVM IR of the first module, or "error".
  std::string toLlvmIr(const Compiler &compiler, StringRef text) {
    auto modules = compiler.compile(*parse(text), options, OutputKind::LlvmIr);
    return failed(modules) ? "error" : modules->front().objects.front().bytes;
  }

  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("hsaco", folder));
  }
  void TearDown() override { (void)llvm::sys::fs::remove_directories(folder); }

  llvm::SmallString<128> folder;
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

struct VisitPass : PassWrapper<VisitPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(VisitPass)
  explicit VisitPass(std::function<void(Operation *)> visit)
      : visit(std::move(visit)) {}
  void runOnOperation() override { getOperation()->walk(visit); }
  std::function<void(Operation *)> visit;
};

CompilerHooks::Hook visiting(std::function<void(Operation *)> visit) {
  return [visit](OpPassManager &pm) {
    pm.addPass(std::make_unique<VisitPass>(visit));
  };
}

TEST_F(CompileTest, HooksRunBeforeTheChecksAndAfterLowering) {
  CompilerHooks hooks;
  hooks.beforeLowering = visiting([](Operation *op) {
    if (op->getName().getStringRef() == "memref.alloc")
      op->erase();
  });
  hooks.afterLowering = visiting([](Operation *op) {
    if (op->getName().getStringRef() == "llvm.func")
      op->setAttr("passthrough", Builder(op).getStrArrayAttr({"hooked"}));
  });
  constexpr StringLiteral withHeap = R"(
    gpu.module @m { gpu.func @k() kernel { %0 = memref.alloc() : memref<f32> gpu.return } })";
  EXPECT_THAT(toLlvmIr(Compiler(hooks), withHeap), HasSubstr("\"hooked\""));
}

TEST_F(CompileTest, TheCacheTellsHooksApart) {
  options.cacheDir = folder.str();
  auto compileWith = [&](StringRef mark, StringRef version) {
    CompilerHooks hooks;
    hooks.afterLowering = visiting([mark](Operation *op) {
      if (op->getName().getStringRef() == "llvm.func")
        op->setAttr("passthrough", Builder(op).getStrArrayAttr({mark}));
    });
    hooks.afterLoweringVersion = version;
    return toLlvmIr(Compiler(hooks), twoKernels);
  };
  EXPECT_THAT(toLlvmIr(Compiler(), twoKernels), Not(HasSubstr("mark")));
  EXPECT_THAT(compileWith("mark-a", ""), HasSubstr("mark-a"));
  EXPECT_THAT(compileWith("mark-b", ""), HasSubstr("mark-b"));
  EXPECT_THAT(compileWith("mark-c", "1"), HasSubstr("mark-c"));
  EXPECT_THAT(compileWith("mark-d", "1"), HasSubstr("mark-c"));
  EXPECT_THAT(compileWith("mark-d", "2"), HasSubstr("mark-d"));
}

TEST_F(CompileTest, ACompilerFollowsItsFilesAndForgetsErrors) {
  ScopedDiagnosticHandler quiet(&context, [](Diagnostic &) {});
  options.link = {(folder + "/library.ll").str()};
  auto define = [&](StringRef value) {
    llvm::cantFail(
        writeFile(options.link[0],
                  ("define i32 @answer() { ret i32 " + value + " }").str()));
  };
  constexpr StringLiteral caller = R"(gpu.module @m {
    func.func private @answer() -> i32
    gpu.func @k(%out: memref<i32>) kernel {
      %0 = func.call @answer() : () -> i32
      memref.store %0, %out[] : memref<i32>
      gpu.return
    } })";
  Compiler compiler;
  EXPECT_EQ(toLlvmIr(compiler, caller), "error");
  define("42");
  EXPECT_THAT(toLlvmIr(compiler, caller), HasSubstr("store i32 42"));
  define("broken");
  EXPECT_EQ(toLlvmIr(compiler, caller), "error");
  define("43");
  EXPECT_THAT(toLlvmIr(compiler, caller), HasSubstr("store i32 43"));
}

TEST_F(CompileTest, LlvmOptionsDoNotReachACompileOnAnotherThread) {
  OwningOpRef<ModuleOp> program = parse(R"(
    gpu.module @m { gpu.func @k(%a: memref<?xindex>, %n: index) kernel {
      affine.for %i = 0 to %n {
        %at = arith.muli %i, %n : index
        memref.store %i, %a[%at] : memref<?xindex>
      }
      gpu.return } })");
  Compiler compiler;
  options.chips = {"gfx942"};
  auto expectStores = [&](OptionList llvmOptions, size_t count) {
    CompileOptions own = options;
    own.llvmOptions = std::move(llvmOptions);
    for (int turn = 0; turn < 20; ++turn) {
      auto modules = compiler.compile(*program, own, OutputKind::LlvmIr);
      ASSERT_TRUE(succeeded(modules));
      EXPECT_EQ(
          StringRef(modules->front().objects.front().bytes).count("store i64"),
          count);
    }
  };
  std::thread other(expectStores,
                    OptionList{"-unroll-count=2", "-unroll-runtime"}, 3);
  expectStores({}, 1);
  other.join();
}

/// HSACO_TEST_COMPILES makes the run longer.
TEST_F(CompileTest, ThreadsShareACompilerWhoseMemoryStaysFlat) {
  Compiler compiler;
  options.chips = {"gfx942"};
  options.testMode = !builtInDeviceLibs();
  auto compileSome = [&](unsigned first, unsigned count) {
    // MLIR frees types and attributes only with their context.
    DialectRegistry registry;
    registerHsacoDialects(registry);
    MLIRContext own(registry, MLIRContext::Threading::DISABLED);
    for (unsigned i : llvm::seq(first, first + count)) {
      std::string text = "gpu.module @m { gpu.func @k" + std::to_string(i) +
                         R"((%m: memref<f32>) kernel {
        %x = memref.load %m[] : memref<f32>
        %y = math.sin %x : f32
        memref.store %y, %m[] : memref<f32>
        gpu.return } })";
      EXPECT_TRUE(succeeded(
          compiler.compile(*parseSourceString<ModuleOp>(text, &own), options)));
    }
  };
  constexpr unsigned perThread = 10;
  auto bytesAfterRound = [&](unsigned round) {
    std::thread other(compileSome, 2 * round * perThread, perThread);
    compileSome((2 * round + 1) * perThread, perThread);
    other.join();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  };
  const char *wanted = std::getenv("HSACO_TEST_COMPILES");
  unsigned rounds = (wanted ? std::atoi(wanted) : 100) / (2 * perThread);
  size_t warm = std::max(bytesAfterRound(0), bytesAfterRound(1)), last = warm;
  for (unsigned round : llvm::seq(2u, rounds))
    last = bytesAfterRound(round);
  RecordProperty("warm", std::to_string(warm));
  RecordProperty("last", std::to_string(last));
  EXPECT_LT(last, warm + (1 << 20));
}

} // namespace
