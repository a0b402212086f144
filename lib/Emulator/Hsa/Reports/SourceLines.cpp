// Maps device addresses to source lines through DWARF.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Loader/LoadedObject.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace hsaco::emulator::hsa {

/// "function+0x40", for code without line tables.
static std::string symbolicAddress(const object::ELFObjectFileBase &file,
                                   uint64_t address) {
  for (object::ELFSymbolRef symbol : file.symbols()) {
    uint64_t start = expectedToOptional(symbol.getValue()).value_or(0);
    if (symbol.getELFType() == ELF::STT_FUNC &&
        address - start < symbol.getSize())
      return formatv(
          "{0}+{1:x}",
          demangle(expectedToOptional(symbol.getName()).value_or("")),
          address - start);
  }
  return formatv("offset {0:x} of the code object", address);
}

/// The frames at `address` that have a line, innermost first. The optimiser
/// gives merged instructions line 0; the nearest earlier line then stands in.
static std::vector<std::string> framesAt(DWARFContext &dwarf,
                                         uint64_t address) {
  constexpr uint64_t lookBack = 256;
  DILineInfoSpecifier wanted(
      DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
      DINameKind::ShortName);
  std::vector<std::string> frames;
  for (uint64_t back = 0; frames.empty() && back <= std::min(address, lookBack);
       back += 4) {
    DIInliningInfo inlined = dwarf.getInliningInfoForAddress(
        {address - back, object::SectionedAddress::UndefSection}, wanted);
    if (inlined.getNumberOfFrames() == 0 ||
        inlined.getFrame(0).FileName == DILineInfo::BadString)
      break;
    for (uint32_t i = 0; i < inlined.getNumberOfFrames(); ++i) {
      const DILineInfo &line = inlined.getFrame(i);
      if (line.Line == 0)
        continue;
      std::string text = formatv("{0}:{1}", line.FileName, line.Line);
      if (line.Column)
        text += formatv(":{0}", line.Column);
      if (line.FunctionName != DILineInfo::BadString)
        text += " in " + demangle(line.FunctionName);
      frames.push_back(back ? text + " (or soon after)" : text);
    }
  }
  return frames;
}

std::vector<std::string> sourceLines(const LoadedObject &object,
                                     ArrayRef<uint64_t> pcs, size_t limit) {
  auto file = expectedToOptional(
      object::ELF64LEObjectFile::create(MemoryBufferRef(object.file, "")));
  if (!file)
    return {};
  auto ignore = [](Error error) { consumeError(std::move(error)); };
  std::unique_ptr<DWARFContext> dwarf =
      DWARFContext::create(*file, DWARFContext::ProcessDebugRelocations::Ignore,
                           nullptr, "", ignore, ignore);

  std::vector<std::string> lines;
  for (auto [index, pc] : enumerate(pcs)) {
    // A recursion shows once.
    if (index > 0 && pc == pcs[index - 1])
      continue;
    std::vector<std::string> frames = framesAt(*dwarf, pc - object.bias);
    if (frames.empty())
      frames.push_back(symbolicAddress(*file, pc - object.bias));
    append_range(lines, frames);
  }
  // The outermost frame is in the kernel, which the user surely knows.
  if (lines.size() > limit)
    lines.erase(lines.begin() + (limit - 1), lines.end() - 1);
  return lines;
}

} // namespace hsaco::emulator::hsa
