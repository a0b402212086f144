// Tests of the backend that need no device libs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include "hsaco/CodeObject/CodeObject.h"

using namespace hsaco;
using namespace hsaco::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

static BackendOptions testMode() {
  BackendOptions options;
  options.testMode = true;
  return options;
}

static constexpr llvm::StringLiteral storeOne = R"(
  define amdgpu_kernel void @one(ptr addrspace(1) %out) {
    store i32 1, ptr addrspace(1) %out
    ret void
  })";

TEST(Backend, CompilesForEveryChip) {
  std::unique_ptr<Backend> backend =
      llvm::cantFail(Backend::create(testMode()));
  for (const Chip &chip : Chip::all()) {
    if (!chip.isCompilable)
      continue;
    CodeObject object = llvm::cantFail(
        CodeObject::readMetadata(compile(*backend, storeOne, chip.name).bytes));
    EXPECT_EQ(object.target, TargetId(chip)) << chip.name.str();
    ASSERT_EQ(object.kernels.size(), 1u);
    EXPECT_EQ(object.kernels[0].waveSize, chip.defaultWaveSize());
  }
}

TEST(Backend, AgreesWithChipOnTheLdsLimit) {
  for (const char *name :
       {"gfx900", "gfx942", "gfx950", "gfx1100", "gfx1250"}) {
    uint32_t limit = llvm::cantFail(Chip::fromName(name)).maxLdsBytes();
    auto withLds = [&](uint32_t bytes) {
      return compile("@tile = internal addrspace(3) global [" +
                         std::to_string(bytes) + R"( x i8] poison
          define amdgpu_kernel void @k(i32 %i) {
            %p = getelementptr i8, ptr addrspace(3) @tile, i32 %i
            store volatile i8 0, ptr addrspace(3) %p
            ret void
          })",
                     name, testMode());
    };
    EXPECT_TRUE(withLds(limit).succeeded()) << name;
    EXPECT_THAT(messages(withLds(limit + 4)),
                ElementsAre(HasSubstr("(LDS), over the limit of " +
                                      std::to_string(limit))));
  }
}

TEST(Backend, NamesEveryIntrinsicThatTheChipLacksAndCarriesOn) {
  std::unique_ptr<Backend> backend =
      llvm::cantFail(Backend::create(testMode()));
  BackendResult result = compile(*backend, R"(
    define amdgpu_kernel void @matrix(ptr addrspace(1) %out, float %a) {
      %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
      store <4 x float> %d, ptr addrspace(1) %out
      ret void
    }
    define amdgpu_kernel void @convert(ptr addrspace(1) %out) {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %f = call float @llvm.amdgcn.cvt.f32.fp8(i32 %id, i32 0)
      store float %f, ptr addrspace(1) %out
      ret void
    })",
                                 "gfx1030");
  EXPECT_THAT(messages(result),
              UnorderedElementsAre(
                  testing::MatchesRegex("matrix: gfx1030.*mfma.f32.4x4x1f32.*"),
                  testing::MatchesRegex("convert: gfx1030.*cvt.f32.fp8.*")));
  EXPECT_TRUE(compile(*backend, storeOne, "gfx1030").succeeded());
}

TEST(Backend, ReportsAllUndefinedSymbols) {
  BackendResult result = compile(R"(
    @table = external addrspace(1) global i32
    declare void @helper(i32)
    declare float @__ocml_sin_f32(float)
    define amdgpu_kernel void @k() {
      %v = load i32, ptr addrspace(1) @table
      call void @helper(i32 %v)
      %s = call float @__ocml_sin_f32(float 1.0)
      ret void
    })",
                                 "gfx942", testMode());
  EXPECT_THAT(messages(result),
              UnorderedElementsAre(HasSubstr("k: undefined function 'helper'"),
                                   HasSubstr("k: undefined global 'table'")));
}

TEST(Backend, ReportsBadInlineAssembly) {
  BackendResult result = compile(R"(
    define amdgpu_kernel void @k() {
      call void asm sideeffect "v_frobnicate v0", ""()
      ret void
    })",
                                 "gfx942", testMode());
  EXPECT_THAT(messages(result),
              ElementsAre(testing::MatchesRegex(
                  "k: inline assembly: invalid instruction.*v_frobnicate.*")));
}

TEST(Backend, ChecksFeatures) {
  auto problem = [](const char *chip, const char *features) {
    return llvm::toString(
        checkFeatures(llvm::cantFail(Target::create(chip, {features}))));
  };
  EXPECT_EQ(problem("gfx1100", "+cumode,+dpp,-dot7-insts"), "");
  EXPECT_THAT(problem("gfx90a", "+sramec"),
              HasSubstr("did you mean '+sramecc'"));
  EXPECT_THAT(problem("gfx1100", "+mai-insts"),
              HasSubstr("gfx1100 does not have the feature 'mai-insts'"));
}

TEST(Backend, LinksUserFilesInAnyOrder) {
  TemporaryFolder folder;
  BackendOptions options = testMode();
  options.output = OutputKind::LlvmIr;
  options.linkFiles = {
      folder.write("a.ll", "define linkonce_odr i32 @inner() { ret i32 42 }"),
      folder.write(
          "b.ll",
          "declare i32 @inner()\n"
          "define i32 @outer() { %v = call i32 @inner()\n ret i32 %v }")};
  auto callAs = [&](const std::string &type) {
    return compile("declare " + type +
                       " @outer()\n"
                       "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
                       "  %v = call " +
                       type +
                       " @outer()\n"
                       "  store " +
                       type +
                       " %v, ptr addrspace(1) %out\n"
                       "  ret void }",
                   "gfx942", options);
  };
  EXPECT_THAT(callAs("i32").bytes, HasSubstr("store i32 42"));
  EXPECT_THAT(
      messages(callAs("float")),
      ElementsAre(
          "k: 'outer' is called as 'float ()' but defined as 'i32 ()'"));
  EXPECT_THAT(
      messages(compile("define i32 @outer() { ret i32 0 }", "gfx942", options)),
      ElementsAre(HasSubstr("defined both here and in")));
}

TEST(Backend, RefusesUnusableUserFiles) {
  TemporaryFolder folder;
  auto refusal = [](std::vector<std::string> files) {
    BackendOptions options = testMode();
    options.linkFiles = std::move(files);
    return llvm::toString(Backend::create(options).takeError());
  };
  std::string function = "define void @f() { ret void }";
  EXPECT_THAT(refusal({folder.path("absent.bc")}), HasSubstr("No such file"));
  EXPECT_THAT(refusal({folder.write("text.bc", "hello")}),
              HasSubstr("neither bitcode nor valid LLVM IR"));
  EXPECT_THAT(refusal({folder.write("cut.bc", "BC\xC0\xDE"
                                              "abcd")}),
              HasSubstr("damaged"));
  EXPECT_THAT(
      refusal({folder.write("host.ll", "target triple = \"x86_64-linux\"")}),
      HasSubstr("built for 'x86_64"));
  EXPECT_THAT(
      refusal({folder.write("a.ll", function), folder.write("b.ll", function)}),
      HasSubstr("'f' is also defined in"));
}

TEST(Backend, FingerprintFollowsOptionsAndLinkedCodeButNotPaths) {
  TemporaryFolder folder;
  auto fingerprint = [&](const char *file, const char *code,
                         unsigned optLevel) {
    BackendOptions options = testMode();
    options.linkFiles = {folder.write(file, code)};
    options.optLevel = optLevel;
    return llvm::cantFail(Backend::create(options))->fingerprint();
  };
  std::string base = fingerprint("a.ll", "@g = global i32 1", 2);
  EXPECT_EQ(fingerprint("b.ll", "@g = global i32 1", 2), base);
  EXPECT_NE(fingerprint("a.ll", "@g = global i32 2", 2), base);
  EXPECT_NE(fingerprint("a.ll", "@g = global i32 1", 3), base);
}

TEST(Files, GivesEveryTextItsOwnPlainName) {
  EXPECT_EQ(safeFileName("scale-rows_2"), "scale-rows_2");
  EXPECT_EQ(safeFileName("../a b%"), "%2E.%2Fa%20b%25");
  std::string stem(500, 'x');
  EXPECT_LT(safeFileName(stem).size(), 200u);
  EXPECT_NE(safeFileName(stem + "1"), safeFileName(stem + "2"));
}
