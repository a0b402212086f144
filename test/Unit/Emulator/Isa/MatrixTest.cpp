// Sparse and mixed-format matrix instructions against a product on the host.
// The layouts here go from registers to coordinates, and the emulator's the
// other way.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestKernel.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

#include <numeric>
#include <random>

using namespace llvm;
using namespace hsaco::emulator;

namespace {
/// The k of an element of a lane, given the lane's group: its number over the
/// size.
using KOf = std::function<unsigned(unsigned group, unsigned element)>;

struct Factor {
  /// Null for signed integers.
  const fltSemantics *format;
  unsigned bits, elements;
  KOf k;
};

/// Runs `code` with A in v[4:11], B in v[12:19], indices or scales in v28 and
/// v29, and sums that start as 0 in v[32:47].
class Product {
public:
  Product(Machine machine, unsigned size, unsigned depth, StringRef code)
      : machine(machine), size(size), depth(depth),
        kernel(machine, around(code)) {
    kernel.descriptor.compute_pgm_rsrc1 |= 15;
    kernel.descriptor.compute_pgm_rsrc3 = 15;
    kernel.buffer.assign(64 * wordsPerLane, 0);
  }

  uint32_t &reg(unsigned lane, unsigned index) {
    return kernel.buffer[lane * wordsPerLane + index];
  }
  unsigned random(unsigned limit) { return generator() % limit; }

  /// Fills registers with values that every format has, and returns them by row
  /// or column and k. `place` may move or scale one.
  std::vector<double> fill(
      unsigned first, const Factor &factor,
      function_ref<void(unsigned lane, unsigned element, unsigned &k, double &)>
          place = {}) {
    std::vector<double> matrix(size_t(size) * depth);
    for (unsigned lane = 0; lane < machine.lanes; ++lane) {
      APInt packed(256, 0);
      for (unsigned element = 0; element < factor.elements; ++element) {
        double value = int(random(9)) - 4;
        APInt bits =
            APInt(32, int(value), /*isSigned=*/true).trunc(factor.bits);
        if (factor.format) {
          APFloat number(value);
          bool isInexact;
          number.convert(*factor.format, RoundingMode::TowardZero, &isInexact);
          bits = number.bitcastToAPInt();
        }
        packed.insertBits(bits, element * factor.bits);
        unsigned k = factor.k(lane / size, element);
        if (place)
          place(lane, element, k, value);
        matrix.at(lane % size * depth + k) = value;
      }
      for (unsigned word = 0; word < 8; ++word)
        reg(lane, first + word) = packed.extractBitsAsZExtValue(32, 32 * word);
    }
    return matrix;
  }

  void expect(ArrayRef<double> a, ArrayRef<double> b, bool isInteger) {
    kernel.results();
    std::vector<double> got, wanted;
    for (unsigned lane = 0; lane < machine.lanes; ++lane)
      for (unsigned item = 0; item < size * size / machine.lanes; ++item) {
        unsigned row = machine.chip == "gfx1201"
                           ? lane / 16 % 2 * 8 + lane / 32 * 4 + item
                           : item / 4 * 8 + lane / size * 4 + item % 4;
        wanted.push_back(std::inner_product(&a[row * depth],
                                            &a[row * depth] + depth,
                                            &b[lane % size * depth], 0.0));
        uint32_t sum = reg(lane, 32 + item);
        got.push_back(isInteger ? double(int32_t(sum)) : bit_cast<float>(sum));
      }
    EXPECT_EQ(got, wanted);
  }

private:
  static constexpr unsigned wordsPerLane = 48;

  static std::string around(StringRef code) {
    std::string loads = formatv("v_mul_u32_u24 v1, {0}, v0;", 4 * wordsPerLane),
                stores;
    for (unsigned first : {4, 8, 12, 16, 32, 36, 40, 44}) {
      loads += formatv("global_load_dwordx4 v[{0}:{1}], v1, s[4:5] offset:{2};",
                       first, first + 3, 4 * first);
      stores +=
          formatv(";global_store_dwordx4 v1, v[{0}:{1}], s[4:5] offset:{2}",
                  first, first + 3, 4 * first);
    }
    return loads + "global_load_dwordx2 v[28:29], v1, s[4:5] offset:112;" +
           code.str() + stores;
  }

  Machine machine;
  unsigned size, depth;
  TestKernel kernel;
  std::mt19937 generator{1};
};
} // namespace

/// Each group of lanes has `length` adjacent values of k, and then, `period`
/// on, as many more.
static KOf runs(unsigned length, unsigned period = 0) {
  return [=](unsigned group, unsigned element) {
    return group * length + element % length + element / length * period;
  };
}

static std::string registers(unsigned first, unsigned bits) {
  return bits == 32 ? formatv("v{0}", first).str()
                    : formatv("v[{0}:{1}]", first, first + bits / 32 - 1).str();
}

/// `a.k` counts only the elements that are kept. Their indices start at
/// `firstBit`.
static void expectSparse(Machine machine, StringRef name, unsigned size,
                         unsigned depth, const Factor &a, const Factor &b,
                         StringRef modifiers = "", unsigned firstBit = 0) {
  std::string code = formatv("{0} {1}, {2}, {3}, v28 {4}", name,
                             registers(32, 32 * size * size / machine.lanes),
                             registers(4, a.bits * a.elements),
                             registers(12, b.bits * b.elements), modifiers);
  SCOPED_TRACE(code);
  Product product(machine, size, depth, code);
  unsigned index = 0;
  std::vector<double> left = product.fill(
      4, a, [&](unsigned lane, unsigned element, unsigned &k, double &) {
        index = element % 2 ? index + 1 + product.random(3 - index)
                            : product.random(3);
        product.reg(lane, 28) |= index << (firstBit + 2 * element);
        k = k / 2 * 4 + index;
      });
  product.expect(left, product.fill(12, b), !a.format);
}

static const fltSemantics *const half = &APFloat::IEEEhalf(),
                                 *const e4m3 = &APFloat::Float8E4M3FN(),
                                 *const e5m2 = &APFloat::Float8E5M2();

TEST(Matrix, DenseOnEachHost) {
  forEachHostIsa([] {
    for (const auto &[machine, code, size, depth, factor] :
         {std::tuple(gfx90a,
                     "v_mfma_f32_16x16x16f16 v[32:35], v[4:5], v[12:13], 0", 16,
                     16, Factor{half, 16, 4, runs(4)}),
          {gfx950,
           "v_mfma_i32_32x32x32_i8 v[32:47], v[4:7], v[12:15], 0",
           32,
           32,
           {nullptr, 8, 16, runs(16)}},
          {gfx1201,
           "v_wmma_f32_16x16x16_f16 v[32:39], v[4:7], v[12:15], 0",
           16,
           16,
           {half, 16, 8, runs(4, 8)}}}) {
      SCOPED_TRACE(code);
      Product product(machine, size, depth, code);
      std::vector<double> left = product.fill(4, factor);
      product.expect(left, product.fill(12, factor), !factor.format);
    }
  });
}

TEST(Matrix, SparseMfma) {
  Factor a{half, 16, 4, runs(4)}, b{half, 16, 8, runs(8)};
  expectSparse(gfx942, "v_smfmac_f32_16x16x32_f16", 16, 32, a, b);
  expectSparse(gfx942, "v_smfmac_f32_32x32x16_f16", 32, 16, a, b, "abid:3", 24);
  expectSparse(gfx942, "v_smfmac_f32_32x32x16_f16", 32, 16, a, b,
               "cbsz:1 abid:3", 0);
  expectSparse(gfx942, "v_smfmac_i32_16x16x64_i8", 16, 64,
               {nullptr, 8, 8, runs(8)}, {nullptr, 8, 16, runs(16)}, "abid:1",
               16);
  expectSparse(gfx950, "v_smfmac_f32_16x16x64_f16", 16, 64,
               {half, 16, 8, runs(8)}, {half, 16, 16, runs(8, 32)});
  expectSparse(gfx950, "v_smfmac_f32_32x32x64_fp8_bf8", 32, 64,
               {e4m3, 8, 16, runs(16)}, {e5m2, 8, 32, runs(16, 32)});
}

TEST(Matrix, SparseWmma) {
  const char *halves = "v_swmmac_f32_16x16x32_f16", *signs = "neg_lo:[1,1,0]";
  expectSparse(gfx1201, halves, 16, 32, {half, 16, 8, runs(4, 8)},
               {half, 16, 16, runs(8, 16)}, "index_key:1", 16);
  expectSparse(gfx1201Wide, halves, 16, 32, {half, 16, 4, runs(4)},
               {half, 16, 8, runs(8)}, "index_key:3", 24);
  expectSparse(gfx1201, "v_swmmac_i32_16x16x64_iu4", 16, 64,
               {nullptr, 4, 16, runs(16)}, {nullptr, 4, 32, runs(32)}, signs);
  // In wave64, the second and third groups of lanes change places.
  auto crossed = [](unsigned length) -> KOf {
    return [=](unsigned group, unsigned element) {
      return (group % 2 * 2 + group / 2) * length + element;
    };
  };
  expectSparse(gfx1201Wide, "v_swmmac_f32_16x16x32_bf8_fp8", 16, 32,
               {e5m2, 8, 4, crossed(4)}, {e4m3, 8, 8, crossed(8)});
}

TEST(Matrix, MixedFormatsWithAndWithoutScales) {
  const fltSemantics *formats[] = {e4m3, e5m2, &APFloat::Float6E2M3FN(),
                                   &APFloat::Float6E3M2FN(),
                                   &APFloat::Float4E2M1FN()};
  for (unsigned size : {16, 32})
    for (auto [formatOfA, formatOfB] :
         {std::pair(0, 1), {1, 4}, {2, 0}, {4, 3}})
      for (bool isScaled : {false, true}) {
        unsigned depth = 2048 / size;
        auto factor = [&](unsigned format) {
          unsigned bits = APFloat::getSizeInBits(*formats[format]);
          return Factor{formats[format], bits, 32,
                        bits == 8 ? runs(16, depth / 2) : runs(32)};
        };
        Factor a = factor(formatOfA), b = factor(formatOfB);
        std::string code = formatv(
            "v_mfma{0}_f32_{1}x{1}x{2}_f8f6f4 {3}, {4}, {5}, 0{6} cbsz:{7} "
            "blgp:{8}",
            isScaled ? "_scale" : "", size, depth,
            registers(32, size * size / 2), registers(4, 32 * a.bits),
            registers(12, 32 * b.bits),
            isScaled ? ", v28, v29 op_sel:[1,0,0] op_sel_hi:[0,1,0]" : "",
            formatOfA, formatOfB);
        SCOPED_TRACE(code);
        Product product(gfx950, size, depth, code);
        // A's exponents are in byte 1 of v28, and B's in byte 2 of v29.
        auto fill = [&](unsigned first, const Factor &factor, unsigned scales,
                        unsigned shift) {
          for (unsigned lane = 0; lane < 64; ++lane)
            product.reg(lane, scales) = (125 + product.random(5)) << shift;
          return product.fill(
              first, factor,
              [&](unsigned lane, unsigned, unsigned &k, double &value) {
                if (isScaled)
                  value = std::ldexp(
                      value,
                      int(product.reg(k / 32 * size + lane % size, scales) >>
                          shift) -
                          127);
              });
        };
        std::vector<double> left = fill(4, a, 28, 8);
        product.expect(left, fill(12, b, 29, 16), false);
      }
}
