// The listing for scripts. docs/code-objects.md describes its keys.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Listing.h"

#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace hsaco;

/// Raised when a key changes its meaning or goes away.
static constexpr int formatVersion = 1;

namespace {
class JsonListing : public Listing {
public:
  explicit JsonListing(raw_ostream &out) : out(out), json(out, 1) {
    json.objectBegin();
    json.attribute("format_version", formatVersion);
    json.attributeBegin("objects");
    json.arrayBegin();
  }
  ~JsonListing() override {
    json.arrayEnd();
    json.attributeEnd();
    json.objectEnd();
    out << '\n';
  }
  void add(const InspectedObject &object) override;

private:
  void writeKernel(const InspectedObject &object, const Kernel &kernel);
  void writeArguments(StringRef key, ArrayRef<KernelArgument> arguments);
  void writeProblems(ArrayRef<Problem> problems);

  raw_ostream &out;
  json::OStream json;
};
} // namespace

/// A file's strings need not be UTF-8, but JSON's must.
static json::Value text(StringRef bytes) {
  if (json::isUTF8(bytes))
    return bytes;
  return json::fixUTF8(bytes);
}

void JsonListing::writeProblems(ArrayRef<Problem> problems) {
  json.attributeArray("problems", [&] {
    for (const Problem &problem : problems)
      json.object([&] {
        json.attribute("severity", nameOf(problem.severity));
        json.attribute("message", text(problem.message));
      });
  });
}

void JsonListing::writeArguments(StringRef key,
                                 ArrayRef<KernelArgument> arguments) {
  json.attributeArray(key, [&] {
    for (const KernelArgument &argument : arguments)
      json.object([&] {
        json.attribute("offset", argument.offset);
        json.attribute("size", argument.size);
        json.attribute("kind", text(argument.kindName));
        if (!argument.name.empty())
          json.attribute("name", text(argument.name));
        if (!argument.typeName.empty())
          json.attribute("type", text(argument.typeName));
      });
  });
}

void JsonListing::writeKernel(const InspectedObject &object,
                              const Kernel &kernel) {
  json.attribute("name", text(kernel.name));
  json.attribute("symbol", text(kernel.symbol));
  json.attribute("kind", nameOf(kernel.kind));
  json.attribute("needs_hostcall", kernel.needsHostcall);
  json.attribute("launchable", !errorToBool(kernel.checkLaunchable()));
  if (auto types = object.typesOf(kernel))
    json.attribute("signature", json::Array(map_range(*types, text)));
  json.attribute("wave_size", kernel.waveSize);
  json.attribute("max_block_size", kernel.blockLimit);
  if (kernel.requiredBlock)
    json.attribute("required_block", json::Array(*kernel.requiredBlock));
  if (kernel.requiredGrid)
    json.attribute("required_grid", json::Array(*kernel.requiredGrid));
  json.attribute("vgprs", kernel.vgprs);
  json.attribute("agprs", kernel.agprs);
  json.attribute("sgprs", kernel.sgprs);
  json.attribute("vgpr_spills", kernel.vgprSpills);
  json.attribute("sgpr_spills", kernel.sgprSpills);
  json.attribute("lds_bytes", kernel.ldsBytes);
  json.attribute("scratch_bytes", kernel.scratchBytes);
  json.attribute("uses_dynamic_stack", kernel.usesDynamicStack);
  json.attribute("occupancy",
                 estimateOccupancy(kernel, *object.code.target.chip).waves);
  json.attribute("kernarg_bytes", kernel.kernargs.size);
  json.attribute("kernarg_alignment", kernel.kernargs.alignment);
  json.attribute("kernarg_layout_known", kernel.kernargs.isKnown);
  writeArguments("arguments", kernel.kernargs.explicitArguments);
  writeArguments("hidden_arguments", kernel.kernargs.hiddenArguments);
  writeProblems(kernel.problems);
}

void JsonListing::add(const InspectedObject &object) {
  json.object([&] {
    json.attribute("target", object.code.target.str());
    json.attribute("code_object_version", object.code.version);
    json.attribute("bytes", object.size);
    if (object.bundle) {
      json.attribute("bundle", *object.bundle);
      json.attribute("bundle_entry", text(object.entryId));
    }
    writeProblems(object.code.problems);
    json.attributeArray("kernels", [&] {
      for (const Kernel &kernel : object.code.kernels)
        json.object([&] { writeKernel(object, kernel); });
    });
  });
}

std::unique_ptr<Listing> hsaco::makeJsonListing(raw_ostream &out) {
  return std::make_unique<JsonListing>(out);
}
