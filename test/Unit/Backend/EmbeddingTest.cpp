// The backend as a guest in a process that lives on.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Linker.h"
#include "Support.h"

#include "hsaco/Backend/CrashSignals.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/ErrorHandling.h"

#include <atomic>
#include <csignal>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;
using namespace hsaco::test;
using testing::Contains;
using testing::HasSubstr;

static constexpr StringLiteral emptyKernel =
    "define amdgpu_kernel void @k() { ret void }";
static constexpr StringLiteral unselectable = R"(
  define amdgpu_kernel void @k(ptr %p, <4 x float> %c) {
    %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float 1.0, <4 x float> %c, i32 0, i32 0, i32 0)
    store <4 x float> %d, ptr %p
    ret void
  })";

static BackendOptions unlinked() {
  BackendOptions options;
  options.testMode = true;
  return options;
}

static sighandler_t segvHandler() {
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  return action.sa_handler;
}

TEST(Embedding, PutsTheHostsFatalErrorHandlerBack) {
  EXPECT_EXIT(
      {
        install_fatal_error_handler(
            [](void *, const char *, bool) { _exit(7); });
        std::unique_ptr<Backend> backend =
            cantFail(Backend::create(unlinked()));
        if (!compile(*backend, unselectable, "gfx1030").succeeded())
          reportFatalUsageError("the host's own");
      },
      testing::ExitedWithCode(7), "");
}

TEST(Embedding, TakesCrashSignalsOnlyDuringACompileAndIfAllowed) {
  sighandler_t hosts = segvHandler(), during = nullptr;
  std::unique_ptr<Backend> backend = cantFail(Backend::create(unlinked()));
  BackendJob job;
  job.onStage = [&](StringRef) { during = segvHandler(); };
  EXPECT_TRUE(compile(*backend, emptyKernel, "gfx942", job).succeeded());
  EXPECT_NE(during, hosts);
  EXPECT_EQ(segvHandler(), hosts);

  setCatchesCrashSignals(false);
  scope_exit restore([] { setCatchesCrashSignals(true); });
  EXPECT_THAT(messages(compile(*backend, unselectable, "gfx1030", job)),
              Contains(HasSubstr("no instruction for 'llvm.amdgcn.mfma")));
  EXPECT_EQ(during, hosts);
  EXPECT_EQ(segvHandler(), hosts);
}

TEST(Embedding, AFailedLibrarySliceDoesNotFailTheNext) {
  LLVMContext context;
  SMDiagnostic problem;
  std::unique_ptr<Module> library = parseAssemblyString(R"(
    define float @__ocml_bad_f32(float %x) {
      %y = call float @__ocml_good_f32(float %x)
      ret float %y
    }
    define float @__ocml_good_f32(float %x) { ret float %x })",
                                                        problem, context);
  // A function that lacks a terminator cannot be read.
  Function *bad = library->getFunction("__ocml_bad_f32");
  bad->front().getTerminator()->eraseFromParent();
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(*library, stream);
  TemporaryFolder folder;
  folder.write("ocml.bc", bitcode);
  folder.write("ockl.bc", bitcode);

  BackendOptions options;
  options.deviceLibs = folder.path();
  options.output = OutputKind::LlvmIr;
  std::unique_ptr<Backend> backend = cantFail(Backend::create(options));
  auto calling = [&](const std::string &name) {
    return compile(*backend,
                   "declare float @" + name +
                       "(float)\n"
                       "define float @f(float %x) { %y = call float @" +
                       name + "(float %x) ret float %y }",
                   "gfx942");
  };
  EXPECT_THAT(messages(calling("__ocml_bad_f32")),
              Contains(HasSubstr("cannot take '__ocml_bad_f32'")));
  EXPECT_TRUE(calling("__ocml_good_f32").succeeded());
}

class BuiltInLinker : public testing::Test {
protected:
  void SetUp() override {
    if (!cantFail(findLinker("")).empty())
      GTEST_SKIP() << "lld is not built in";
  }
  static bool links(const std::string &object) {
    return !errorToBool(linkObjects(object, "").takeError());
  }
  std::string object = compile(emptyKernel, "gfx942", unlinked()).bytes;
};

TEST_F(BuiltInLinker, RunsAgainAfterItGaveUp) {
  std::string damaged = object;
  damaged[offsetof(ELF::Elf64_Ehdr, e_shoff) + 3] = 0x7f;
  EXPECT_FALSE(links(damaged));
  EXPECT_TRUE(links(object));
}

TEST_F(BuiltInLinker, DoesNotWaitForForkedChildren) {
  std::atomic<bool> isDone = false;
  std::atomic<unsigned> linked = 0;
  std::thread linking([&] {
    while (!isDone)
      linked += links(object);
  });
  // The children outlive the links, with whatever descriptors they inherited.
  constexpr unsigned lifetimeSeconds = 20;
  std::vector<pid_t> children;
  while (children.size() < 20) {
    for (unsigned before = linked; linked == before;)
      usleep(300);
    if (children.emplace_back(fork()) == 0) {
      sleep(lifetimeSeconds);
      _exit(0);
    }
  }
  isDone = true;
  linking.join();
  for (pid_t child : children) {
    kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status)) << "a link waited until a child had ended";
  }
}
