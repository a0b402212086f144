// The dense matrix instructions: MFMA on CDNA and WMMA on RDNA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The hardware's order of summation is not documented. Each sum is made in
// double precision, which is exact for integers, and rounded once. Like the
// hardware, these ignore EXEC and the rounding mode.

#include "Floats.h"
#include "MatrixLayout.h"
#include "OperationTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {

enum class Format : uint8_t {
  F64,
  F32,
  XF32,
  F16,
  BF16,
  Fp8,
  Bf8,
  Signed,
  Unsigned
};

struct Matrix {
  Format format = Format::F32;
  unsigned bits = 32;
  /// In the order in which the product wants its elements.
  const MatrixPlace *places = nullptr;
  unsigned count = 0;
  /// Bit 0 is for even elements of a lane, and bit 1 for odd ones.
  unsigned negate = 0;
  bool absolute = false;
};

struct Product {
  MatrixLayout layout;
  /// `sum` is both C and D.
  Matrix a, b, sum;
  bool saturates = false;
  /// gfx90a flushes denormals when the factors have 16 bits.
  bool alwaysFlushes = false;
};

/// The most elements in a factor, and in a sum.
constexpr unsigned maxFactor = 1024, maxSum = 2048;

} // namespace

template <typename Convert>
static HSACO_INLINE void gather(const Wave &wave, const Operand &operand,
                                const Matrix &matrix, double *values,
                                Convert convert) {
  if (!operand.isVector()) {
    std::fill_n(values, matrix.count, convert(operand.constant));
    return;
  }
  const Row *rows = &wave.vgprs[operand.index];
  for (unsigned i = 0; i < matrix.count; ++i) {
    auto [lane, element] = matrix.places[i];
    unsigned bit = element * matrix.bits;
    uint64_t raw = rows[bit / 32][lane] >> bit % 32;
    values[i] = convert(
        matrix.bits == 64 ? Make_64(rows[bit / 32 + 1][lane], raw) : raw);
  }
}

static HSACO_INLINE void readMatrix(const Wave &wave, const Operand &operand,
                                    const Matrix &matrix, bool flushes,
                                    double *values) {
  auto read = [&](auto convert) {
    gather(wave, operand, matrix, values, convert);
  };
  auto single = [&](float value) { return flushes ? flushed(value) : value; };
  switch (matrix.format) {
  case Format::F64:
    read([](uint64_t raw) { return bit_cast<double>(raw); });
    break;
  case Format::F32:
    read([&](uint32_t raw) { return single(asFloat(raw)); });
    break;
  case Format::XF32:
    read([](uint32_t raw) {
      return asFloat(bitsOf(quieted(asFloat(raw))) & ~0x1fffu);
    });
    break;
  case Format::F16:
    read([&](uint32_t raw) {
      return halfToFloat(flushes ? flushedHalf(raw) : raw);
    });
    break;
  case Format::BF16:
    read([&](uint32_t raw) { return single(bfloatToFloat(raw)); });
    break;
  case Format::Fp8:
  case Format::Bf8: {
    const hsaco::Chip &chip = *wave.group->chip;
    SmallFloat format = matrix.format == Format::Fp8 ? SmallFloat::fp8(chip)
                                                     : SmallFloat::bf8(chip);
    read([&](uint32_t raw) { return format.decode(raw); });
    break;
  }
  case Format::Signed:
    read([&](uint32_t raw) { return SignExtend32(raw, matrix.bits); });
    break;
  case Format::Unsigned:
    read([&](uint32_t raw) {
      return raw & maskTrailingOnes<uint32_t>(matrix.bits);
    });
    break;
  }
  if (!matrix.negate && !matrix.absolute)
    return;
  for (unsigned i = 0; i < matrix.count; ++i) {
    double value = matrix.absolute ? std::fabs(values[i]) : values[i];
    values[i] =
        matrix.negate >> matrix.places[i].element % 2 & 1 ? -value : value;
  }
}

static HSACO_INLINE void writeSums(Wave &wave, const Operand &operand,
                                   const Product &product, bool flushes,
                                   const double *values) {
  const Matrix &sum = product.sum;
  Row *rows = &wave.vgprs[operand.index];
  for (unsigned i = 0; i < sum.count; ++i) {
    auto [lane, element] = sum.places[i];
    double value = values[i];
    if (sum.format == Format::F32) {
      rows[element][lane] =
          bitsOf(flushes ? flushed(float(value)) : float(value));
    } else if (sum.format == Format::Signed) {
      rows[element][lane] =
          product.saturates ? toInteger<int32_t>(value) : int64_t(value);
    } else if (sum.format == Format::F64) {
      rows[2 * element][lane] = Lo_32(bitsOf(value));
      rows[2 * element + 1][lane] = Hi_32(bitsOf(value));
    } else {
      float narrow = roundToOdd(value);
      uint32_t half = sum.format == Format::F16 ? floatToHalf(narrow)
                                                : floatToBfloat(narrow);
      uint32_t &word = rows[element / 2][lane];
      word = element % 2 ? (word & 0xffff) | half << 16
                         : (word & 0xffff0000) | half;
    }
  }
}

template <unsigned Size>
static HSACO_INLINE void accumulate(const MatrixLayout &layout, const double *a,
                                    const double *b, double *sums) {
  for (unsigned row = 0; row < layout.blocks * Size; ++row) {
    std::array<double, Size> sum;
    std::copy_n(sums + row * Size, Size, sum.begin());
    const double *right = b + row / Size * layout.depth * Size;
    for (unsigned k = 0; k < layout.depth; ++k)
      for (unsigned column = 0; column < Size; ++column)
        sum[column] = std::fma(a[row * layout.depth + k],
                               right[k * Size + column], sum[column]);
    std::copy_n(sum.begin(), Size, sums + row * Size);
  }
}

/// The first lane that does not repeat the one 16 below it.
static std::optional<unsigned> findUnrepeatedLane(const Wave &wave,
                                                  const Operand &operand) {
  for (unsigned lane = 16; lane < wave.lanes; ++lane)
    for (unsigned i = operand.index; i < operand.index + operand.count; ++i)
      if (wave.vgprs[i][lane] != wave.vgprs[i][lane - 16])
        return lane;
  return std::nullopt;
}

static HSACO_INLINE const Instruction *multiply(Wave &wave,
                                                const Instruction &inst) {
  const Product &product = inst.detail<Product>();
  const MatrixLayout &layout = product.layout;
  if (layout.family == MatrixLayout::Family::WmmaGfx11)
    for (unsigned i = 0; i < 2; ++i)
      if (std::optional<unsigned> lane = findUnrepeatedLane(wave, inst.src[i]))
        return wave.fail(inst, Fault::Kind::IllegalInstruction,
                         std::string("WMMA on gfx11 needs each group of 16 "
                                     "lanes to hold the same matrix ") +
                             "AB"[i] + ", and they differ",
                         lane);

  bool followsMode = product.a.format == Format::F32;
  bool flushesInputs = product.alwaysFlushes ||
                       (followsMode && wave.mode.flushesInputs(Type::F32));
  bool flushesResults = product.alwaysFlushes ||
                        (followsMode && wave.mode.flushesResults(Type::F32));
  double a[maxFactor], b[maxFactor], sums[maxSum];
  const Matrix *matrices[] = {&product.a, &product.b, &product.sum};
  double *values[] = {a, b, sums};
  for (unsigned i = 0; i < 3; ++i)
    readMatrix(wave, inst.src[i], *matrices[i], flushesInputs, values[i]);
  if (layout.size == 4)
    accumulate<4>(layout, a, b, sums);
  else if (layout.size == 16)
    accumulate<16>(layout, a, b, sums);
  else
    accumulate<32>(layout, a, b, sums);
  writeSums(wave, inst.dst, product, flushesResults, sums);
  return inst.next();
}

static Matrix matrixOf(StringRef type) {
  return StringSwitch<Matrix>(type)
      .Case("f64", {Format::F64, 64})
      .Case("f32", {Format::F32, 32})
      .Case("xf32", {Format::XF32, 32})
      .Case("f16", {Format::F16, 16})
      .Case("bf16", {Format::BF16, 16})
      .Case("fp8", {Format::Fp8, 8})
      .Case("bf8", {Format::Bf8, 8})
      .Case("i32", {Format::Signed, 32})
      .Case("i8", {Format::Signed, 8})
      .Case("iu8", {Format::Unsigned, 8})
      .Case("iu4", {Format::Unsigned, 4});
}

/// Reads a name such as v_mfma_f32_32x32x4_2b_f16, v_mfma_f32_32x32x4bf16_1k or
/// v_wmma_f32_16x16x16_fp8_bf8, and takes the operands.
static Product takeProduct(Decoding &d, MatrixLayout::Family family) {
  auto [sumType, rest] =
      d.mnemonic.drop_front(StringRef("v_mfma_").size()).split('_');
  Product product{{family, d.lanes, 0, 0, /*blocks=*/1}};
  MatrixLayout &layout = product.layout;
  for (unsigned *number : {&layout.size, &layout.size, &layout.depth}) {
    rest.consumeInteger(10, *number);
    rest = rest.ltrim(number == &layout.depth ? '_' : 'x');
  }
  if (isDigit(rest.front()))
    rest = rest.split('_').second;
  rest.consume_back("_1k");
  auto [typeOfA, typeOfB] = rest.split('_');
  product.a = matrixOf(typeOfA);
  product.b = matrixOf(typeOfB.empty() ? typeOfA : typeOfB);
  product.sum = matrixOf(sumType);
  layout.factorBits = product.a.bits;
  layout.sumBits = product.sum.bits;

  Instruction &inst = d.inst;
  inst.dst = d.vector();
  inst.src[0] = d.vector();
  inst.src[1] = d.vector();
  inst.src[2] = d.source(layout.sumBits == 64   ? Type::F64
                         : layout.sumBits == 32 ? Type::F32
                                                : Type::F16);
  const Operand &addend = inst.src[2];
  if (addend.kind == Operand::Kind::Scalar ||
      (product.sum.format == Format::BF16 && addend.constant))
    d.reject("is not implemented with this scalar as its addend");
  // Older names do not say how many blocks there are.
  if (family == MatrixLayout::Family::Mfma)
    layout.blocks = inst.dst.count * 32 * d.lanes /
                    (layout.size * layout.size * layout.sumBits);
  return product;
}

/// Lists `placeOf(block, row, column)` of every element, in that order.
static void
listPlaces(Decoding &d, Matrix &matrix, unsigned blocks, unsigned rows,
           unsigned columns,
           function_ref<MatrixPlace(unsigned, unsigned, unsigned)> placeOf) {
  matrix.count = blocks * rows * columns;
  MatrixPlace *places = d.context.arena.Allocate<MatrixPlace>(matrix.count);
  for (unsigned i = 0; i < matrix.count; ++i)
    places[i] = placeOf(i / (rows * columns), i / columns % rows, i % columns);
  matrix.places = places;
}

namespace {

/// The modifiers that move elements.
struct Swizzle {
  unsigned cbsz = 0, abid = 0, blgp = 0;
  bool sumsInHighHalves = false;
};

} // namespace

static void finish(Decoding &d, Product product, Swizzle swizzle) {
  const MatrixLayout &layout = product.layout;
  if (!d.problem().empty())
    return;
  listPlaces(d, product.a, layout.blocks, layout.size, layout.depth,
             [&](unsigned block, unsigned row, unsigned k) {
               return layout.factor(
                   broadcastBlock(block, swizzle.cbsz, swizzle.abid), row, k);
             });
  listPlaces(d, product.b, layout.blocks, layout.depth, layout.size,
             [&](unsigned block, unsigned k, unsigned column) {
               MatrixPlace place = layout.factor(block, column, k);
               place.lane = permutedLane(place.lane, swizzle.blgp);
               return place;
             });
  listPlaces(d, product.sum, layout.blocks, layout.size, layout.size,
             [&](unsigned block, unsigned row, unsigned column) {
               MatrixPlace place = layout.sum(block, row, column);
               place.element += swizzle.sumsInHighHalves;
               return place;
             });
  d.inst.details = d.keep(product);
  d.inst.run = HostVariants<multiply>::pick(d.useAvx2);
}

static void decodeMfma(Decoding &d) {
  Product product = takeProduct(d, MatrixLayout::Family::Mfma);
  product.alwaysFlushes = d.chip.minor == 0 && product.a.bits == 16;
  Swizzle swizzle;
  if (product.a.format == Format::F64) {
    unsigned negate = d.bits("neg");
    product.a.negate = negate & 1 ? 3 : 0;
    product.b.negate = negate & 2 ? 3 : 0;
    product.sum.negate = negate & 4 ? 3 : 0;
  } else {
    swizzle.cbsz = d.number("cbsz").value_or(0);
    swizzle.abid = d.number("abid").value_or(0);
    swizzle.blgp = d.number("blgp").value_or(0);
  }
  if (1u << swizzle.cbsz > product.layout.blocks ||
      swizzle.abid >> swizzle.cbsz)
    d.reject(
        "has a cbsz or abid beyond its blocks, so its result is undefined");
  finish(d, product, swizzle);
}

static void decodeWmma(Decoding &d) {
  bool isGfx11 = d.chip.major == 11;
  Product product = takeProduct(d, isGfx11 ? MatrixLayout::Family::WmmaGfx11
                                           : MatrixLayout::Family::WmmaGfx12);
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
  Swizzle swizzle;
  if (isGfx11 && product.sum.bits == 16) {
    unsigned select = d.bits("op_sel");
    swizzle.sumsInHighHalves = select & 4;
    if (select & 3)
      d.reject("is not implemented with op_sel on its factors");
  }
  finish(d, product, swizzle);
}

void hsaco::emulator::addMatrixOps(OperationTable &table) {
  auto add = [&](StringRef start, StringRef endings,
                 OperationTable::Builder builder) {
    for (StringRef ending : split(endings, ' '))
      table.add(start + ending, builder);
  };
  if (table.chip.major >= 11) {
    add("v_wmma_f32_16x16x16_", "f16 bf16 fp8_fp8 fp8_bf8 bf8_fp8 bf8_bf8",
        decodeWmma);
    add("v_wmma_",
        "f16_16x16x16_f16 bf16_16x16x16_bf16 i32_16x16x16_iu8 i32_16x16x16_iu4 "
        "i32_16x16x32_iu4",
        decodeWmma);
  } else if (table.chip.minor == 0) {
    add("v_mfma_f32_32x32x",
        "1f32 2f32 4f16 8f16 2bf16 4bf16 4bf16_1k 8bf16_1k", decodeMfma);
    add("v_mfma_f32_16x16x",
        "1f32 4f32 4f16 16f16 2bf16 8bf16 4bf16_1k 16bf16_1k", decodeMfma);
    add("v_mfma_f32_4x4x", "1f32 4f16 2bf16 4bf16_1k", decodeMfma);
    add("v_mfma_i32_", "32x32x4i8 32x32x8i8 16x16x4i8 16x16x16i8 4x4x4i8",
        decodeMfma);
    add("v_mfma_f64_", "16x16x4f64 4x4x4f64", decodeMfma);
  } else {
    add("v_mfma_f32_32x32x",
        "1_2b_f32 2_f32 4_xf32 4_2b_f16 8_f16 16_f16 4_2b_bf16 8_bf16 16_bf16 "
        "16_fp8_fp8 16_fp8_bf8 16_bf8_fp8 16_bf8_bf8",
        decodeMfma);
    add("v_mfma_f32_16x16x",
        "1_4b_f32 4_f32 8_xf32 4_4b_f16 16_f16 32_f16 4_4b_bf16 16_bf16 "
        "32_bf16 32_fp8_fp8 32_fp8_bf8 32_bf8_fp8 32_bf8_bf8",
        decodeMfma);
    add("v_mfma_f32_4x4x", "1_16b_f32 4_16b_f16 4_16b_bf16", decodeMfma);
    add("v_mfma_i32_",
        "32x32x4_2b_i8 32x32x16_i8 32x32x32_i8 16x16x4_4b_i8 16x16x32_i8 "
        "16x16x64_i8 4x4x4_16b_i8",
        decodeMfma);
    add("v_mfma_f64_", "16x16x4_f64 4x4x4_4b_f64", decodeMfma);
  }
}
