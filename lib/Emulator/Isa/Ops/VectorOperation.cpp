// Decodes the encodings and modifiers that vector operations share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/VectorOperation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hsaco::emulator;

template <typename Change>
static VectorOperation variantOf(VectorOperation operation, Change change) {
  change(operation);
  return operation;
}

VectorOperation
VectorOperation::typed(Type newResult,
                       std::initializer_list<Type> newSources) const {
  return variantOf(*this, [&](VectorOperation &variant) {
    variant.result = newResult;
    copy(newSources, variant.sources.begin());
  });
}

VectorOperation VectorOperation::narrowed() const {
  auto narrow = [](Type type) {
    return type == Type::F32   ? Type::F16
           : type == Type::I32 ? Type::I16
           : type == Type::U32 ? Type::U16
                               : type;
  };
  return variantOf(*this, [&](VectorOperation &variant) {
    variant.result = narrow(result);
    transform(sources, variant.sources.begin(), narrow);
  });
}

VectorOperation
VectorOperation::saturating(const VectorOperation &clamped) const {
  return variantOf(*this, [&](auto &variant) {
    variant.saturatingKernels = clamped.kernels;
  });
}

VectorOperation VectorOperation::accumulating() const {
  return variantOf(*this, [](auto &variant) { variant.accumulates = true; });
}

VectorOperation VectorOperation::reversed() const {
  return variantOf(*this, [](auto &variant) { variant.isReversed = true; });
}

VectorOperation VectorOperation::ignoringRounding() const {
  return variantOf(
      *this, [](auto &variant) { variant.rules.followsRounding = false; });
}

VectorOperation VectorOperation::flushingOnly(unsigned sourceMask,
                                              bool flushesResult) const {
  return variantOf(*this, [&](auto &variant) {
    variant.rules.flushedSources = sourceMask;
    variant.rules.flushesResult = flushesResult;
  });
}

VectorOperation
VectorOperation::whenFlushing(const VectorOperation &flushing) const {
  return variantOf(*this, [&](auto &variant) {
    variant.flushingKernels = flushing.kernels;
  });
}

VectorOperation VectorOperation::transcendental() const {
  return variantOf(ignoringRounding(), [](auto &variant) {
    variant.rules.isTranscendental = true;
  });
}

unsigned VectorOperation::sourceCount() const {
  return find(sources, Type::None) - sources.begin();
}

void hsaco::emulator::takeVectorOperands(Decoding &d,
                                         const VectorOperation &operation) {
  if (operation.result != Type::None)
    d.inst.dst = d.destination(operation.result);
  if (operation.hasFlags && !d.inst.flags)
    d.inst.flags = d.destination(Type::Mask);
  // A caller may have supplied a source that is not printed.
  for (unsigned i = 0; i < operation.sourceCount() - operation.accumulates; ++i)
    if (!d.inst.src[i])
      d.inst.src[i] = d.source(operation.sources[i]);
}

VectorDetails hsaco::emulator::takeVectorDetails(Decoding &d) {
  VectorDetails details;
  if (d.suffix.ends_with("_dpp"))
    details.shuffle = decodeLaneShuffle(d);
  details.clamp = d.flag("clamp");
  details.scale =
      float(d.number("mul").value_or(1)) / float(d.number("div").value_or(1));
  return details;
}

Part hsaco::emulator::takeSdwaPart(Decoding &d, StringRef name) {
  return StringSwitch<Part>(d.modifier(name).value_or("DWORD"))
      .Case("BYTE_0", Part::Byte0)
      .Case("BYTE_1", Part::Byte1)
      .Case("BYTE_2", Part::Byte2)
      .Case("BYTE_3", Part::Byte3)
      .Case("WORD_0", Part::Low)
      .Case("WORD_1", Part::High)
      .Default(Part::Whole);
}

static void takeSdwa(Decoding &d) {
  d.inst.src[0].part = takeSdwaPart(d, "src0_sel");
  d.inst.src[1].part = takeSdwaPart(d, "src1_sel");
  d.inst.dst.part = takeSdwaPart(d, "dst_sel");
  d.inst.dst.rest =
      StringSwitch<Operand::Rest>(d.modifier("dst_unused").value_or(""))
          .Case("UNUSED_SEXT", Operand::Rest::Sign)
          .Case("UNUSED_PRESERVE", Operand::Rest::Preserve)
          .Default(Operand::Rest::Zero);
}

/// gfx9 clears the high half in the 16-bit instructions that it took from gfx8.
static bool clearsHighHalf(const Decoding &d) {
  return d.traits.clearsHighHalf && d.mnemonic != "v_mac_f16" &&
         (!d.suffix.empty() || d.mnemonic.contains("_legacy_"));
}

/// Takes `op_sel`, which has an element for each source and then the result's.
static void takeHalves(Decoding &d) {
  Operand &dst = d.inst.dst;
  if (is16Bit(dst.type) && dst.isVector() &&
      (dst.part != Part::Whole || !clearsHighHalf(d))) {
    dst.rest = Operand::Rest::Preserve;
    if (dst.part == Part::Whole)
      dst.part = Part::Low;
  }
  SmallVector<unsigned, 8> isHigh = d.list("op_sel");
  for (auto [i, high] : enumerate(isHigh)) {
    Operand &operand = i + 1 == isHigh.size() ? dst : d.inst.src[i];
    if (high && is16Bit(operand.type))
      operand.part = Part::High;
    else if (high && operand)
      d.reject("is not implemented with op_sel on a 32-bit operand");
  }
}

void hsaco::emulator::finishVector(Decoding &d, Instruction &inst,
                                   const VectorOperation &operation,
                                   VectorDetails details) {
  if (operation.accumulates) {
    Operand &sum = inst.src[operation.sourceCount() - 1];
    sum = inst.dst;
    sum.rest = Operand::Rest::Zero;
  }
  inst.kernel = operation.kernels[unsigned(d.host)];
  if (details.clamp && operation.saturatingKernels[0]) {
    inst.kernel = operation.saturatingKernels[unsigned(d.host)];
    details.clamp = false;
  }
  if (details.clamp && !isFloat(inst.dst.type) && !is16Bit(inst.dst.type))
    d.reject("is not implemented with 'clamp'");
  if (details.scale != 1 && !isFloat(inst.dst.type))
    d.reject("is not implemented with an output modifier");
  if (details.shuffle && !inst.src[0].isVector())
    d.reject("is not implemented with DPP on a scalar");
  for (const Operand &operand :
       {inst.dst, inst.src[0], inst.src[1], inst.src[2]})
    if (operand.isVector() && is64Bit(operand.type) && operand.count != 2)
      d.reject("is not implemented with a single register for 64 bits");
  details.rules = operation.rules;
  details.flushingKernel = operation.flushingKernels[unsigned(d.host)];
  if (!details.shuffle && inst.dst.kind != Operand::Kind::Scalar &&
      inst.flags.index != sgpr::scc)
    inst.dataflow = d.mnemonic.starts_with("v_cndmask") ? Dataflow::Select
                                                        : Dataflow::Lanewise;
  details.isReversed = operation.isReversed;
  chooseVectorHandler(d, inst, details);
}

void hsaco::emulator::decodeVector(Decoding &d,
                                   const VectorOperation &operation) {
  takeVectorOperands(d, operation);
  if (d.suffix == "_sdwa")
    takeSdwa(d);
  else
    takeHalves(d);
  finishVector(d, d.inst, operation, takeVectorDetails(d));
}

void hsaco::emulator::addVector(OperationTable &table, const Twine &spellings,
                                const VectorOperation &operation) {
  table.add(spellings,
            [operation](Decoding &d) { decodeVector(d, operation); });
}

/// Narrows a packed operand to one of its two elements.
static Operand elementOf(Operand operand, bool isHigh) {
  if (!is16Bit(operand.type))
    return operand.slice(isHigh, 1);
  operand.part = isHigh ? Part::High : Part::Low;
  return operand;
}

static void decodePacked(Decoding &d, const VectorOperation &operation) {
  takeVectorOperands(d, operation);
  unsigned selects[] = {d.bits("op_sel"), d.bits("op_sel_hi", 7)};
  unsigned negates[] = {d.bits("neg_lo"), d.bits("neg_hi")};
  if ((negates[0] | negates[1]) && !isFloat(operation.result))
    d.reject("is not implemented with negated integers");
  VectorDetails details = takeVectorDetails(d);
  // The source numbers 240 to 248 are the inline floating-point constants.
  if (operation.accumulates && d.traits.repeatsPackedFmacConstant &&
      !d.inst.src[0].isRegister() && (d.encoding & 0x1ff) >= 240 &&
      (d.encoding & 0x1ff) <= 248)
    selects[1] &= ~1u;

  Instruction halves[] = {d.inst, d.inst};
  for (unsigned high = 0; high < 2; ++high) {
    Instruction &half = halves[high];
    half.dst = elementOf(half.dst, high);
    half.dst.rest = Operand::Rest::Preserve;
    for (unsigned i = 0; i < operation.sourceCount(); ++i) {
      half.src[i] = elementOf(half.src[i], selects[high] >> i & 1);
      half.src[i].negate = negates[high] >> i & 1;
    }
    finishVector(d, half, operation, details);
  }
  d.emitTogether(halves[0], halves[1]);
}

void hsaco::emulator::addPacked(OperationTable &table, const Twine &spellings,
                                const VectorOperation &operation) {
  table.add(spellings,
            [operation](Decoding &d) { decodePacked(d, operation); });
}
