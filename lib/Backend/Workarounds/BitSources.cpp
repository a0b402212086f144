// Follows bits through the operations that only move them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BitSources.h"
#include "SelectionHooks.h"

#include "llvm/Support/KnownBits.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace hsaco;

static const BitSource zero{{}, 0}, one{{}, 1};

BitSources hsaco::resize(ArrayRef<BitSource> bits, size_t width,
                         bool isSigned) {
  BitSources result(bits.begin(), bits.end());
  result.resize(width, isSigned ? bits.back() : zero);
  return result;
}

void BitTracer::lookThroughPermutation(SDValue value, BitSources &bits) {
  const auto *selectors = dyn_cast<ConstantSDNode>(value.getOperand(2));
  if (!selectors)
    return;
  BitSources pair = resize(trace(value.getOperand(1)), 32, false);
  append_range(pair, resize(trace(value.getOperand(0)), 32, false));
  for (unsigned index : seq(32u)) {
    uint8_t selector = selectors->getZExtValue() >> (index & ~7u);
    if (selector < 8)
      bits[index] = pair[selector * 8 + index % 8];
    else if (selector < 12)
      bits[index] = pair[(selector - 8) * 16 + 15];
    else
      bits[index] = selector == 12 ? zero : one;
  }
}

void BitTracer::lookThrough(SDValue value, BitSources &bits) {
  unsigned opcode = value.getOpcode(), width = bits.size();
  auto operand = [&](unsigned index) -> ArrayRef<BitSource> {
    return trace(value.getOperand(index));
  };
  auto constant = [&](unsigned index) -> std::optional<uint64_t> {
    if (auto *node = dyn_cast<ConstantSDNode>(value.getOperand(index)))
      return node->getLimitedValue();
    return std::nullopt;
  };
  auto take = [&](ArrayRef<BitSource> sources) {
    copy(sources.take_front(width), bits.begin());
  };

  if (opcode == ISD::BITCAST)
    return take(operand(0));
  if (opcode == ISD::BUILD_VECTOR) {
    unsigned size = value.getScalarValueSizeInBits();
    for (unsigned lane : seq(value.getNumOperands()))
      copy(operand(lane).take_front(size), bits.begin() + size_t(lane) * size);
    return;
  }
  if (value.getValueType().isVector())
    return;
  if (isAmdgpuNode(dag, value, "PERM"))
    return lookThroughPermutation(value, bits);

  switch (opcode) {
  case ISD::AssertSext:
  case ISD::AssertZext:
  case ISD::TRUNCATE:
  case ISD::ANY_EXTEND:
    return take(operand(0));
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
    return take(resize(operand(0), width, opcode == ISD::SIGN_EXTEND));
  case ISD::SIGN_EXTEND_INREG: {
    EVT inner = cast<VTSDNode>(value.getOperand(1))->getVT();
    return take(
        resize(operand(0).take_front(inner.getSizeInBits()), width, true));
  }
  case ISD::EXTRACT_VECTOR_ELT: {
    size_t size = value.getOperand(0).getScalarValueSizeInBits();
    if (auto lane = constant(1); lane && *lane < operand(0).size() / size)
      take(operand(0).slice(*lane * size, size));
    return;
  }
  case ISD::BSWAP:
    for (unsigned index : seq(width))
      bits[index] = operand(0)[width - 8 - (index & ~7u) + index % 8];
    return;
  case ISD::SHL:
    if (auto amount = constant(1); amount && *amount < width)
      copy(operand(0).drop_back(*amount),
           std::fill_n(bits.begin(), *amount, zero));
    return;
  case ISD::SRL:
  case ISD::SRA:
    if (auto amount = constant(1); amount && *amount < width)
      take(resize(operand(0).drop_front(*amount), width, opcode == ISD::SRA));
    return;
  case ISD::ROTR:
  case ISD::FSHR:
    if (auto amount = constant(value.getNumOperands() - 1)) {
      BitSources pair = operand(opcode == ISD::FSHR).vec();
      append_range(pair, operand(0));
      take(ArrayRef(pair).drop_front(*amount % width));
    }
    return;
  case ISD::AND:
  case ISD::OR: {
    BitSource neutral = opcode == ISD::AND ? one : zero;
    for (auto [bit, left, right] : zip(bits, operand(0), operand(1))) {
      if (left == neutral || left == right)
        bit = right;
      else if (right == neutral)
        bit = left;
      else if (!left.value || !right.value)
        bit = left.value ? right : left;
    }
    return;
  }
  default:
    // Such as an extending load.
    if (value.getValueType().isInteger()) {
      KnownBits known = dag.computeKnownBits(value);
      unsigned sign = width - dag.ComputeNumSignBits(value);
      for (unsigned index : seq(width))
        bits[index] = known.Zero[index]  ? zero
                      : known.One[index] ? one
                                         : bits[std::min(index, sign)];
    }
  }
}

const BitSources &BitTracer::trace(SDValue value) {
  // Deeper than the combines that are checked with it ever look.
  constexpr unsigned deepest = 16;
  auto [entry, isNew] = traced.try_emplace(value);
  if (isNew) {
    for (unsigned index : seq<unsigned>(value.getValueSizeInBits()))
      entry->second.push_back({value, index});
    SaveAndRestore deeper(depth, depth + 1);
    if (depth < deepest)
      lookThrough(value, entry->second);
  }
  return entry->second;
}
