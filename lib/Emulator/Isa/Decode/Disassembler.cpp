// LLVM's AMDGPU disassembler, set up for one chip and wave size.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/Disassembler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {
/// What is the same for every chip.
struct Amdgpu {
  Amdgpu() {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    std::string error;
    target = TargetRegistry::lookupTarget(triple, error);
    registers = target->createMCRegInfo(triple);
    asmInfo = target->createMCAsmInfo(*registers, triple, options);
    instructions = target->createMCInstrInfo();
  }

  Triple triple{"amdgcn-amd-amdhsa"};
  MCTargetOptions options;
  const Target *target;
  const MCRegisterInfo *registers;
  const MCAsmInfo *asmInfo;
  const MCInstrInfo *instructions;
};
} // namespace

struct Disassembler::Parts {
  std::unique_ptr<MCSubtargetInfo> subtarget;
  std::unique_ptr<MCContext> context;
  std::unique_ptr<MCDisassembler> decoder;
  std::unique_ptr<MCInstPrinter> printer;
};

Disassembler::Disassembler(const ChipTraits &traits, unsigned lanes)
    : parts(std::make_unique<Parts>()) {
  static const Amdgpu &amdgpu = *new Amdgpu;
  std::string features = "+wavefrontsize" + std::to_string(lanes);
  // Without this, a register's high half would print as another register.
  if (traits.hasTrue16)
    features += ",+real-true16";
  parts->subtarget.reset(amdgpu.target->createMCSubtargetInfo(
      amdgpu.triple, traits.chip->name, features));
  parts->context = std::make_unique<MCContext>(
      amdgpu.triple, amdgpu.asmInfo, amdgpu.registers, parts->subtarget.get());
  parts->decoder.reset(
      amdgpu.target->createMCDisassembler(*parts->subtarget, *parts->context));
  parts->printer.reset(amdgpu.target->createMCInstPrinter(
      amdgpu.triple, 0, *amdgpu.asmInfo, *amdgpu.instructions,
      *amdgpu.registers));
}

Disassembler::~Disassembler() = default;

/// LLVM decodes the reserved values of SDWA's selectors, but crashes printing
/// them.
static bool hasReservedSdwaField(ArrayRef<uint8_t> bytes) {
  constexpr uint8_t sdwaMarker = 0xf9, comparison = 0x3e;
  if (bytes.size() < 8 || bytes[0] != sdwaMarker || (bytes[1] & 1) ||
      bytes[3] >> 7)
    return false;
  auto isReserved = [](uint8_t selector) { return (selector & 7) == 7; };
  bool hasBadDestination = isReserved(bytes[5]) || (bytes[5] >> 3 & 3) == 3;
  return isReserved(bytes[6]) || isReserved(bytes[7]) ||
         (bytes[3] >> 1 != comparison && hasBadDestination);
}

std::string Disassembler::print(ArrayRef<uint8_t> bytes, uint64_t &size) {
  MCInst inst;
  if (hasReservedSdwaField(bytes) ||
      parts->decoder->getInstruction(inst, size, bytes, 0, nulls()) ==
          MCDisassembler::Fail) {
    size = 4;
    return {};
  }
  std::string text;
  raw_string_ostream stream(text);
  parts->printer->printInst(&inst, 0, "", *parts->subtarget, stream);
  // Newer LLVM remarks on operands that hardware takes and older LLVM emitted,
  // such as m0 as the destination of v_readfirstlane_b32.
  for (size_t start; (start = text.find("/*Invalid register")) != text.npos;)
    text.erase(start, text.find("*/", start) + 2 - start);
  return StringRef(text).trim().str();
}

/// LLVM takes a constant of 128 to 255 in `v_fmaak_f32` and its relatives for
/// the code of an inline constant, and may crash. So it is shown another in its
/// place.
std::string Disassembler::disassemble(ArrayRef<uint8_t> bytes, uint64_t &size) {
  constexpr uint32_t standIn = 0x7bcd;
  for (size_t end = 8; end <= std::min<size_t>(bytes.size(), 12); end += 4) {
    uint32_t constant = support::endian::read32le(&bytes[end - 4]);
    if (constant < 128 || constant > 255)
      continue;
    SmallVector<uint8_t, 12> changed(bytes.take_front(end));
    support::endian::write32le(&changed[end - 4], standIn);
    std::string text = print(changed, size);
    if (size != end ||
        (text.find("ak_f") == text.npos && text.find("mk_f") == text.npos))
      continue;
    auto spell = [](uint32_t value) { return "0x" + utohexstr(value, true); };
    return join(split(text, spell(standIn)), spell(constant));
  }
  return print(bytes, size);
}
