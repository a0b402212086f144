// Stores compiled modules in gpu.binary operations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binaries.h"

#include "hsaco/CodeObject/Bundle.h"

#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace hsaco {

/// Under the names that stock MLIR uses, which are the metadata note's.
static DictionaryAttr describeResources(const Kernel &kernel, Builder &b) {
  NamedAttrList entries;
  for (auto [name, value] :
       {std::pair("agpr_count", kernel.agprs),
        {"group_segment_fixed_size", kernel.ldsBytes},
        {"kernarg_segment_size", kernel.kernargs.size},
        {"max_flat_workgroup_size", kernel.blockLimit},
        {"private_segment_fixed_size", kernel.scratchBytes},
        {"sgpr_count", kernel.sgprs},
        {"sgpr_spill_count", kernel.sgprSpills},
        {"vgpr_count", kernel.vgprs},
        {"vgpr_spill_count", kernel.vgprSpills},
        {"wavefront_size", kernel.waveSize}})
    entries.append(name, b.getI64IntegerAttr(value));
  if (const auto &block = kernel.requiredBlock)
    entries.append("reqd_workgroup_size",
                   b.getDenseI32ArrayAttr(
                       SmallVector<int32_t>(block->begin(), block->end())));
  return entries.getDictionary(b.getContext());
}

static Attribute makeObject(const DeviceModule &source,
                            const ObjectResult &object, StringRef bytes) {
  Builder b(source.op->getContext());
  SmallVector<gpu::KernelMetadataAttr> kernels;
  for (const SourceKernel &kernel : source.kernels)
    kernels.push_back(gpu::KernelMetadataAttr::get(
        kernel.function,
        describeResources(*object.contents->findKernel(kernel.name()), b)));
  return gpu::ObjectAttr::get(
      object.targetAttribute, gpu::CompilationTarget::Binary,
      b.getStringAttr(bytes),
      /*properties=*/nullptr,
      kernels.empty() ? nullptr
                      : gpu::KernelTableAttr::get(b.getContext(), kernels));
}

/// The position of the object that `select` means, if there is one.
static std::optional<int64_t> findSelected(gpu::SelectObjectAttr select,
                                           const ModuleResult &result) {
  ArrayAttr targets = gpu::GPUModuleOp(result.source.op).getTargetsAttr();
  int64_t targetCount = targets ? targets.size() : 0;
  int64_t position = 0;
  if (auto index = dyn_cast_or_null<IntegerAttr>(select.getTarget()))
    position = index.getInt();
  else if (select.getTarget() && targets)
    position = llvm::find(targets, select.getTarget()) - targets.begin();
  else
    return std::nullopt;

  auto hasChip = [&](const ObjectResult &object) {
    if (position >= targetCount)
      return !targetCount;
    StringRef chip = cast<ROCDL::ROCDLTargetAttr>(targets[position]).getChip();
    return object.compiled.target.chip().name.equals_insensitive(
        chip.split(':').first);
  };
  if (position < int64_t(result.objects.size()) &&
      hasChip(result.objects[position]))
    return position;
  // The option `chip` has replaced the module's targets.
  auto found = llvm::find_if(result.objects, hasChip);
  if (!targetCount || found == result.objects.end())
    return std::nullopt;
  return found - result.objects.begin();
}

/// The module's handler, if it still means something. One that selects by
/// target selects by position instead, as the objects spell their targets in
/// full.
static Attribute handlerFor(const ModuleResult &result) {
  gpu::GPUModuleOp module = result.source.op;
  Attribute handler = module.getOffloadingHandlerAttr();
  auto select = dyn_cast_or_null<gpu::SelectObjectAttr>(handler);
  if (!select)
    return handler;
  std::optional<int64_t> position = findSelected(select, result);
  if (!position)
    return {};
  Builder b(module);
  return b.getAttr<gpu::SelectObjectAttr>(b.getI64IntegerAttr(*position));
}

/// The runtime picks by target id, so a second object for one would be dead.
static std::string bundle(const ModuleResult &result) {
  SmallVector<BundledObject> entries;
  for (const ObjectResult &object : result.objects) {
    const TargetId &id = object.compiled.target.id();
    if (llvm::none_of(entries, [&](const BundledObject &entry) {
          return entry.target == id;
        }))
      entries.push_back({id, object.compiled.bytes});
    else
      emitWarning(result.source.op->getLoc())
          << object.targetAttribute << " is not used, as an earlier target is "
          << "also for " << id.str() << "; choose it with #gpu.select_object";
  }
  return writeBundle(entries);
}

void replaceWithBinary(const ModuleResult &result, ObjectForm form) {
  gpu::GPUModuleOp module = result.source.op;
  // A handler selects one of the objects, so those must stay apart.
  Attribute handler = handlerFor(result);
  SmallVector<Attribute> objects;
  if (form == ObjectForm::Bundled && result.objects.size() > 1 && !handler) {
    objects.push_back(
        makeObject(result.source, result.objects.front(), bundle(result)));
  } else {
    for (const ObjectResult &object : result.objects) {
      StringRef bytes = object.compiled.bytes;
      objects.push_back(
          form == ObjectForm::HexText
              ? makeObject(result.source, object, llvm::toHex(bytes))
              : makeObject(result.source, object, bytes));
    }
  }
  OpBuilder b(module);
  gpu::BinaryOp::create(b, module.getLoc(), module.getName(), handler, objects);
  module.erase();
}

} // namespace hsaco
