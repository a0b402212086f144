// Faults around dot products.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Recovery.h"
#include "BitSources.h"
#include "SelectionHooks.h"
#include "Units.h"
#include "Workarounds.h"

#include "hsaco/Target/Chip.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco;

static bool isDot(SDValue value) {
  return value.getOpcode() == ISD::INTRINSIC_WO_CHAIN &&
         is_contained({Intrinsic::amdgcn_sdot4, Intrinsic::amdgcn_udot4},
                      value.getConstantOperandVal(0));
}

namespace {
/// A value as a sum of products of traced bits, modulo 2 to its width.
class SumOfProducts {
public:
  SumOfProducts(SelectionDAG &dag, BitTracer &tracer, size_t width)
      : dag(dag), tracer(tracer), width(width) {}

  /// Does not look into `opaque`, which both sums should share.
  void add(SDValue value, SDValue opaque, unsigned depth = 0);
  void addDot(SDValue dot);
  bool operator==(const SumOfProducts &other) const {
    return std::is_permutation(terms.begin(), terms.end(), other.terms.begin(),
                               other.terms.end(),
                               [](const Term &a, const Term &b) {
                                 return a == b || a == Term(b.second, b.first);
                               });
  }

private:
  /// The second factor is empty for a term that is no product.
  using Term = std::pair<BitSources, BitSources>;

  BitSources field(SDValue value, size_t first, size_t count, bool isSigned) {
    return resize(ArrayRef(tracer.trace(value)).slice(first, count), width,
                  isSigned);
  }
  void addTerm(BitSources left, BitSources right) {
    if (!is_contained({left, right}, BitSources(width)))
      terms.emplace_back(std::move(left), std::move(right));
  }

  SelectionDAG &dag;
  BitTracer &tracer;
  size_t width;
  std::vector<Term> terms;
};
} // namespace

void SumOfProducts::add(SDValue value, SDValue opaque, unsigned depth) {
  // The combine takes four products at most.
  bool opens = value != opaque && depth <= 4;
  bool isSigned24 = isAmdgpuNode(dag, value, "MUL_I24");
  bool is24 = isSigned24 || isAmdgpuNode(dag, value, "MUL_U24");
  if (opens && value.getOpcode() == ISD::ADD) {
    for (SDValue operand : value->op_values())
      add(operand, opaque, depth + 1);
  } else if (opens && (is24 || value.getOpcode() == ISD::MUL)) {
    addTerm(field(value.getOperand(0), 0, is24 ? 24 : width, isSigned24),
            field(value.getOperand(1), 0, is24 ? 24 : width, isSigned24));
  } else {
    addTerm(field(value, 0, width, false), {});
  }
}

void SumOfProducts::addDot(SDValue dot) {
  bool isSigned = dot.getConstantOperandVal(0) == Intrinsic::amdgcn_sdot4;
  for (size_t first = 0; first < 32; first += 8)
    addTerm(field(dot.getOperand(1), first, 8, isSigned),
            field(dot.getOperand(2), first, 8, isSigned));
  addTerm(field(dot.getOperand(3), 0, width, false), {});
}

/// The combine that forms `v_dot4` takes any operation for an addition
/// (llvm-project#198412), sums 64 bits in 32 (#216015), and mixes up bytes and
/// signs. A dot product is kept only if it provably has the terms of its
/// source.
bool workaround::isWrongDotProduct(SelectionDAG &dag, SDNode *node,
                                   SDValue result) {
  SDValue dot = result;
  while (dot.getNumOperands() == 1)
    dot = dot.getOperand(0);
  if (node->getOpcode() != ISD::ADD || !isDot(dot))
    return false;
  EVT type = node->getValueType(0);
  if (type.isVector() || type.getSizeInBits() > 32)
    return true;
  // With 8-bit operands it can make a node that the legaliser crashes on.
  if (any_of(dot->ops().slice(1, 3), [](const SDUse &operand) {
        return operand.getValueType() != MVT::i32;
      }))
    return true;
  SDValue accumulator = dot.getOperand(3);
  if (accumulator.getValueType() != type && accumulator.getNumOperands() == 1)
    accumulator = accumulator.getOperand(0);
  BitTracer tracer(dag);
  SumOfProducts before(dag, tracer, type.getSizeInBits()), after = before;
  before.add(SDValue(node, 0), accumulator);
  after.addDot(dot);
  return !(before == after);
}

/// Products of two lanes of f16 pairs become `v_dot2` if their indices are not
/// the same node, though they may be the same number (llvm-project#217646).
bool workaround::sumsUnknownLanes(SelectionDAG &dag, SDNode *node,
                                  SDValue result) {
  auto hasKnownLane = [](const SDNode *fma) {
    SDValue lane = fma->getOperand(0).getOperand(0);
    return isa<ConstantSDNode>(lane.getOperand(1));
  };
  return node->getOpcode() == ISD::FMA && isAmdgpuNode(dag, result, "FDOT2") &&
         !(hasKnownLane(node) && hasKnownLane(node->getOperand(2).getNode()));
}

/// From gfx11 on, the assembler takes the signed dot products for aliases of
/// the mixed ones, without the modifier that makes their operands signed.
void workaround::refuseSignedDotAlias(const Module &module, const Chip &chip,
                                      Session &session) {
  if (chip.major < 11)
    return;
  for (const Function &function : module) {
    for (const Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (!call || !call->isInlineAsm())
        continue;
      StringRef text =
          cast<InlineAsm>(call->getCalledOperand())->getAsmString();
      for (auto [alias, mixed] : {std::pair("v_dot4_i32_i8", "v_dot4_i32_iu8"),
                                  std::pair("v_dot8_i32_i4", "v_dot8_i32_iu4")})
        for (StringRef line : split(text, '\n'))
          if (StringRef code = line.split(';').first.split("//").first;
              code.contains_insensitive(alias) && !code.contains("neg_lo"))
            session.report(errorAt(
                *call, formatv("inline assembly: on {0}, LLVM assembles '{1}' "
                               "as an unsigned dot product; write '{2} ... "
                               "neg_lo:[1,1,0]' for a signed one",
                               chip.name, alias, mixed)));
    }
  }
}
