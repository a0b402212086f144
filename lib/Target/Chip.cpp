// The table of chips, and look-up by name.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Target/Chip.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/TargetParser/TargetParser.h"

#include <vector>

using namespace llvm;
using namespace hsaco;

namespace {
struct ChipRow {
  StringLiteral name;
  unsigned elfMachine;
  StringLiteral generic = "";
};

struct Product {
  StringLiteral name, chip;
};
} // namespace

// LLVM's TargetParser knows versions and features, but its mapping to ELF
// machines and generics is private to the backend.
static constexpr ChipRow chipRows[] = {
    {"gfx600", ELF::EF_AMDGPU_MACH_AMDGCN_GFX600},
    {"gfx601", ELF::EF_AMDGPU_MACH_AMDGCN_GFX601},
    {"gfx602", ELF::EF_AMDGPU_MACH_AMDGCN_GFX602},
    {"gfx700", ELF::EF_AMDGPU_MACH_AMDGCN_GFX700},
    {"gfx701", ELF::EF_AMDGPU_MACH_AMDGCN_GFX701},
    {"gfx702", ELF::EF_AMDGPU_MACH_AMDGCN_GFX702},
    {"gfx703", ELF::EF_AMDGPU_MACH_AMDGCN_GFX703},
    {"gfx704", ELF::EF_AMDGPU_MACH_AMDGCN_GFX704},
    {"gfx705", ELF::EF_AMDGPU_MACH_AMDGCN_GFX705},
    {"gfx801", ELF::EF_AMDGPU_MACH_AMDGCN_GFX801},
    {"gfx802", ELF::EF_AMDGPU_MACH_AMDGCN_GFX802},
    {"gfx803", ELF::EF_AMDGPU_MACH_AMDGCN_GFX803},
    {"gfx805", ELF::EF_AMDGPU_MACH_AMDGCN_GFX805},
    {"gfx810", ELF::EF_AMDGPU_MACH_AMDGCN_GFX810},
    {"gfx900", ELF::EF_AMDGPU_MACH_AMDGCN_GFX900, "gfx9-generic"},
    {"gfx902", ELF::EF_AMDGPU_MACH_AMDGCN_GFX902, "gfx9-generic"},
    {"gfx904", ELF::EF_AMDGPU_MACH_AMDGCN_GFX904, "gfx9-generic"},
    {"gfx906", ELF::EF_AMDGPU_MACH_AMDGCN_GFX906, "gfx9-generic"},
    {"gfx908", ELF::EF_AMDGPU_MACH_AMDGCN_GFX908},
    {"gfx909", ELF::EF_AMDGPU_MACH_AMDGCN_GFX909, "gfx9-generic"},
    {"gfx90a", ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A},
    {"gfx90c", ELF::EF_AMDGPU_MACH_AMDGCN_GFX90C, "gfx9-generic"},
    {"gfx942", ELF::EF_AMDGPU_MACH_AMDGCN_GFX942, "gfx9-4-generic"},
    {"gfx950", ELF::EF_AMDGPU_MACH_AMDGCN_GFX950, "gfx9-4-generic"},
    {"gfx1010", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1010, "gfx10-1-generic"},
    {"gfx1011", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1011, "gfx10-1-generic"},
    {"gfx1012", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1012, "gfx10-1-generic"},
    {"gfx1013", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1013, "gfx10-1-generic"},
    {"gfx1030", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1030, "gfx10-3-generic"},
    {"gfx1031", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1031, "gfx10-3-generic"},
    {"gfx1032", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1032, "gfx10-3-generic"},
    {"gfx1033", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1033, "gfx10-3-generic"},
    {"gfx1034", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1034, "gfx10-3-generic"},
    {"gfx1035", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1035, "gfx10-3-generic"},
    {"gfx1036", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1036, "gfx10-3-generic"},
    {"gfx1100", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1100, "gfx11-generic"},
    {"gfx1101", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1101, "gfx11-generic"},
    {"gfx1102", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1102, "gfx11-generic"},
    {"gfx1103", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1103, "gfx11-generic"},
    {"gfx1150", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1150, "gfx11-generic"},
    {"gfx1151", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1151, "gfx11-generic"},
    {"gfx1152", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1152, "gfx11-generic"},
    {"gfx1153", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1153, "gfx11-generic"},
    {"gfx1200", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1200, "gfx12-generic"},
    {"gfx1201", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1201, "gfx12-generic"},
    {"gfx1250", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1250},
    {"gfx1251", ELF::EF_AMDGPU_MACH_AMDGCN_GFX1251},
    {"gfx9-generic", ELF::EF_AMDGPU_MACH_AMDGCN_GFX9_GENERIC},
    {"gfx9-4-generic", ELF::EF_AMDGPU_MACH_AMDGCN_GFX9_4_GENERIC},
    {"gfx10-1-generic", ELF::EF_AMDGPU_MACH_AMDGCN_GFX10_1_GENERIC},
    {"gfx10-3-generic", ELF::EF_AMDGPU_MACH_AMDGCN_GFX10_3_GENERIC},
    {"gfx11-generic", ELF::EF_AMDGPU_MACH_AMDGCN_GFX11_GENERIC},
    {"gfx12-generic", ELF::EF_AMDGPU_MACH_AMDGCN_GFX12_GENERIC},
};

/// Product names, in lower case without spaces. The first that is part of the
/// user's text wins, so a longer number comes before its prefix.
static constexpr Product products[] = {
    {"mi355", "gfx950"},     {"mi350", "gfx950"},      {"mi325", "gfx942"},
    {"mi308", "gfx942"},     {"mi300", "gfx942"},      {"mi250", "gfx90a"},
    {"mi210", "gfx90a"},     {"mi200", "gfx90a"},      {"mi100", "gfx908"},
    {"mi60", "gfx906"},      {"mi50", "gfx906"},       {"mi25", "gfx900"},
    {"radeonvii", "gfx906"}, {"vega20", "gfx906"},     {"vega", "gfx900"},
    {"rx9070", "gfx1201"},   {"r9700", "gfx1201"},     {"rx9060", "gfx1200"},
    {"rx7900", "gfx1100"},   {"w7900", "gfx1100"},     {"w7800", "gfx1100"},
    {"rx7800", "gfx1101"},   {"rx7700", "gfx1101"},    {"rx7600", "gfx1102"},
    {"rx69", "gfx1030"},     {"rx6800", "gfx1030"},    {"w6800", "gfx1030"},
    {"rx67", "gfx1031"},     {"rx66", "gfx1032"},      {"rx5700", "gfx1010"},
    {"navi10", "gfx1010"},   {"navi21", "gfx1030"},    {"navi31", "gfx1100"},
    {"navi32", "gfx1101"},   {"navi33", "gfx1102"},    {"navi44", "gfx1200"},
    {"navi48", "gfx1201"},   {"strixhalo", "gfx1151"}, {"cdna2", "gfx90a"},
    {"cdna3", "gfx942"},     {"cdna4", "gfx950"},      {"rdna2", "gfx1030"},
    {"rdna3", "gfx1100"},    {"rdna4", "gfx1201"},
};

static std::vector<Chip> describeChips() {
  std::vector<Chip> chips;
  for (const ChipRow &row : chipRows) {
    AMDGPU::IsaVersion version = AMDGPU::getIsaVersion(row.name);
    unsigned attributes =
        AMDGPU::getArchAttrAMDGCN(AMDGPU::parseArchAMDGCN(row.name));
    chips.push_back({row.name, row.elfMachine, version.Major, version.Minor,
                     version.Stepping, row.generic,
                     (attributes & AMDGPU::FEATURE_XNACK) != 0,
                     (attributes & AMDGPU::FEATURE_SRAMECC) != 0,
                     version.Major >= 9});
    // The backend records both for these chips, though TargetParser lists
    // neither.
    if (Chip &chip = chips.back(); chip.isGfx125x())
      chip.hasXnack = chip.hasSramEcc = true;
  }
  // ROCm 6 still ships code for these two, which LLVM has dropped.
  chips.push_back({"gfx940", 0x40, 9, 4, 0, "", true, true, false});
  chips.push_back({"gfx941", 0x4b, 9, 4, 1, "", true, true, false});
  return chips;
}

ArrayRef<Chip> Chip::all() {
  // Never destroyed: users' global destructors may still unload modules.
  static const auto *chips = new std::vector<Chip>(describeChips());
  return *chips;
}

uint32_t Chip::maxLdsBytes() const {
  if (isGfx125x())
    return 320 * 1024;
  if (major == 9 && minor == 5)
    return 160 * 1024;
  return major >= 7 ? 64 * 1024 : 32 * 1024;
}

uint32_t Chip::maxPrivateBytes(unsigned waveSize) const {
  // The range of the WAVESIZE field of COMPUTE_TMPRING_SIZE, times its unit.
  uint32_t waveBytes = major >= 12   ? 256 * ((1u << 18) - 1)
                       : major == 11 ? 256 * ((1u << 15) - 1)
                                     : 1024 * ((1u << 13) - 1);
  return waveBytes / waveSize;
}

const Chip *Chip::fromElfMachine(unsigned machine) {
  const Chip *found = find_if(
      all(), [&](const Chip &chip) { return chip.elfMachine == machine; });
  return found == all().end() ? nullptr : found;
}

static StringRef nearestChipName(StringRef name) {
  auto distance = [&](const Chip &chip) {
    // Among equally near names, one of the same family is the better guess.
    size_t shared = std::mismatch(name.begin(), name.end(), chip.name.begin(),
                                  chip.name.end())
                        .first -
                    name.begin();
    return std::tuple(!chip.isCompilable, chip.name.edit_distance(name),
                      chip.name.size() - shared);
  };
  return min_element(Chip::all(),
                     [&](const Chip &a, const Chip &b) {
                       return distance(a) < distance(b);
                     })
      ->name;
}

Expected<const Chip &> Chip::fromName(StringRef name) {
  for (const Chip &chip : all())
    if (chip.name.equals_insensitive(name))
      return chip;

  std::string plain = name.take_front(64).lower();
  erase_if(plain, [](char c) { return !isAlnum(c); });
  for (const Product &product : products)
    if (StringRef(plain).contains(product.name))
      return makeError(
          "unknown chip '{0}': that is a product name; its chip is '{1}'", name,
          product.chip);
  if (!plain.empty() && isDigit(plain.front()))
    plain.insert(0, "gfx");
  return makeError("unknown chip '{0}'; did you mean '{1}'?", name,
                   nearestChipName(plain));
}
