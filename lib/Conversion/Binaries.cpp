// Stores compiled modules in gpu.binary operations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binaries.h"

#include "hsaco/CodeObject/Bundle.h"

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

/// The module's handler, if it still means something. One that selects by
/// target selects by position instead, as the objects spell their targets in
/// full.
static Attribute handlerFor(gpu::GPUModuleOp module, int64_t objectCount) {
  Attribute handler = module.getOffloadingHandlerAttr();
  auto select = dyn_cast_or_null<gpu::SelectObjectAttr>(handler);
  if (!select)
    return handler;
  int64_t position = objectCount;
  if (auto index = dyn_cast_or_null<IntegerAttr>(select.getTarget()))
    position = index.getInt();
  else if (ArrayAttr targets = module.getTargetsAttr();
           targets && select.getTarget())
    position = llvm::find(targets, select.getTarget()) - targets.begin();
  if (position >= objectCount)
    return {};
  Builder b(module);
  return b.getAttr<gpu::SelectObjectAttr>(b.getI64IntegerAttr(position));
}

void replaceWithBinary(const ModuleResult &result, ObjectForm form) {
  gpu::GPUModuleOp module = result.source.op;
  // A handler selects one of the objects, so those must stay apart.
  Attribute handler = handlerFor(module, result.objects.size());
  SmallVector<Attribute> objects;
  if (form == ObjectForm::Bundled && result.objects.size() > 1 && !handler) {
    SmallVector<BundledObject> entries;
    for (const ObjectResult &object : result.objects)
      entries.push_back({object.compiled.target.id(), object.compiled.bytes});
    objects.push_back(makeObject(result.source, result.objects.front(),
                                 writeBundle(entries)));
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
