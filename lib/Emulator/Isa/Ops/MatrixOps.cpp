// Decodes the matrix instructions: MFMA on CDNA and WMMA on RDNA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/OperationTable.h"
#include "Ops/Floats.h"
#include "Ops/MatrixProduct.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hsaco::emulator;

using Format = Matrix::Format;
using Family = MatrixLayout::Family;

static Matrix smallFloatMatrix(Decoding &d, SmallFloat format) {
  const float *&known = d.context.smallFloatValues[{format.width, format.bias}];
  if (!known) {
    float *values = d.context.arena.Allocate<float>(1 << format.width);
    for (unsigned bits = 0; bits < 1u << format.width; ++bits)
      values[bits] = format.decode(bits);
    known = values;
  }
  Matrix matrix{Format::SmallFloat, unsigned(format.width)};
  matrix.values = known;
  return matrix;
}

static Matrix matrixOf(Decoding &d, StringRef type) {
  if (type == "fp8" || type == "bf8")
    return smallFloatMatrix(d, type == "fp8" ? SmallFloat::fp8(d.traits)
                                             : SmallFloat::bf8(d.traits));
  return StringSwitch<Matrix>(type)
      .Case("f64", {Format::F64, 64})
      .Case("xf32", {Format::XF32, 32})
      .Case("f16", {Format::F16, 16})
      .Case("bf16", {Format::BF16, 16})
      .Case("i32", {Format::Signed, 32})
      .Case("i8", {Format::Signed, 8})
      .Case("iu8", {Format::Unsigned, 8})
      .Case("iu4", {Format::Unsigned, 4})
      .Default({Format::F32, 32});
}

/// Reads a name such as v_mfma_f32_32x32x4_2b_f16, v_mfma_f32_32x32x4bf16_1k or
/// v_swmmac_f32_16x16x32_fp8_bf8, and takes the first four operands.
static MatrixProduct takeProduct(Decoding &d) {
  auto [kind, name] = d.mnemonic.drop_front(2).split('_');
  MatrixProduct product{{d.traits.matrixFamily, d.lanes, 0, 0, /*blocks=*/1}};
  product.isSparse = kind.starts_with("s");
  product.isScaled = name.consume_front("scale_");
  auto [sumType, rest] = name.split('_');
  MatrixLayout &layout = product.layout;
  for (unsigned *number : {&layout.size, &layout.size, &layout.depth}) {
    rest.consumeInteger(10, *number);
    rest = rest.ltrim(number == &layout.depth ? '_' : 'x');
  }
  if (isDigit(rest.front()))
    rest = rest.split('_').second;
  rest.consume_back("_1k");
  auto [typeOfA, typeOfB] = rest.split('_');
  product.a = matrixOf(d, typeOfA);
  product.b = matrixOf(d, typeOfB.empty() ? typeOfA : typeOfB);
  product.sum = matrixOf(d, sumType);
  unsigned sumBits = product.sum.bits;

  Instruction &inst = d.inst;
  inst.dst = d.vector();
  inst.src[0] = d.vector();
  inst.src[1] = d.vector();
  if (product.isSparse) {
    inst.src[2] = inst.dst;
    inst.src[3] = d.vector();
  } else {
    inst.src[2] = d.source(sumBits == 64   ? Type::F64
                           : sumBits == 32 ? Type::F32
                                           : Type::F16);
  }
  const Operand &addend = inst.src[2];
  if (addend.kind == Operand::Kind::Scalar ||
      (product.sum.format == Format::BF16 && addend.constant))
    d.reject("is not implemented with this scalar as its addend");
  // Older names do not say how many blocks there are.
  if (layout.family == Family::Mfma)
    layout.blocks =
        inst.dst.count * 32 * d.lanes / (layout.size * layout.size * sumBits);
  return product;
}

/// Lists `placeOf(block, i)` for each i below `count` in each block.
static void listStarts(Decoding &d, Matrix &matrix, const Operand &operand,
                       unsigned blocks, unsigned count,
                       function_ref<MatrixPlace(unsigned, unsigned)> placeOf) {
  uint16_t *starts = d.context.arena.Allocate<uint16_t>(size_t(blocks) * count);
  for (unsigned i = 0; i < blocks * count; ++i) {
    MatrixPlace place = placeOf(i / count, i % count);
    starts[i] = place.element * maxLanes + place.lane;
    matrix.elements = std::max(matrix.elements, place.element + 1u);
  }
  matrix.starts = starts;
  if (matrix.elements * matrix.bits > 32u * operand.count)
    d.reject("has too few registers for its format");
}

/// `indexSet` picks among the sets of sparse indices that fit a register.
/// `blockOfA` gives the block whose A another one uses.
static void finish(Decoding &d, MatrixProduct product, unsigned indexSet,
                   function_ref<unsigned(unsigned)> blockOfA = {}) {
  const MatrixLayout &layout = product.layout;
  Instruction &inst = d.inst;
  if (!d.problem().empty())
    return;
  MatrixLayout layoutOfA = layout;
  layoutOfA.depth >>= product.isSparse;
  listStarts(d, product.a, inst.src[0], layout.blocks, layoutOfA.depth,
             [&](unsigned block, unsigned k) {
               return layoutOfA.factor(
                   product.a.bits, blockOfA ? blockOfA(block) : block, 0, k);
             });
  listStarts(d, product.b, inst.src[1], layout.blocks, layout.depth,
             [&](unsigned block, unsigned k) {
               return layout.factor(product.b.bits, block, 0, k);
             });
  listStarts(d, product.sum, inst.dst, layout.blocks, layout.size,
             [&](unsigned block, unsigned row) {
               MatrixPlace place = layout.sum(product.sum.bits, block, row, 0);
               place.element += product.firstSum;
               return place;
             });
  product.indexShift = indexSet * 2 * product.a.elements % 32;
  inst.operations =
      2 * layout.blocks * layout.size * layout.size * layoutOfA.depth;
  inst.details = d.keep(product);
  inst.run = chooseProductHandler(d.context.table.host);
}

static void decodeMfma(Decoding &d) {
  MatrixProduct product = takeProduct(d);
  product.alwaysFlushes = d.traits.flushes16BitMfma && product.a.bits == 16;
  if (product.a.format == Format::F64) {
    unsigned negate = d.bits("neg");
    product.a.negate = negate & 1 ? 3 : 0;
    product.b.negate = negate & 2 ? 3 : 0;
    product.sum.negate = negate & 4 ? 3 : 0;
    return finish(d, product, 0);
  }
  unsigned cbsz = d.number("cbsz").value_or(0),
           abid = d.number("abid").value_or(0);
  if (product.isSparse)
    return finish(d, product, cbsz & 3 ? 0 : abid);
  product.lanePattern = d.number("blgp").value_or(0);
  if (1u << cbsz > product.layout.blocks || abid >> cbsz)
    d.reject(
        "has a cbsz or abid beyond its blocks, so its result is undefined");
  finish(d, product, 0,
         [&](unsigned block) { return broadcastBlock(block, cbsz, abid); });
}

/// `cbsz` and `blgp` name the formats of A and B.
static void decodeMixedMfma(Decoding &d) {
  const SmallFloat formats[] = {SmallFloat::fp8(d.traits),
                                SmallFloat::bf8(d.traits), SmallFloat::fp6(),
                                SmallFloat::bf6(), SmallFloat::fp4()};
  MatrixProduct product = takeProduct(d);
  unsigned lowBits = d.bits("op_sel"),
           highBits = d.bits("op_sel_hi", product.isScaled ? 3 : 0);
  for (auto [i, matrix] : enumerate(std::array{&product.a, &product.b})) {
    uint64_t format = d.number(i ? "blgp" : "cbsz").value_or(0);
    if (format >= std::size(formats))
      return d.reject("names no format with its cbsz or blgp");
    *matrix = smallFloatMatrix(d, formats[format]);
    if (!product.isScaled)
      continue;
    // There is room for one of the two among the sources that checkers follow.
    d.inst.src[3] = d.vector();
    matrix->scaleRegister = d.inst.src[3].index;
    matrix->scaleShift = 8 * (lowBits >> i & 1) + 16 * (highBits >> i & 1);
  }
  finish(d, product, 0);
}

static void decodeWmma(Decoding &d) {
  MatrixProduct product = takeProduct(d);
  unsigned low = d.bits("neg_lo");
  if (product.sum.format == Format::Signed) {
    product.a.format = low & 1 ? Format::Signed : Format::Unsigned;
    product.b.format = low & 2 ? Format::Signed : Format::Unsigned;
    product.saturates = d.flag("clamp");
    if (low & 4)
      d.reject("is not implemented with a negated addend");
  } else {
    unsigned high = d.bits("neg_hi");
    product.a.negate = (low & 1) | (high & 1) << 1;
    product.b.negate = (low >> 1 & 1) | (high & 2);
    product.sum.negate = low & 4 ? 3 : 0;
    product.sum.absolute = high & 4;
    if (product.a.bits == 8 && (low | high) & 3)
      d.reject("is not implemented with negated factors");
  }
  if (product.layout.family == Family::WmmaGfx11 && product.sum.bits == 16) {
    unsigned select = d.bits("op_sel");
    product.firstSum = select >> 2 & 1;
    product.sumStep = 2;
    if (select & 3)
      d.reject("is not implemented with op_sel on its factors");
  }
  finish(d, product, d.number("index_key").value_or(0));
}

void hsaco::emulator::addMatrixOps(OperationTable &table) {
  if (table.traits.matrixFamily == Family::Mfma) {
    table.addByPrefix("v_mfma_ v_smfmac_", [](Decoding &d) {
      // The other half of a scaled MFMA, v_mfma_ld_scale_b32, has no shape.
      if (!d.mnemonic.contains('x'))
        return d.reject("is not implemented on its own");
      (d.mnemonic.ends_with("f8f6f4") ? decodeMixedMfma : decodeMfma)(d);
    });
  } else {
    table.addByPrefix("v_wmma_ v_swmmac_", decodeWmma);
  }
}
