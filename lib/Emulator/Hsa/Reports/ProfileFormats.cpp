// Writes kernels' costs as text, as JSON and in callgrind's format.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/ProfileFormats.h"

#include "hsaco/Target/ChipTraits.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hsaco::emulator::hsa {

Cost KernelCosts::total() const {
  Cost sum;
  for (const auto &[line, cost] : lines)
    sum += cost;
  return sum;
}

/// Operations for each byte of global memory that the kernel asked for.
static std::optional<double> arithmeticIntensity(const Cost &cost) {
  if (!cost[Metric::GlobalBytesUsed])
    return std::nullopt;
  return double(cost[Metric::Flops] + cost[Metric::MatrixOperations]) /
         cost[Metric::GlobalBytesUsed];
}

/// Keeps a name or a source line on one line, and out of the terminal's
/// controls.
static std::string withoutControls(StringRef text) {
  std::string plain = json::fixUTF8(text);
  std::replace_if(
      plain.begin(), plain.end(),
      [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return plain;
}

static std::string sourceText(const KernelCosts::Line &line) {
  constexpr size_t widest = 72;
  // The name may be that of a pipe by now.
  if (!sys::fs::is_regular_file(line.first))
    return "";
  auto file = MemoryBuffer::getFile(line.first);
  if (!file)
    return "";
  for (line_iterator at(**file, /*SkipBlanks=*/false); !at.is_at_end(); ++at)
    if (at.line_number() == line.second) {
      StringRef text = at->trim();
      return withoutControls(text.take_front(widest)) +
             (text.size() > widest ? "..." : "");
    }
  return "";
}

static std::string percentage(uint64_t part, uint64_t whole) {
  return whole ? formatv("{0:P0}", double(part) / whole).str() : "-";
}

static void printSummary(const KernelCosts &kernel, raw_ostream &out) {
  Cost total = kernel.total();
  const WaveLimit &occupancy = kernel.occupancy;
  out << formatv("profile: kernel '{0}' on {1}, {2} launch{3}\n",
                 withoutControls(kernel.name), kernel.chip->name,
                 kernel.launches, kernel.launches == 1 ? "" : "es");
  out << formatv("  occupancy: {0} of {1} waves on each SIMD{2}{3}\n",
                 occupancy.waves, occupancy.maxWaves,
                 occupancy.cause.empty() ? "" : ", limited by ",
                 occupancy.cause);
  out << formatv("  instructions: {0} (", total[Metric::Instructions]);
  ListSeparator comma;
  for (unsigned i :
       seq_inclusive(unsigned(Metric::VectorAlu), unsigned(Metric::Other)))
    if (total.counts[i])
      out << comma << metricName(Metric(i)) << ' ' << total.counts[i];
  out << formatv(")\n  active lanes: {0}\n",
                 percentage(total[Metric::ActiveLanes], total[Metric::Lanes]));
  out << formatv("  global memory: {0} bytes used of {1} fetched\n",
                 total[Metric::GlobalBytesUsed],
                 total[Metric::GlobalBytesFetched]);
  out << formatv("  workgroup memory: {0} bytes, {1} bank conflicts\n",
                 total[Metric::LdsBytes], total[Metric::LdsConflicts]);
  out << formatv("  scratch memory: {0} bytes\n", total[Metric::ScratchBytes]);
  out << formatv("  arithmetic: {0} flops and {1} matrix operations",
                 total[Metric::Flops], total[Metric::MatrixOperations]);
  if (std::optional<double> intensity = arithmeticIntensity(total))
    out << formatv(", an intensity of {0:F2} for each global byte used",
                   *intensity);
  out << '\n';
}

void printProfile(const KernelCosts &kernel, raw_ostream &out) {
  constexpr size_t mostLines = 10;
  printSummary(kernel, out);
  if (all_of(kernel.lines,
             [](const auto &line) { return line.first.first.empty(); })) {
    out << "  no line tables: compile with debug-info, or with clang's "
           "-gline-tables-only\n";
    return;
  }

  // Each of these takes the hardware one more step.
  unsigned lineBytes = ChipTraits::of(*kernel.chip)->cacheLineBytes;
  auto weight = [&](const Cost &cost) {
    return cost[Metric::Instructions] + cost[Metric::LdsConflicts] +
           (cost[Metric::GlobalBytesFetched] + cost[Metric::ScratchBytes]) /
               lineBytes;
  };
  std::vector<std::pair<KernelCosts::Line, Cost>> lines(kernel.lines.begin(),
                                                        kernel.lines.end());
  sort(lines, [&](const auto &a, const auto &b) {
    return std::tuple(weight(b.second), a.first) <
           std::tuple(weight(a.second), b.first);
  });
  constexpr const char *columns =
      "  {0,12} {1,6} {2,10} {3,11} {4,5} {5,9}  {6}\n";
  out << formatv(columns, "instructions", "lanes", "conflicts", "fetched",
                 "used", "scratch", "line");
  for (const auto &[line, cost] : ArrayRef(lines).take_front(mostLines)) {
    std::string place =
        line.first.empty()
            ? "(no line)"
            : formatv("{0}:{1}  {2}",
                      withoutControls(sys::path::filename(line.first)),
                      line.second, sourceText(line))
                  .str();
    out << formatv(columns, cost[Metric::Instructions],
                   percentage(cost[Metric::ActiveLanes], cost[Metric::Lanes]),
                   cost[Metric::LdsConflicts], cost[Metric::GlobalBytesFetched],
                   percentage(cost[Metric::GlobalBytesUsed],
                              cost[Metric::GlobalBytesFetched]),
                   cost[Metric::ScratchBytes], StringRef(place).rtrim());
  }
}

static void writeCounts(json::OStream &json, const Cost &cost) {
  for (auto [i, count] : enumerate(cost.counts))
    json.attribute(metricName(Metric(i)), count);
}

static void writeKernel(json::OStream &json, const KernelCosts &kernel) {
  Cost total = kernel.total();
  json.attribute("name", json::fixUTF8(kernel.name));
  json.attribute("symbol", json::fixUTF8(kernel.symbol));
  json.attribute("chip", kernel.chip->name);
  json.attribute("launches", kernel.launches);
  json.attributeObject("occupancy", [&] {
    const WaveLimit &occupancy = kernel.occupancy;
    json.attribute("waves", occupancy.waves);
    json.attribute("max_waves", occupancy.maxWaves);
    json.attribute("limited_by", occupancy.cause.empty() ? json::Value(nullptr)
                                                         : occupancy.cause);
  });
  json.attribute("arithmetic_intensity", arithmeticIntensity(total));
  writeCounts(json, total);
  json.attributeArray("lines", [&] {
    for (const auto &line : kernel.lines)
      json.object([&] {
        json.attribute("file", json::fixUTF8(line.first.first));
        json.attribute("line", line.first.second);
        writeCounts(json, line.second);
      });
  });
}

void writeProfileJson(ArrayRef<KernelCosts> kernels, raw_ostream &out) {
  json::OStream json(out, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("version", 1);
    json.attributeArray("kernels", [&] {
      for (const KernelCosts &kernel : kernels)
        json.object([&] { writeKernel(json, kernel); });
    });
  });
  out << '\n';
}

void writeCallgrindProfile(ArrayRef<KernelCosts> kernels, raw_ostream &out) {
  auto writeCost = [&](const Cost &cost) {
    for (uint64_t count : cost.counts)
      out << ' ' << count;
    out << '\n';
  };
  // A name always follows a number, so that none is mistaken for one.
  StringMap<size_t> numbers;
  auto writeName = [&](StringRef key, StringRef name) {
    size_t number = numbers.try_emplace(name, numbers.size() + 1).first->second;
    out << formatv("{0}=({1}) {2}\n", key, number,
                   name.empty() ? "???" : withoutControls(name));
  };
  out << "# callgrind format\nversion: 1\ncreator: mlir-hsaco\npositions: "
         "line\nevents:";
  for (unsigned i = 0; i < metricCount; ++i)
    out << ' '
        << convertToCamelFromSnakeCase(metricName(Metric(i)),
                                       /*capitalizeFirst=*/true);
  out << '\n';
  Cost total;
  for (const KernelCosts &kernel : kernels) {
    const std::string *file = nullptr;
    for (const auto &[line, cost] : kernel.lines) {
      if (!file) {
        out << '\n';
        // A function belongs to one file, and the others are inlined into it.
        writeName("fl", kernel.file);
        writeName("fn", kernel.name);
        file = &kernel.file;
      }
      if (*file != line.first)
        writeName("fi", line.first);
      file = &line.first;
      out << line.second;
      writeCost(cost);
      total += cost;
    }
  }
  out << "\ntotals:";
  writeCost(total);
}

} // namespace hsaco::emulator::hsa
