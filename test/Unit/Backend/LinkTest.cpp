// Tests of the device libs, the linker and split modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include "hsaco/Backend/DeviceLibs.h"
#include "hsaco/CodeObject/CodeObject.h"

#include "llvm/IR/Constants.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

#include <thread>

using namespace hsaco;
using namespace hsaco::test;
using llvm::cantFail;
using llvm::StringRef;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

static std::vector<std::string> libraryFolders() {
  std::vector<std::string> folders{HSACO_DEVICE_LIBS_DIR};
  if (const char *newer = std::getenv("HSACO_TEST_DEVICE_LIBS");
      newer && *newer)
    folders.emplace_back(newer);
  return folders;
}

static std::string callOf(StringRef function, StringRef type) {
  return llvm::formatv(R"(
    declare {1} @{0}({1})
    define amdgpu_kernel void @k(ptr addrspace(1) %out, {1} %x) {{
      %y = call {1} @{0}({1} %x)
      store {1} %y, ptr addrspace(1) %out
      ret void
    })",
                       function, type);
}

static void expectSameConstants(const std::string &path, const Target &target,
                                bool fastMath) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> file =
      llvm::parseIRFile(path, problem, context);
  ASSERT_TRUE(file && !file->global_empty()) << path;
  for (const llvm::GlobalVariable &global : file->globals())
    EXPECT_EQ(
        controlConstant(global.getName(), target, fastMath),
        llvm::cast<llvm::ConstantInt>(global.getInitializer())->getZExtValue())
        << path << ": " << global.getName().str();
}

TEST(DeviceLibs, ConstantsEqualTheControlFiles) {
  for (const std::string &folder : libraryFolders()) {
    auto path = [&](const llvm::Twine &name) {
      return (folder + "/oclc_" + name + ".bc").str();
    };
    unsigned chipsWithFile = 0;
    for (const Chip &chip : Chip::all()) {
      std::string file = path("isa_version_" + chip.name.drop_front(3));
      if (chip.isCompilable && llvm::sys::fs::exists(file)) {
        expectSameConstants(file, cantFail(Target::create(chip.name)), false);
        ++chipsWithFile;
      }
    }
    EXPECT_GE(chipsWithFile, 19u);
    for (unsigned version : {4, 5, 6})
      if (std::string file = path("abi_version_" + llvm::Twine(version * 100));
          version == 5 || llvm::sys::fs::exists(file))
        expectSameConstants(
            file, cantFail(Target::create("gfx942", {"", 0, version})), false);
    for (bool on : {false, true}) {
      const char *suffix = on ? "_on" : "_off";
      Target target = cantFail(Target::create("gfx1030", {"", on ? 64u : 32u}));
      for (const char *name : {"wavefrontsize64", "finite_only", "unsafe_math"})
        expectSameConstants(path(llvm::Twine(name) + suffix), target, on);
    }
  }
}

TEST(DeviceLibs, LinkAtEveryLevelOnEveryFamily) {
  for (const std::string &folder : libraryFolders())
    for (unsigned level : {0, 2}) {
      BackendOptions options;
      options.optLevel = level;
      options.deviceLibs = folder;
      std::unique_ptr<Backend> backend = cantFail(Backend::create(options));
      for (const char *chip :
           {"gfx900", "gfx90a", "gfx1030", "gfx11-generic", "gfx1201"})
        for (const char *function :
             {"__ocml_tanh_f32", "__ockl_wfred_add_f32"}) {
          BackendResult result =
              compile(*backend, callOf(function, "float"), chip);
          ASSERT_THAT(messages(result), IsEmpty())
              << function << " on " << chip;
          EXPECT_EQ(
              llvm::toString(
                  cantFail(CodeObject::read(result.bytes)).checkLoadable()),
              "");
        }
    }
}

TEST(DeviceLibs, RefuseCallsThatCannotWork) {
  auto problems = [](const char *function, const char *type, const char *chip) {
    return messages(compile(callOf(function, type), chip, {}));
  };
  EXPECT_THAT(problems("__ocml_native_sin_f64", "double", "gfx942"),
              ElementsAre(HasSubstr("call '__ocml_sin_f64' instead")));
  EXPECT_THAT(problems("__ockl_rtcwait_u32", "i32", "gfx1100"),
              testing::Contains(HasSubstr("gfx1100 does not have")));
  EXPECT_THAT(problems("__ocml_sin_f32", "double", "gfx942"),
              ElementsAre(HasSubstr("defined as 'float (float)'")));
  EXPECT_THAT(problems("__ocml_sine_f32", "float", "gfx942"),
              ElementsAre(HasSubstr("do not define '__ocml_sine_f32'")));
}

TEST(DeviceLibs, RefuseUnreadableFiles) {
  TemporaryFolder folder;
  BackendOptions options;
  options.deviceLibs = folder.path();
  EXPECT_THAT(llvm::toString(Backend::create(options).takeError()),
              HasSubstr("ocml.bc': No such file"));
  folder.write("ocml.bc", builtInDeviceLibs()->ocml.take_front(4000));
  EXPECT_THAT(llvm::toString(Backend::create(options).takeError()),
              HasSubstr("damaged or too new"));
}

TEST(Linker, ExecutableGivesTheSameBytes) {
  BackendOptions external;
  external.linker = "ld.lld";
  std::string source = callOf("__ocml_exp_f32", "float");
  BackendResult result = compile(source, "gfx942", external);
  ASSERT_TRUE(result.succeeded());
  EXPECT_TRUE(result.bytes == compile(source, "gfx942", {}).bytes);
}

TEST(Linker, ReportsWhatTheExecutableSaid) {
  TemporaryFolder folder;
  BackendOptions options;
  options.linker = folder.write(
      "my linker", "#!/bin/sh\necho out of patience >&2\nexit 3\n");
  EXPECT_THAT(llvm::toString(Backend::create(options).takeError()),
              HasSubstr("not an executable"));
  ASSERT_FALSE(
      llvm::sys::fs::setPermissions(options.linker, llvm::sys::fs::owner_all));
  EXPECT_THAT(
      messages(compile(callOf("__ocml_exp_f32", "float"), "gfx942", options)),
      ElementsAre(HasSubstr("status 3: out of patience")));
}

static std::string manyKernels(unsigned count) {
  std::string source = R"(
    @counter = internal addrspace(1) global i32 7
    @visible = addrspace(1) global i32 9
    define internal i32 @next() noinline {
      %v = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
      ret i32 %v
    })";
  for (unsigned index = 0; index < count; ++index)
    source += llvm::formatv(R"(
      define amdgpu_kernel void @k{0}(ptr addrspace(1) %out) {{
        %v = call i32 @next()
        store i32 %v, ptr addrspace(1) %out
        ret void
      })",
                            index);
  return source;
}

TEST(Split, GivesOneObjectWithOneNoteAndOneCopyOfEachGlobal) {
  std::unique_ptr<Backend> backend = cantFail(Backend::create({}));
  std::string source = manyKernels(64);
  size_t parts = 0;
  BackendJob job;
  job.parallelFor = [&](size_t count, llvm::function_ref<void(size_t)> task) {
    parts = count;
    std::vector<std::thread> threads;
    while (count--)
      threads.emplace_back(task, count);
    for (std::thread &thread : threads)
      thread.join();
  };
  BackendResult result = compile(*backend, source, "gfx942", job);
  ASSERT_THAT(messages(result), IsEmpty());
  EXPECT_GT(parts, 1u);
  EXPECT_TRUE(result.bytes == compile(*backend, source, "gfx942").bytes);

  CodeObject object = cantFail(CodeObject::read(result.bytes));
  ASSERT_EQ(object.kernels.size(), 64u);
  EXPECT_EQ(object.kernels.back().name, "k63");
  EXPECT_EQ(StringRef(result.bytes).count("amdhsa.kernels"), 1u);
  std::vector<std::string> variables;
  auto elf =
      cantFail(llvm::object::ELF64LEObjectFile::create({result.bytes, ""}));
  for (llvm::object::ELFSymbolRef symbol : elf.symbols())
    if (symbol.getELFType() == llvm::ELF::STT_OBJECT && symbol.getSize() == 4)
      variables.push_back(cantFail(symbol.getName()).str());
  EXPECT_THAT(variables, testing::UnorderedElementsAre(
                             testing::EndsWith("counter"), "visible"));
}
