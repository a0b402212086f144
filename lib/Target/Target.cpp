// Merges and checks the options that describe a target.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Target/Target.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace hsaco;

Error Target::addFeature(StringRef feature) {
  if (!feature.starts_with("+") && !feature.starts_with("-"))
    return makeError("feature '{0}' needs a sign: '+{0}' or '-{0}'", feature);
  bool on = feature.front() == '+';
  std::string name = feature.drop_front().lower();

  if (name == "wavefrontsize32" || name == "wavefrontsize64") {
    unsigned wanted = (name == "wavefrontsize32") == on ? 32 : 64;
    if (lanes && lanes != wanted)
      return makeError("feature '{0}' contradicts the wave size of {1}",
                       feature, lanes);
    lanes = wanted;
  } else if (name == "xnack" || name == "sramecc") {
    FeatureSetting &setting =
        name == "xnack" ? targetId.xnack : targetId.sramEcc;
    FeatureSetting wanted = on ? FeatureSetting::On : FeatureSetting::Off;
    if (setting == FeatureSetting::Unsupported)
      return on ? makeError("{0} does not have the feature '{1}'", chip().name,
                            name)
                : Error::success();
    if (setting != FeatureSetting::Any && setting != wanted)
      return makeError("feature '{0}' contradicts the target id '{1}'", feature,
                       targetId.str());
    setting = wanted;
  } else {
    extras.push_back(feature.front() + name);
  }
  return Error::success();
}

Expected<Target> Target::create(StringRef chipOrId,
                                const TargetOptions &options) {
  Expected<TargetId> id = TargetId::parse(chipOrId);
  if (!id)
    return id.takeError();
  const Chip &chip = *id->chip;
  if (!chip.isCompilable)
    return chip.major < 9 ? makeError("cannot compile for {0}; the oldest "
                                      "supported chip is 'gfx900'",
                                      chip.name)
                          : makeError("cannot compile for {0}, which LLVM has "
                                      "dropped; did you mean 'gfx942'?",
                                      chip.name);

  Target target(*id);
  target.lanes = options.waveSize;
  for (StringRef feature : split(options.features, ','))
    if (!feature.trim().empty())
      if (Error error = target.addFeature(feature.trim()))
        return error;

  if (!target.lanes)
    target.lanes = chip.defaultWaveSize();
  if (!chip.supportsWaveSize(target.lanes))
    return makeError("{0} has no wave size {1}; its waves have {2} lanes",
                     chip.name, target.lanes,
                     chip.supportsWaveSize(32) && chip.supportsWaveSize(64)
                         ? "32 or 64"
                         : utostr(chip.defaultWaveSize()));

  target.version = options.codeObjectVersion;
  if (!target.version)
    target.version = chip.isGeneric() ? 6 : 5;
  if (target.version < 4 || target.version > 6)
    return makeError("code object version {0} is not supported; use 4, 5 or 6",
                     target.version);
  if (chip.isGeneric() && target.version < 6)
    return makeError("{0} needs code object version 6, not {1}", chip.name,
                     target.version);
  return target;
}

std::string Target::featureString() const {
  std::vector<std::string> features = extras;
  for (auto [setting, name] : {std::pair(targetId.sramEcc, "sramecc"),
                               std::pair(targetId.xnack, "xnack")})
    if (setting == FeatureSetting::On || setting == FeatureSetting::Off)
      features.push_back((setting == FeatureSetting::On ? "+" : "-") +
                         std::string(name));
  features.push_back("+wavefrontsize" + utostr(lanes));
  return join(features, ",");
}
