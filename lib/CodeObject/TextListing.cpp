// The listing for people.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Listing.h"

#include "llvm/ADT/StringExtras.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco;

namespace {
class TextListing : public Listing {
public:
  explicit TextListing(raw_ostream &out) : out(out) {}
  void add(const InspectedObject &object) override;

private:
  void printKernel(const InspectedObject &object, const Kernel &kernel);
  void printResources(const Kernel &kernel, const Chip &chip);
  void printKernargs(const KernargLayout &layout);
  void printProblems(ArrayRef<Problem> problems, StringRef indent);
  void row(StringRef label, const Twine &text);

  raw_ostream &out;
  uint64_t objectCount = 0;
};
} // namespace

/// A file's text must not control the terminal.
static std::string printable(std::string text) {
  for (char &c : text)
    if (uint8_t(c) < ' ' || c == '\x7f')
      c = '?';
  return text;
}

void TextListing::row(StringRef label, const Twine &text) {
  out << "    " << left_justify(label, 11) << printable(text.str()) << '\n';
}

void TextListing::printProblems(ArrayRef<Problem> problems, StringRef indent) {
  for (const Problem &problem : problems)
    out << indent << nameOf(problem.severity) << ": "
        << printable(problem.message) << '\n';
}

void TextListing::printResources(const Kernel &kernel, const Chip &chip) {
  std::string block = formatv("at most {0} threads", kernel.blockLimit);
  if (const auto &required = kernel.requiredBlock)
    block = formatv("exactly {0:$[x]}", iterator_range(*required));
  row("block", formatv("{0}, in waves of {1}", block, kernel.waveSize));
  if (const auto &required = kernel.requiredGrid)
    row("grid", formatv("exactly {0:$[x]} blocks", iterator_range(*required)));
  row("registers", formatv("{0} VGPRs, {1} AGPRs, {2} SGPRs", kernel.vgprs,
                           kernel.agprs, kernel.sgprs));
  row("spills",
      formatv("{0} VGPRs, {1} SGPRs", kernel.vgprSpills, kernel.sgprSpills));
  row("LDS", Twine(kernel.ldsBytes) + " bytes");
  row("scratch", Twine(kernel.scratchBytes) + " bytes per thread" +
                     (kernel.usesDynamicStack ? ", and a dynamic stack" : ""));
  Occupancy occupancy = estimateOccupancy(kernel, chip);
  row("occupancy", formatv("{0} of {1} waves per SIMD{2}{3}", occupancy.waves,
                           occupancy.maxWaves,
                           occupancy.limitedBy.empty() ? "" : ", limited by ",
                           occupancy.limitedBy));
  row("hostcall", kernel.needsHostcall ? "needed" : "not needed");
}

void TextListing::printKernargs(const KernargLayout &layout) {
  row("kernargs",
      formatv("{0} bytes, aligned to {1}{2}", layout.size, layout.alignment,
              layout.isKnown ? "" : ", layout unknown"));
  auto arguments = concat<const KernelArgument>(layout.explicitArguments,
                                                layout.hiddenArguments);
  if (arguments.begin() != arguments.end())
    out << "      offset  size  kind                       name\n";
  for (const KernelArgument &argument : arguments) {
    std::string line =
        formatv("      {0,6}  {1,4}  {2,-25}  {3}{4}{5}", argument.offset,
                argument.size, argument.kindName, argument.typeName,
                argument.typeName.empty() ? "" : " ", argument.name);
    out << StringRef(printable(line)).rtrim() << '\n';
  }
}

void TextListing::printKernel(const InspectedObject &object,
                              const Kernel &kernel) {
  out << "\n  kernel " << printable(kernel.name) << '\n';
  if (std::string plain = demangleKernelName(kernel.name); plain != kernel.name)
    row("C++", plain);
  if (auto types = object.typesOf(kernel))
    row("signature", "(" + join(*types, ", ") + ")");
  if (kernel.kind != Kernel::Kind::Normal)
    row("kind", nameOf(kernel.kind));
  printResources(kernel, *object.code.target.chip);
  printKernargs(kernel.kernargs);
  printProblems(kernel.problems, "    ");
}

void TextListing::add(const InspectedObject &object) {
  const CodeObject &code = object.code;
  out << formatv("{0}object {1}: {2}, code object version {3}, {4} bytes",
                 objectCount ? "\n" : "", objectCount, code.target.str(),
                 code.version, object.size);
  ++objectCount;
  if (object.bundle)
    out << ", in bundle " << *object.bundle;
  out << '\n';
  printProblems(code.problems, "  ");
  if (code.kernels.empty())
    out << "  no kernels\n";
  for (const Kernel &kernel : code.kernels)
    printKernel(object, kernel);
}

std::unique_ptr<Listing> hsaco::makeTextListing(raw_ostream &out) {
  return std::make_unique<TextListing>(out);
}
