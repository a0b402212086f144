// Signatures, bundle writing, the choice of an object, and metadata limits.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeObject/Metadata.h"
#include "hsaco/CodeObject/Image.h"
#include "hsaco/CodeObject/Signature.h"

#include "llvm/BinaryFormat/ELF.h"

#include <gmock/gmock.h>

using namespace llvm;
using namespace hsaco;
using testing::ElementsAre;
using testing::HasSubstr;

static TargetId target(StringRef text) {
  return cantFail(TargetId::parse(text));
}

/// Enough of a code object to be chosen.
static std::string headerFor(const TargetId &id) {
  ELF::Elf64_Ehdr header{{0x7f, 'E', 'L', 'F', ELF::ELFCLASS64,
                          ELF::ELFDATA2LSB, 1, ELF::ELFOSABI_AMDGPU_HSA,
                          ELF::ELFABIVERSION_AMDGPU_HSA_V6}};
  header.e_machine = ELF::EM_AMDGPU;
  header.e_flags = id.chip->elfMachine | unsigned(id.xnack) << 8 |
                   unsigned(id.sramEcc) << 10 | id.chip->isGeneric() << 24;
  return {reinterpret_cast<char *>(&header), sizeof(header)};
}

static std::string bundleOf(std::vector<StringRef> targets) {
  std::vector<std::string> headers(targets.size());
  std::vector<BundledObject> objects;
  for (auto [name, header] : zip(targets, headers))
    objects.push_back({target(name), header = headerFor(target(name))});
  return writeBundle(objects);
}

/// The targets of the chosen objects, or the error.
static std::string choose(StringRef device, StringRef image) {
  std::string chosen;
  Error error = forEachObjectFor(target(device), image, [&](StringRef bytes) {
    chosen += cantFail(CodeObject::readTarget(bytes)).str() + ";";
    return Error::success();
  });
  return error ? toString(std::move(error)) : chosen;
}

TEST(Image, PrefersExactChipsAndSetFeatures) {
  std::string image = bundleOf({"gfx9-4-generic", "gfx942", "gfx942:xnack+",
                                "gfx11-generic", "gfx1101"});
  EXPECT_EQ(choose("gfx942:sramecc+:xnack+", image), "gfx942:xnack+;");
  EXPECT_EQ(choose("gfx942:sramecc+:xnack-", image), "gfx942;");
  EXPECT_EQ(choose("gfx950:sramecc+:xnack-", image), "gfx9-4-generic;");
  EXPECT_EQ(choose("gfx1100", image), "gfx11-generic;");
  EXPECT_EQ(choose("gfx1101", image), "gfx1101;");
}

TEST(Image, ChoosesFromEachBundle) {
  std::string image = bundleOf({"gfx1100", "gfx90a"}) + std::string(100, '\0') +
                      bundleOf({"gfx90a"}) + bundleOf({"gfx11-generic"});
  EXPECT_EQ(choose("gfx1100", image), "gfx1100;gfx11-generic;");
}

TEST(Image, BelievesTheElfHeaderOverTheId) {
  std::string header = headerFor(target("gfx1030"));
  EXPECT_EQ(choose("gfx1030", writeBundle({{target("gfx942"), header}})),
            "gfx1030;");
}

TEST(Image, MismatchNamesBothSides) {
  EXPECT_EQ(
      choose("gfx90a:sramecc+:xnack-", bundleOf({"gfx90a:xnack+", "gfx1030"})),
      "no code for this device: the device is gfx90a:sramecc+:xnack-, and "
      "the code is built for gfx1030, gfx90a:xnack+");
}

TEST(Image, IsMeasuredByItsHeaders) {
  std::string bundle = bundleOf({"gfx942", "gfx1100"});
  std::string memory = bundle + "what follows in memory";
  EXPECT_EQ(cantFail(measureImage([&](uint64_t size) {
              return StringRef(memory).take_front(size);
            })),
            bundle.size());
}

TEST(Signature, SurvivesEncodingAndLinking) {
  constexpr int64_t dynamic = ArgumentSignature::dynamic;
  ArgumentSignature memref{ArgumentSignature::Kind::MemRef,
                           "memref<?x4xvector<2xf16>>",
                           "f16",
                           2,
                           {dynamic, 4},
                           {4, 1},
                           dynamic};
  std::vector<KernelSignature> kernels =
      cantFail(decodeSignatures(encodeSignatures({{"a\xff\n", {memref}}}) +
                                encodeSignatures({{"b", {}}})));
  ASSERT_EQ(kernels.size(), 2u);
  EXPECT_EQ(kernels[0].name, "a\xff\n");
  EXPECT_EQ(kernels[1].name, "b");
  const ArgumentSignature &read = kernels[0].arguments.at(0);
  EXPECT_EQ(std::tie(read.kind, read.type, read.elementType, read.vectorLength,
                     read.offset),
            std::tie(memref.kind, memref.type, memref.elementType,
                     memref.vectorLength, memref.offset));
  EXPECT_THAT(read.shape, ElementsAre(dynamic, 4));
  EXPECT_THAT(read.strides, ElementsAre(4, 1));
}

TEST(Signature, RefusesALaterVersion) {
  std::string section = encodeSignatures({});
  ++section[0];
  EXPECT_THAT(toString(decodeSignatures(section).takeError()),
              HasSubstr("format version 2"));
}

static std::string readNote(const std::string &payload) {
  CodeObject object{target("gfx942"), 5};
  return toString(readMetadataNote(payload, object));
}

TEST(Metadata, LimitsNesting) {
  auto nested = [](size_t arrays) {
    return "\x81\xa1k" + std::string(arrays, '\x91') + "\x01";
  };
  EXPECT_EQ(readNote(nested(maxMetadataDepth - 1)), "");
  EXPECT_THAT(readNote(nested(maxMetadataDepth)), HasSubstr("limit of 32"));
  EXPECT_THAT(readNote(nested(1000000)), HasSubstr("limit of 32"));
}

TEST(Metadata, DoesNotTrustALength) {
  std::string kernels = std::string("\x81\xae") + "amdhsa.kernels";
  EXPECT_THAT(readNote(kernels + "\xdd\xff\xff\xff\xff"),
              HasSubstr("cut short"));
  EXPECT_THAT(readNote(kernels + "\x07"),
              HasSubstr("expected an array for 'amdhsa.kernels'"));
}
