// Computes the product of a matrix instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Each sum is made in double precision, in the order of k, which is exact for
// integers, and rounded once. Like the hardware, this ignores EXEC and the
// rounding mode.

#include "Ops/MatrixProduct.h"
#include "Ops/Floats.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace hsaco::emulator;

using Format = Matrix::Format;

namespace {
/// An operand as numbers, by element and then by lane.
struct alignas(64) Unpacked {
  static constexpr unsigned mostElements = 32;
  double *element(unsigned index) { return values + index * maxLanes; }
  double values[mostElements * maxLanes];
};
} // namespace

/// Loops take this many lanes at a time.
constexpr unsigned strip = 16;

template <typename Convert>
static HSACO_INLINE void unpackWith(const Row *rows, const Matrix &matrix,
                                    unsigned lanes, Unpacked &out,
                                    Convert convert) {
  for (unsigned element = 0; element < matrix.elements; ++element) {
    unsigned bit = element * matrix.bits, shift = bit % 32;
    HSACO_ONE_COPY
    for (size_t first = 0; first < lanes; first += strip) {
      const uint32_t *from = rows[bit / 32] + first;
      double *to = out.element(element) + first;
      HSACO_INDEPENDENT_LANES
      for (size_t lane = 0; lane < strip; ++lane)
        to[lane] = convert(from[lane] >> shift, from[lane + maxLanes], shift);
    }
  }
}

/// With the host's instruction for it, where the compiler offers that.
template <HostIsa Host>
static HSACO_INLINE float widenHalf(uint32_t half) {
#if defined(__x86_64__) && defined(__FLT16_MAX__)
  if constexpr (Host != HostIsa::Portable)
    return bit_cast<_Float16>(uint16_t(half));
#endif
  return halfToFloat(half);
}

template <HostIsa Host>
static HSACO_INLINE void unpackRegisters(const Row *rows, const Matrix &matrix,
                                         unsigned lanes, bool flushes,
                                         Unpacked &out) {
  auto read = [&](auto convert) HSACO_INLINE_LAMBDA {
    unpackWith(rows, matrix, lanes, out,
               [=](uint32_t raw, uint32_t, unsigned)
                   HSACO_INLINE_LAMBDA { return convert(raw); });
  };
  unsigned unused = 32 - matrix.bits;
  switch (matrix.format) {
  case Format::F64:
    return unpackWith(rows, matrix, lanes, out,
                      [](uint32_t low, uint32_t high, unsigned) {
                        return bit_cast<double>(Make_64(high, low));
                      });
  case Format::F32:
    return flushes ? read([](uint32_t raw) { return flushed(asFloat(raw)); })
                   : read([](uint32_t raw) { return asFloat(raw); });
  case Format::XF32:
    return read([](uint32_t raw) {
      return asFloat(bitsOf(quieted(asFloat(raw))) & ~0x1fffu);
    });
  case Format::F16:
    return flushes ? read([](uint32_t raw) {
      return halfToFloat(flushedHalf(raw));
    })
                   : read([](uint32_t raw) HSACO_INLINE_LAMBDA {
                       return widenHalf<Host>(raw);
                     });
  case Format::BF16:
    return flushes
               ? read([](uint32_t raw) { return flushed(bfloatToFloat(raw)); })
               : read([](uint32_t raw) { return bfloatToFloat(raw); });
  case Format::SmallFloat:
    // An element of six bits may go on in the next register.
    return unpackWith(
        rows, matrix, lanes, out,
        [=, values = matrix.values](uint32_t low, uint32_t next,
                                    unsigned shift) {
          return values[(low | next << 1 << (31 - shift)) << unused >> unused];
        });
  case Format::Signed:
    return read([=](uint32_t raw) { return int32_t(raw << unused) >> unused; });
  case Format::Unsigned:
    return read([=](uint32_t raw) { return int32_t(raw << unused >> unused); });
  }
}

static double constantAddend(const Operand &operand, const Matrix &matrix) {
  return matrix.format == Format::F64      ? bit_cast<double>(operand.constant)
         : matrix.format == Format::Signed ? double(int32_t(operand.constant))
         : matrix.format == Format::F16    ? halfToFloat(operand.constant)
                                           : asFloat(operand.constant);
}

static void applySigns(const Matrix &matrix, unsigned lanes, Unpacked &out) {
  for (unsigned element = 0; element < matrix.elements; ++element)
    for (double &value : MutableArrayRef(out.element(element), lanes)) {
      value = matrix.absolute ? std::fabs(value) : value;
      value = matrix.negate >> element % 2 & 1 ? -value : value;
    }
}

static void permuteLanes(const Matrix &matrix, unsigned pattern,
                         Unpacked &out) {
  for (unsigned element = 0; element < matrix.elements; ++element) {
    double old[maxLanes];
    std::copy_n(out.element(element), maxLanes, old);
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      out.element(element)[lane] = old[permutedLane(lane, pattern)];
  }
}

static void applyScales(const Wave &wave, const MatrixLayout &layout,
                        const Matrix &matrix, Unpacked &out) {
  double factors[maxLanes];
  for (unsigned lane = 0; lane < maxLanes; ++lane) {
    uint8_t exponent =
        wave.vgprs[matrix.scaleRegister][lane] >> matrix.scaleShift;
    factors[lane] = exponent == 0xff
                        ? NAN
                        : std::ldexp(1.0, exponent - exponentBias<float>);
  }
  for (unsigned k = 0; k < layout.depth; ++k)
    for (unsigned i = 0; i < layout.size; ++i)
      out.values[matrix.starts[k] + i] *= factors[k / 32 * layout.size + i];
}

static void packInAnyFormat(Row *rows, const MatrixProduct &product,
                            bool flushes, bool saturates, Unpacked &sums) {
  const Matrix &sum = product.sum;
  double largest = !saturates || sum.format == Format::BF16 ? HUGE_VAL
                   : sum.format == Format::F16
                       ? 65504
                       : std::numeric_limits<float>::max();
  for (unsigned element = product.firstSum; element < sum.elements;
       element += product.sumStep) {
    for (unsigned lane = 0; lane < product.layout.lanes; ++lane) {
      double value = sums.element(element)[lane];
      double limited =
          std::isfinite(value) ? std::clamp(value, -largest, largest) : value;
      if (sum.format == Format::F32) {
        rows[element][lane] =
            bitsOf(flushes ? flushed(float(limited)) : float(limited));
      } else if (sum.format == Format::Signed) {
        rows[element][lane] =
            saturates ? toInteger<int32_t>(value) : int64_t(value);
      } else if (sum.format == Format::F64) {
        rows[2 * element][lane] = Lo_32(bitsOf(value));
        rows[2 * element + 1][lane] = Hi_32(bitsOf(value));
      } else {
        float narrow = roundToOdd(limited);
        uint32_t half = sum.format == Format::F16 ? floatToHalf(narrow)
                                                  : floatToBfloat(narrow);
        uint32_t &word = rows[element / 2][lane];
        word = element % 2 ? (word & 0xffff) | half << 16
                           : (word & 0xffff0000) | half;
      }
    }
  }
}

static HSACO_INLINE void packSingles(Row *rows, unsigned elements,
                                     unsigned lanes, Unpacked &sums) {
  for (unsigned element = 0; element < elements; ++element)
    for (size_t first = 0; first < lanes; first += strip) {
      HSACO_INDEPENDENT_LANES
      for (size_t lane = 0; lane < strip; ++lane)
        rows[element][first + lane] =
            bitsOf(float(sums.element(element)[first + lane]));
    }
}

/// For f64, whose products are not exact, and for blocks that are too small for
/// vectors.
static HSACO_INLINE void accumulateByElement(const MatrixProduct &product,
                                             const double *a, const double *b,
                                             double *sums) {
  const MatrixLayout &layout = product.layout;
  for (unsigned row = 0; row < layout.blocks * layout.size; ++row)
    for (unsigned first = row / layout.size * layout.depth, k = first;
         k < first + layout.depth; ++k) {
      double *sum = sums + product.sum.starts[row],
             factor = a[product.a.starts[k] + row % layout.size];
      for (unsigned left = 0; left < layout.size; left += 4)
        for (unsigned column = left; column < left + 4; ++column)
          sum[column] =
              std::fma(factor, b[product.b.starts[k] + column], sum[column]);
    }
}

/// Works on tiles of `Rows` by two vectors, which should fill half of the
/// host's registers. The products are exact, so fusing them changes nothing.
template <unsigned Rows, unsigned Width>
static HSACO_INLINE void accumulate(const MatrixProduct &product,
                                    const double *a, const double *b,
                                    double *sums) {
#ifdef __clang__
#pragma clang fp contract(fast)
#endif
  using Doubles = typename VectorOf<double, Width>::Type;
  const MatrixLayout &layout = product.layout;
  const size_t size = layout.size, depth = layout.depth;
  for (size_t block = 0; block < layout.blocks; ++block) {
    const uint16_t *columnsOfA = product.a.starts + block * depth,
                   *rowsOfB = product.b.starts + block * depth,
                   *rowsOfSum = product.sum.starts + block * size;
    for (size_t top = 0; top < size; top += Rows)
      for (size_t left = 0; left < size; left += 2 * Width) {
        Doubles tile[Rows][2];
        for (unsigned row = 0; row < Rows; ++row)
          for (unsigned i = 0; i < 2; ++i)
            tile[row][i] = reinterpret_cast<Doubles *>(
                sums + rowsOfSum[top + row] + left)[i];
        for (size_t k = 0; k < depth; ++k) {
          const double *x = a + columnsOfA[k] + top;
          const auto *y =
              reinterpret_cast<const Doubles *>(b + rowsOfB[k] + left);
          for (unsigned row = 0; row < Rows; ++row)
            for (unsigned i = 0; i < 2; ++i)
              tile[row][i] += x[row] * y[i];
        }
        for (unsigned row = 0; row < Rows; ++row)
          for (unsigned i = 0; i < 2; ++i)
            reinterpret_cast<Doubles *>(sums + rowsOfSum[top + row] + left)[i] =
                tile[row][i];
      }
  }
}

static HSACO_INLINE void accumulateSparse(const MatrixProduct &product,
                                          const uint32_t *indices,
                                          const double *a, const double *b,
                                          double *sums) {
  const MatrixLayout &layout = product.layout;
  for (unsigned row = 0; row < layout.size; ++row)
    for (unsigned kept = 0; kept < layout.depth / 2; ++kept) {
      unsigned place = product.a.starts[kept] + row;
      unsigned shift = product.indexShift + 2 * (place / maxLanes);
      unsigned k = kept / 2 * 4 + (indices[place % maxLanes] >> shift & 3);
      double *sum = sums + product.sum.starts[row];
      for (unsigned column = 0; column < layout.size; ++column)
        sum[column] += a[place] * b[product.b.starts[k] + column];
    }
}

/// Whether each group of 16 lanes repeats the first.
static HSACO_INLINE bool repeatsInEachGroup(const Wave &wave,
                                            const Operand &operand) {
  Chunk differences = {};
  for (const Row &row : ArrayRef(&wave.vgprs[operand.index], operand.count)) {
    differences |= chunks(row)[1] ^ chunks(row)[0];
    if (wave.lanes == 64)
      differences |=
          (chunks(row)[2] ^ chunks(row)[0]) | (chunks(row)[3] ^ chunks(row)[0]);
  }
  return isZero(differences);
}

static const Instruction *failUnrepeated(Wave &wave, const Instruction &inst,
                                         unsigned factor) {
  const Operand &operand = inst.src[factor];
  unsigned lane = strip;
  while (all_of(ArrayRef(&wave.vgprs[operand.index], operand.count),
                [&](const Row &row) { return row[lane] == row[lane - strip]; }))
    ++lane;
  return wave.fail(inst, Fault::Kind::IllegalInstruction,
                   std::string("WMMA on gfx11 needs each group of 16 lanes to "
                               "hold the same matrix ") +
                       "AB"[factor] + ", and they differ",
                   lane);
}

template <HostIsa Host>
static HSACO_INLINE const Instruction *multiply(Wave &wave,
                                                const Instruction &inst) {
  const auto &product = inst.detail<MatrixProduct>();
  const MatrixLayout &layout = product.layout;
  bool repeatsFactors = layout.family == MatrixLayout::Family::WmmaGfx11;
  for (unsigned i = 0; repeatsFactors && i < 2; ++i)
    if (!repeatsInEachGroup(wave, inst.src[i]))
      return failUnrepeated(wave, inst, i);

  bool followsMode = product.a.format == Format::F32;
  bool flushesInputs = product.alwaysFlushes ||
                       (followsMode && wave.mode.flushesInputs(Type::F32));
  bool flushesResults = product.alwaysFlushes ||
                        (followsMode && wave.mode.flushesResults(Type::F32));
  Unpacked operands[3];
  auto &[a, b, sums] = operands;
  const Matrix *matrices[] = {&product.a, &product.b, &product.sum};
  HSACO_ONE_COPY
  for (unsigned i = 0; i < 3; ++i) {
    const Matrix &matrix = *matrices[i];
    const Operand &source = inst.src[i];
    unsigned lanes = repeatsFactors && i < 2 ? strip : layout.lanes;
    if (source.isVector())
      unpackRegisters<Host>(&wave.vgprs[source.index], matrix, lanes,
                            flushesInputs, operands[i]);
    else
      std::fill_n(operands[i].values, matrix.elements * maxLanes,
                  constantAddend(source, matrix));
    if (matrix.negate || matrix.absolute)
      applySigns(matrix, lanes, operands[i]);
    if (product.isScaled && i < 2)
      applyScales(wave, layout, matrix, operands[i]);
  }
  if (product.lanePattern)
    permuteLanes(product.b, product.lanePattern, b);

  if (product.isSparse)
    accumulateSparse(product, wave.vgprs[inst.src[3].index], a.values, b.values,
                     sums.values);
  else if (layout.size == 4 || product.a.format == Format::F64)
    accumulateByElement(product, a.values, b.values, sums.values);
  else
    accumulate<Host == HostIsa::Avx512 ? 8 : 4, 2 << unsigned(Host)>(
        product, a.values, b.values, sums.values);

  // FP16_OVFL limits every result of an MFMA, and the f16 ones of a WMMA.
  bool saturates =
      product.saturates || (wave.mode.saturatesOverflow() &&
                            (layout.family == MatrixLayout::Family::Mfma ||
                             product.sum.format == Format::F16));
  Row *dst = &wave.vgprs[inst.dst.index];
  if (product.sum.format == Format::F32 && !flushesResults && !saturates)
    packSingles(dst, product.sum.elements, layout.lanes, sums);
  else
    packInAnyFormat(dst, product, flushesResults, saturates, sums);
  return inst.next();
}

Handler hsaco::emulator::chooseProductHandler(HostIsa host) {
  return HostVariants<multiply<HostIsa::Portable>, multiply<HostIsa::Avx2>,
                      multiply<HostIsa::Avx512>>::pick(host);
}
