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
  if (bytes[0] != sdwaMarker || (bytes[1] & 1) || bytes[3] >> 7)
    return false;
  auto isReserved = [](uint8_t selector) { return (selector & 7) == 7; };
  bool hasBadDestination = isReserved(bytes[5]) || (bytes[5] >> 3 & 3) == 3;
  return isReserved(bytes[6]) || isReserved(bytes[7]) ||
         (bytes[3] >> 1 != comparison && hasBadDestination);
}

std::string Disassembler::print(ArrayRef<uint8_t> bytes, uint64_t &size) {
  // LLVM crashes if the code ends before an instruction's literal.
  std::array<uint8_t, 24> padded{};
  copy(bytes.take_front(padded.size()), padded.begin());
  MCInst inst;
  if (hasReservedSdwaField(padded) ||
      parts->decoder->getInstruction(inst, size, padded, 0, nulls()) ==
          MCDisassembler::Fail ||
      size > bytes.size()) {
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

/// Where the constant is, if `word` can start `v_fmaak_f32` or a relative.
static std::optional<size_t> offsetOfConstant(uint32_t word) {
  constexpr uint32_t sop2 = 0b10, vopd = 0b110010;
  // These first sources say that the next word has DPP's or SDWA's controls.
  bool hasControls = is_contained({0xe9u, 0xeau, 0xf9u, 0xfau}, word & 0x1ff);
  if (word >> 31 ? word >> 30 == sop2 : !hasControls)
    return 4;
  return word >> 26 == vopd ? std::optional(8) : std::nullopt;
}

/// LLVM takes a constant of 128 to 255 in `v_fmaak_f32` and its relatives for
/// the code of an inline constant, and may crash. So it is shown another in its
/// place.
std::string Disassembler::disassemble(ArrayRef<uint8_t> bytes, uint64_t &size) {
  using namespace support::endian;
  constexpr uint32_t standIn = 0x7bcd;
  std::optional<size_t> offset = offsetOfConstant(read32le(bytes.data()));
  uint32_t constant =
      offset && *offset + 4 <= bytes.size() ? read32le(&bytes[*offset]) : 0;
  if (constant >= 128 && constant <= 255) {
    SmallVector<uint8_t, 12> changed(bytes.take_front(*offset + 4));
    write32le(&changed[*offset], standIn);
    std::string text = print(changed, size);
    auto spell = [](uint32_t value) { return "0x" + utohexstr(value, true); };
    if (StringRef(text).contains("ak_f") || StringRef(text).contains("mk_f"))
      return join(split(text, spell(standIn)), spell(constant));
  }
  return print(bytes, size);
}
