// Decides from the options and #rocdl.target attributes what to compile for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Targets.h"
#include "Atomics.h"
#include "Transforms/Diagnostics.h"
#include "Transforms/PassSupport.h"

#include "hsaco/Transforms/Dialect.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace hsaco {

/// The flags of `#rocdl.target` that say what a module's floats mean, and so
/// hold whichever chip it is compiled for.
constexpr std::pair<StringLiteral, bool CompileOptions::*> floatFlags[] = {
    {"daz", &CompileOptions::daz},
    {"finite_only", &CompileOptions::finiteOnly},
    {"unsafe_math", &CompileOptions::unsafeMath},
    {"unsafe_sqrt", &CompileOptions::unsafeSqrt}};

Attribute TargetChoice::toAttribute(MLIRContext *context,
                                    bool withLinkFiles) const {
  Builder b(context);
  NamedAttrList flags;
  if (target.waveSize() == 32)
    flags.set("no_wave64", b.getUnitAttr());
  else if (target.chip().defaultWaveSize() != 64)
    flags.set("wave64", b.getUnitAttr());
  if (options.fastMath)
    flags.set("fast", b.getUnitAttr());
  for (auto [flag, option] : floatFlags)
    if (options.*option)
      flags.set(flag, b.getUnitAttr());
  // The wave size, which comes last, is among the flags.
  std::string features = target.featureString();
  size_t end = features.rfind(',');
  features.resize(end == std::string::npos ? 0 : end);
  ArrayAttr files;
  if (withLinkFiles && !options.link.empty())
    files = b.getStrArrayAttr(
        SmallVector<StringRef>(options.link.begin(), options.link.end()));
  return ROCDL::ROCDLTargetAttr::get(
      context, options.optLevel, amdgpuTriple, target.chip().name, features,
      std::to_string(100 * target.codeObjectVersion()),
      flags.empty() ? DictionaryAttr() : flags.getDictionary(context), files);
}

static LogicalResult addTarget(std::vector<TargetChoice> &choices,
                               StringRef chip, const CompileOptions &options,
                               Location location) {
  llvm::Expected<Target> target =
      Target::create(chip.trim(), {options.features, options.waveSize,
                                   options.codeObjectVersion});
  if (!target)
    return reportErrors(target.takeError(), location);
  choices.push_back({*target, options});
  return success();
}

FailureOr<std::vector<TargetChoice>>
targetsOfOptions(const CompileOptions &options, Location location) {
  bool isValid = true;
  auto refuse = [&] {
    isValid = false;
    return emitError(location);
  };
  if (options.optLevel > 3)
    refuse() << "opt-level is " << options.optLevel << "; use 0, 1, 2 or 3";
  if (options.indexBitwidth != 32 && options.indexBitwidth != 64)
    refuse() << "index-bitwidth is " << options.indexBitwidth
             << "; use 32 or 64";
  if (options.maxBlockSize < 1 || options.maxBlockSize > maxBlockSize)
    refuse() << "max-block-size is " << options.maxBlockSize
             << "; a block has 1 to " << maxBlockSize << " threads";
  if (!parseAtomicScope(options.atomics))
    refuse() << "atomics is '" << options.atomics
             << "'; use system, device or relaxed";

  std::vector<TargetChoice> choices;
  for (const std::string &chip : options.chips) {
    if (failed(addTarget(choices, chip, options, location)))
      isValid = false;
    else if (llvm::any_of(
                 llvm::drop_end(choices), [&](const TargetChoice &other) {
                   return other.target.id() == choices.back().target.id();
                 }))
      choices.pop_back();
  }
  if (!isValid)
    return failure();
  return choices;
}

static void addLinkFiles(CompileOptions &options,
                         ROCDL::ROCDLTargetAttr attribute) {
  if (ArrayAttr files = attribute.getLink())
    for (Attribute file : files)
      if (auto path = dyn_cast<StringAttr>(file);
          path && !llvm::is_contained(options.link, path.getValue()))
        options.link.push_back(path.str());
}

static void addFloatFlags(CompileOptions &options,
                          ROCDL::ROCDLTargetAttr attribute) {
  for (auto [flag, option] : floatFlags)
    options.*option |= attribute.hasFlag(flag);
}

static void checkFlags(ROCDL::ROCDLTargetAttr attribute, Location location) {
  SmallVector<StringRef> known{"fast", "no_wave64", "wave64"};
  llvm::append_range(known, llvm::make_first_range(floatFlags));
  if (DictionaryAttr flags = attribute.getFlags())
    for (NamedAttribute flag : flags)
      warnIfUnknown(location, "flag", flag.getName(), known);
}

/// The attribute for this chip, or else the first.
static ROCDL::ROCDLTargetAttr closestTo(const Target &target,
                                        ArrayAttr attributes) {
  for (auto attribute : attributes.getAsRange<ROCDL::ROCDLTargetAttr>())
    if (attribute.getChip().split(':').first == target.chip().name)
      return attribute;
  return cast<ROCDL::ROCDLTargetAttr>(attributes[0]);
}

/// The attribute decides what the options leave at its default.
static CompileOptions merge(CompileOptions options,
                            ROCDL::ROCDLTargetAttr attribute) {
  addLinkFiles(options, attribute);
  addFloatFlags(options, attribute);
  options.features = attribute.getFeatures().str() + "," + options.features;
  options.fastMath |= attribute.hasFastMath();
  if (options.optLevel == CompileOptions().optLevel)
    options.optLevel = attribute.getO();
  unsigned abi = 0;
  if (!options.codeObjectVersion && !attribute.getAbi().getAsInteger(10, abi))
    options.codeObjectVersion = abi / 100;
  // With neither flag stock MLIR generates code for the chip's default.
  if (!options.waveSize &&
      (attribute.hasFlag("wave64") || attribute.hasFlag("no_wave64")))
    options.waveSize = attribute.hasWave64() ? 64 : 32;
  return options;
}

FailureOr<std::vector<TargetChoice>>
targetsOfModule(ArrayAttr attributes, ArrayRef<TargetChoice> ofOptions,
                const CompileOptions &options, Location location) {
  std::vector<TargetChoice> choices = ofOptions;
  bool isValid = true;
  for (Attribute attribute :
       attributes ? attributes.getValue() : ArrayRef<Attribute>()) {
    auto rocdl = dyn_cast<ROCDL::ROCDLTargetAttr>(attribute);
    if (!rocdl)
      return emitError(location)
             << "this module is for AMD GPUs and also for " << attribute
             << "; give each vendor a gpu.module of its own";
    if (rocdl.getTriple() != amdgpuTriple)
      return emitError(location)
             << "the triple is '" << rocdl.getTriple()
             << "', but code objects for HSA need '" << amdgpuTriple << "'";
    checkFlags(rocdl, location);
    if (ofOptions.empty())
      isValid &= succeeded(
          addTarget(choices, rocdl.getChip(), merge(options, rocdl), location));
    else
      for (TargetChoice &choice : choices)
        addLinkFiles(choice.options, rocdl);
  }
  if (!isValid)
    return failure();
  if (!ofOptions.empty() && attributes && !attributes.empty())
    for (TargetChoice &choice : choices)
      addFloatFlags(choice.options, closestTo(choice.target, attributes));
  if (choices.empty())
    return emitError(location)
           << "no chip to compile for; name one, as in chip=gfx942, or "
              "give the module a #rocdl.target";
  return choices;
}

LogicalResult checkLoweredFor(gpu::GPUModuleOp module, const Target &target) {
  ArrayAttr attributes = module.getTargetsAttr();
  if (!module->hasAttr(HsacoDialect::loweredAttr) || !attributes ||
      attributes.empty())
    return success();
  auto choices = targetsOfModule(attributes, {}, {}, module.getLoc());
  if (failed(choices))
    return failure();
  const Target &lowered = choices->front().target;
  if (&lowered.chip() == &target.chip() &&
      lowered.waveSize() == target.waveSize())
    return success();
  return emitError(module.getLoc())
         << "this module was lowered for " << lowered.chip().name
         << " with waves of " << lowered.waveSize()
         << ", so it cannot be compiled for " << target.chip().name
         << " with waves of " << target.waveSize();
}

} // namespace hsaco
