// Tests of chips, target ids and targets.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Target/Target.h"

#include "llvm/TargetParser/TargetParser.h"
#include "gmock/gmock.h"

using namespace hsaco;
using testing::HasSubstr;

static TargetId id(llvm::StringRef text) {
  return llvm::cantFail(TargetId::parse(text));
}

static std::string refusal(llvm::StringRef chip,
                           const TargetOptions &options = {}) {
  return llvm::toString(Target::create(chip, options).takeError());
}

TEST(Chip, CoversEveryChipOfLlvm) {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::AMDGPU::fillValidArchListAMDGCN(names);
  ASSERT_GT(names.size(), 50u);
  for (llvm::StringRef name : names) {
    if (!name.starts_with("gfx"))
      continue;
    llvm::Expected<const Chip &> chip = Chip::fromName(name);
    ASSERT_TRUE(bool(chip)) << name.str();
    EXPECT_EQ(Chip::fromElfMachine(chip->elfMachine), &*chip);
  }
}

TEST(Chip, SuggestsAName) {
  EXPECT_THAT(refusal("gfx943"), HasSubstr("did you mean 'gfx942'"));
  EXPECT_THAT(refusal("gfx11generic"), HasSubstr("'gfx11-generic'"));
  EXPECT_THAT(refusal("1100"), HasSubstr("'gfx1100'"));
  EXPECT_THAT(refusal("MI300X"), HasSubstr("its chip is 'gfx942'"));
  EXPECT_THAT(refusal("Radeon RX 7900 XTX"), HasSubstr("'gfx1100'"));
  EXPECT_THAT(refusal("MI250X"), HasSubstr("'gfx90a'"));
  EXPECT_THAT(refusal("gfx940"), HasSubstr("dropped"));
  EXPECT_THAT(refusal("gfx803"),
              HasSubstr("oldest supported chip is 'gfx900'"));
}

TEST(TargetId, HasOneSpelling) {
  EXPECT_EQ(id("GFX90A:XNACK-:sramecc+").str(), "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(id("amdgcn-amd-amdhsa--gfx9-4-generic").str(), "gfx9-4-generic");
  EXPECT_THAT(refusal("gfx90a:xnack"), HasSubstr("bad setting 'xnack'"));
  EXPECT_THAT(refusal("gfx90a:xnack+:xnack-"), HasSubstr("twice"));
  EXPECT_THAT(refusal("gfx1100:xnack+"), HasSubstr("gfx1100 does not have"));
}

TEST(TargetId, ReadsElfFlags) {
  auto read = [](uint32_t flags, unsigned version) {
    return llvm::cantFail(TargetId::fromElfFlags(flags, version)).str();
  };
  EXPECT_EQ(read(0x53f, 5), "gfx90a");
  EXPECT_EQ(read(0xe3f, 4), "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(read(0x12f, 3), "gfx906:sramecc-:xnack+");
  EXPECT_EQ(read(0x540, 5), "gfx940");
}

TEST(TargetId, FitsDevices) {
  TargetId device = id("gfx942:sramecc+:xnack-");
  for (const char *code : {"gfx942", "gfx942:xnack-", "gfx9-4-generic"})
    EXPECT_TRUE(id(code).runsOn(device)) << code;
  for (const char *code : {"gfx950", "gfx942:xnack+", "gfx9-generic"})
    EXPECT_FALSE(id(code).runsOn(device)) << code;
  EXPECT_GT(id("gfx942:xnack-").rank(), id("gfx942").rank());
  EXPECT_GT(id("gfx942").rank(), id("gfx9-4-generic:sramecc+:xnack-").rank());
}

TEST(Target, FoldsFeaturesIntoOneValue) {
  Target target = llvm::cantFail(
      Target::create("gfx1010", {"+wavefrontsize64, +cumode,-xnack"}));
  EXPECT_EQ(target.waveSize(), 64u);
  EXPECT_EQ(target.id().str(), "gfx1010:xnack-");
  EXPECT_EQ(target.featureString(), "+cumode,-xnack,+wavefrontsize64");
  EXPECT_EQ(target.codeObjectVersion(), 5u);
  EXPECT_EQ(llvm::cantFail(Target::create("gfx11-generic")).codeObjectVersion(),
            6u);
}

TEST(Target, RefusesContradictions) {
  EXPECT_THAT(refusal("gfx942", {"+wavefrontsize32"}),
              HasSubstr("no wave size 32"));
  EXPECT_THAT(refusal("gfx1250", {"", 64}), HasSubstr("no wave size 64"));
  EXPECT_THAT(refusal("gfx1100", {"+wavefrontsize32", 64}),
              HasSubstr("contradicts"));
  EXPECT_THAT(refusal("gfx90a:xnack+", {"-xnack"}), HasSubstr("contradicts"));
  EXPECT_THAT(refusal("gfx90a", {"cumode"}), HasSubstr("needs a sign"));
  EXPECT_THAT(refusal("gfx90a", {"", 0, 3}), HasSubstr("version 3"));
  EXPECT_THAT(refusal("gfx9-generic", {"", 0, 5}), HasSubstr("version 6"));
}
