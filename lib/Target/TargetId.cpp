// Parsing, printing and matching of target ids.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Target/TargetId.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;
using namespace hsaco;

static constexpr StringLiteral isaPrefix = "amdgcn-amd-amdhsa--";

static FeatureSetting anyIf(bool supported) {
  return supported ? FeatureSetting::Any : FeatureSetting::Unsupported;
}

static FeatureSetting onIf(bool on) {
  return on ? FeatureSetting::On : FeatureSetting::Off;
}

static bool isSet(FeatureSetting setting) {
  return setting == FeatureSetting::On || setting == FeatureSetting::Off;
}

TargetId::TargetId(const Chip &chip)
    : chip(&chip), sramEcc(anyIf(chip.hasSramEcc)),
      xnack(anyIf(chip.hasXnack)) {}

Expected<TargetId> TargetId::parse(StringRef text) {
  StringRef rest = text.trim();
  rest.consume_front_insensitive(isaPrefix);
  SmallVector<StringRef> parts;
  rest.split(parts, ':');
  Expected<const Chip &> chip = Chip::fromName(parts.front());
  if (!chip)
    return chip.takeError();

  TargetId id(*chip);
  for (StringRef part : ArrayRef(parts).drop_front()) {
    bool on = part.ends_with("+");
    StringRef name = on || part.ends_with("-") ? part.drop_back() : "";
    FeatureSetting *setting = name.equals_insensitive("xnack")     ? &id.xnack
                              : name.equals_insensitive("sramecc") ? &id.sramEcc
                                                                   : nullptr;
    if (!setting)
      return makeError("bad setting '{0}' in target id '{1}'; the settings are "
                       "sramecc+, sramecc-, xnack+ and xnack-",
                       part, text);
    if (*setting == FeatureSetting::Unsupported)
      return makeError("target id '{0}' sets {1}, which {2} does not have",
                       text, name, chip->name);
    if (isSet(*setting))
      return makeError("target id '{0}' sets {1} twice", text, name);
    *setting = onIf(on);
  }
  return id;
}

Expected<TargetId> TargetId::fromElfFlags(uint32_t flags,
                                          unsigned codeObjectVersion) {
  unsigned machine = flags & ELF::EF_AMDGPU_MACH;
  const Chip *chip = Chip::fromElfMachine(machine);
  if (!chip)
    return makeError("unknown AMDGPU machine {0:x} in the ELF header", machine);
  TargetId id(*chip);
  if (codeObjectVersion > 3) {
    id.xnack = FeatureSetting((flags & ELF::EF_AMDGPU_FEATURE_XNACK_V4) >> 8);
    id.sramEcc =
        FeatureSetting((flags & ELF::EF_AMDGPU_FEATURE_SRAMECC_V4) >> 10);
    return id;
  }
  if (chip->hasXnack)
    id.xnack = onIf(flags & ELF::EF_AMDGPU_FEATURE_XNACK_V3);
  if (chip->hasSramEcc)
    id.sramEcc = onIf(flags & ELF::EF_AMDGPU_FEATURE_SRAMECC_V3);
  return id;
}

std::string TargetId::str() const {
  std::string text = chip->name.str();
  if (isSet(sramEcc))
    text += sramEcc == FeatureSetting::On ? ":sramecc+" : ":sramecc-";
  if (isSet(xnack))
    text += xnack == FeatureSetting::On ? ":xnack+" : ":xnack-";
  return text;
}

std::string TargetId::isaName() const { return isaPrefix.str() + str(); }

bool TargetId::runsOn(const TargetId &device) const {
  auto fits = [](FeatureSetting code, FeatureSetting device) {
    return !isSet(code) || code == device;
  };
  return (chip == device.chip || chip->name == device.chip->generic) &&
         fits(sramEcc, device.sramEcc) && fits(xnack, device.xnack);
}

unsigned TargetId::rank() const {
  return (chip->isGeneric() ? 0 : 4) + isSet(sramEcc) + isSet(xnack);
}
