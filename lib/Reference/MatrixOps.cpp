// Matrix products across a wave: amdgpu's MFMA and WMMA, and gpu.subgroup_mma.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"
#include "Transfer.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace hsaco::reference {
namespace {

/// Where a wave holds one element of a matrix.
struct Holder {
  Slot slot = noSlot;
  unsigned lane = 0;
};

struct Factor {
  ScalarType type;
  bool isUnsigned = false;
  /// By block, then by A's row or B's column, then by k.
  std::vector<Holder> elements;
  /// The same, or empty.
  std::vector<Holder> scales;
};

/// D = A B + C, for each of some blocks.
struct Product {
  Product(Decoder &d, unsigned blocks, unsigned m, unsigned n, unsigned k)
      : blocks(blocks), m(m), n(n), k(k),
        type(d.scalarType(d.op->getResult(0))) {}

  /// Lists `holderOf(block, row, column)` in that order.
  template <typename Fn>
  std::vector<Holder> layOut(unsigned rows, unsigned columns,
                             Fn holderOf) const {
    std::vector<Holder> holders;
    forEachPosition({blocks, rows, columns}, [&](ArrayRef<int64_t> at) {
      holders.push_back(holderOf(at[0], at[1], at[2]));
    });
    return holders;
  }

  void operator()(const Wave &wave) const {
    type.format ? multiplyFloats(wave) : multiplyIntegers(wave);
  }

  unsigned blocks, m, n, k;
  ScalarType type;
  Factor a, b;
  /// By block, row and column, with slots that count from `c` and from
  /// `result`.
  std::vector<Holder> outputs;
  Slot c = 0, result = 0;
  bool negatesProduct = false, negatesC = false, saturates = false;
  /// Of each product, if the factors are cut short first.
  double relativeError = 0;

private:
  std::vector<FloatSum::Term> termsOf(const Factor &factor,
                                      const Wave &wave) const;
  void multiplyFloats(const Wave &wave) const;
  void multiplyIntegers(const Wave &wave) const;
  /// The first of A's and of B's elements that an output takes.
  std::pair<size_t, size_t> factorsOf(size_t output) const {
    return {output / n * k, (output / (m * n) * n + output % n) * k};
  }
};

} // namespace

static Scalar read(const Wave &wave, Holder holder, Slot first = 0) {
  return wave.read(first + holder.slot, holder.lane);
}

std::vector<FloatSum::Term> Product::termsOf(const Factor &factor,
                                             const Wave &wave) const {
  const FloatFormat &scale = FloatFormat::get(APFloat::Float8E8M0FNU());
  std::vector<FloatSum::Term> terms;
  terms.reserve(factor.elements.size());
  for (auto [index, holder] : llvm::enumerate(factor.elements)) {
    FloatSum::Term &term =
        terms.emplace_back(read(wave, holder), *factor.type.format);
    if (!factor.scales.empty())
      term = term * FloatSum::Term(read(wave, factor.scales[index]), scale);
    term.error += relativeError * std::abs(term.value);
  }
  return terms;
}

void Product::multiplyFloats(const Wave &wave) const {
  std::vector<FloatSum::Term> left = termsOf(a, wave), right = termsOf(b, wave);
  for (FloatSum::Term &term : left)
    term.value = negatesProduct ? -term.value : term.value;
  for (auto [index, holder] : llvm::enumerate(outputs)) {
    FloatSum sum(*type.format, /*mayFlush=*/true);
    FloatSum::Term addend(read(wave, holder, c), *type.format);
    addend.value = negatesC ? -addend.value : addend.value;
    sum.add(addend);
    auto [row, column] = factorsOf(index);
    for (unsigned i = 0; i < k; ++i)
      sum.add(left[row + i] * right[column + i]);
    wave.write(result + holder.slot, holder.lane, sum.result());
  }
}

void Product::multiplyIntegers(const Wave &wave) const {
  auto valueOf = [](const Factor &factor, Scalar x) {
    return factor.isUnsigned ? int64_t(x.bits) : factor.type.toSigned(x.bits);
  };
  for (auto [index, holder] : llvm::enumerate(outputs)) {
    Scalar addend = read(wave, holder, c);
    int64_t sum = type.toSigned(addend.bits);
    Doubt doubt = spread(addend);
    auto [row, column] = factorsOf(index);
    for (unsigned i = 0; i < k; ++i) {
      Scalar x = read(wave, a.elements[row + i]),
             y = read(wave, b.elements[column + i]);
      sum += uint64_t(valueOf(a, x)) * valueOf(b, y);
      doubt |= spread(x, y);
    }
    if (saturates)
      sum = std::clamp(sum, llvm::minIntN(type.bits), llvm::maxIntN(type.bits));
    wave.write(result + holder.slot, holder.lane, {type.wrap(sum), doubt});
  }
}

static void emitProduct(Decoder &d, Product product, Value a, Value b,
                        Value c) {
  product.a.type = d.scalarType(a);
  product.b.type = d.scalarType(b);
  product.c = d.slot(c);
  product.result = d.slot(d.op->getResult(0));
  if (!product.a.type.format != !product.type.format ||
      !product.b.type.format != !product.type.format)
    return d.refuse("of both integers and floats");
  emitForEachWave(d, std::move(product));
}

/// Lanes take the rows of A or the columns of B, then the blocks, then runs of
/// k.
static Holder mfmaFactor(const Product &p, Slot first, unsigned block,
                         unsigned row, unsigned k, unsigned bits) {
  unsigned groups = 64 / (p.m * p.blocks), run = p.k / groups;
  // Thirty-two bytes are two runs, one from each half of k.
  if (bits == 8 && run == 32)
    return {first + k / (p.k / 2) * 16 + k % 16, row + p.m * (k / 16 % groups)};
  return {first + k % run, row + p.m * (block + p.blocks * (k / run))};
}

/// Lanes take the columns, then runs of four rows; of one row for f64.
static Holder mfmaOutput(const Product &p, unsigned block, unsigned row,
                         unsigned column) {
  unsigned run = p.type.bits == 64 ? 1 : 4;
  if (p.m == 4)
    return {row % run, column + 4 * (block + p.blocks * (row / run))};
  unsigned groups = 64 / p.n, perBlock = p.m / groups;
  return {block * perBlock + row / (run * groups) * run + row % run,
          column + p.n * (row / run % groups)};
}

static bool layOutMfma(Decoder &d, Product &p, Value a, Value b) {
  unsigned count = p.blocks * p.m * p.k;
  if (d.program.options.waveSize != 64 || p.m != p.n || p.m * p.blocks > 64 ||
      64 * d.width(a) != count || 64 * d.width(b) != count ||
      64 * d.width(d.op->getResult(0)) != p.blocks * p.m * p.n) {
    d.refuse("with this shape");
    return false;
  }
  for (auto [factor, value] : {std::pair{&p.a, a}, {&p.b, b}})
    factor->elements = p.layOut(p.m, p.k, [&, value = value](auto... at) {
      return mfmaFactor(p, d.slot(value), at..., d.scalarType(value).bits);
    });
  p.outputs =
      p.layOut(p.m, p.n, [&](auto... at) { return mfmaOutput(p, at...); });
  return true;
}

static unsigned permuteLane(amdgpu::MFMAPermB kind, unsigned lane) {
  using Kind = amdgpu::MFMAPermB;
  switch (kind) {
  case Kind::none:
    return lane;
  case Kind::bcast_first_32:
    return lane % 32;
  case Kind::bcast_second_32:
    return lane % 32 + 32;
  case Kind::rotate_16_right:
    return (lane + 16) % 64;
  default:
    return lane % 16 + 16 * (unsigned(kind) - unsigned(Kind::bcast_first_16));
  }
}

static void decodeMfma(Decoder &d, amdgpu::MFMAOp op) {
  Product p(d, op.getBlocks(), op.getM(), op.getN(), op.getK());
  if (op.getCbsz() > 4 || 1u << op.getCbsz() > p.blocks)
    return d.refuse("with this cbsz");
  if (!layOutMfma(d, p, op.getSourceA(), op.getSourceB()))
    return;
  // One block's A serves each group of 2^cbsz.
  std::vector<Holder> own = p.a.elements;
  unsigned sharing = 1 << op.getCbsz();
  p.a.elements =
      p.layOut(p.m, p.k, [&](unsigned block, unsigned row, unsigned k) {
        return own[((block - block % sharing + op.getAbid() % sharing) * p.m +
                    row) *
                       p.k +
                   k];
      });
  for (Holder &holder : p.b.elements)
    holder.lane = permuteLane(op.getBlgp(), holder.lane);
  p.negatesProduct = op.getNegateA() != op.getNegateB();
  p.negatesC = op.getNegateC();
  p.relativeError = op.getReducePrecision() ? 0x1p-10 : 0;
  emitProduct(d, p, op.getSourceA(), op.getSourceB(), op.getDestC());
}

static void decodeScaledMfma(Decoder &d, amdgpu::ScaledMFMAOp op) {
  Product p(d, 1, op.getM(), op.getN(), op.getK());
  if (!layOutMfma(d, p, op.getSourceA(), op.getSourceB()))
    return;
  auto layOutScales = [&](Value scales, unsigned index) {
    return p.layOut(p.m, p.k, [&](unsigned, unsigned row, unsigned k) {
      return Holder{d.slot(scales) + index % d.width(scales),
                    row + p.m * (k / 32)};
    });
  };
  p.a.scales = layOutScales(op.getScalesA(), op.getScalesIdxA());
  p.b.scales = layOutScales(op.getScalesB(), op.getScalesIdxB());
  emitProduct(d, p, op.getSourceA(), op.getSourceB(), op.getDestC());
}

/// On gfx11 each 16 lanes hold all of A and of B, and the result is open where
/// their copies differ.
static void emitCheckOfCopies(Decoder &d, amdgpu::WMMAOp op) {
  emitForEachWave(d, [factors = d.slots({op.getSourceA(), op.getSourceB()}),
                      results = d.slots(op.getDestD())](const Wave &wave) {
    bool areSame = llvm::all_of(factors, [&](Slot slot) {
      return llvm::all_of(wave.lanes(), [&](unsigned lane) {
        return wave.read(slot, lane).bits == wave.read(slot, lane % 16).bits;
      });
    });
    for (Slot slot : areSame ? ArrayRef<Slot>() : results)
      for (unsigned thread : wave.threads)
        wave.group[slot][thread].doubt |= Doubt::uncertain();
  });
}

static void decodeWmma(Decoder &d, amdgpu::WMMAOp op) {
  Product p(d, 1, 16, 16, op.getK());
  unsigned groups = d.program.options.waveSize / 16,
           run = d.width(op.getSourceA());
  bool isGfx11 = run == p.k;
  // A 16-bit result of gfx11 takes half of each word.
  unsigned spacing = d.width(op) * groups / 16;
  if ((!isGfx11 && run * groups != p.k) || d.width(op.getSourceB()) != run ||
      spacing != (isGfx11 && p.type.bits == 16 ? 2 : 1))
    return d.refuse("with this shape");
  for (auto [factor, value] :
       {std::pair{&p.a, op.getSourceA()}, {&p.b, op.getSourceB()}})
    factor->elements = p.layOut(
        16, p.k, [&, value = value](unsigned, unsigned row, unsigned k) {
          return Holder{d.slot(value) + k % run, row + 16 * (k / run)};
        });
  p.outputs = p.layOut(16, 16, [&](unsigned, unsigned row, unsigned column) {
    if (isGfx11)
      return Holder{row / groups * spacing + op.getSubwordOffset() % spacing,
                    column + 16 * (row % groups)};
    unsigned count = 16 / groups;
    return Holder{row % count,
                  column + 16 * (row / 8) + 32 * (row % 8 / count)};
  });
  auto isUnsigned = [](Value factor, bool flag) {
    Type type = getElementTypeOrSelf(factor);
    return type.isSignlessInteger() ? flag : type.isUnsignedInteger();
  };
  p.a.isUnsigned = isUnsigned(op.getSourceA(), op.getUnsignedA());
  p.b.isUnsigned = isUnsigned(op.getSourceB(), op.getUnsignedB());
  p.saturates = op.getClamp();
  if (spacing == 2)
    d.gather(d.slot(op),
             SmallVector<Slot>(d.width(op),
                               d.constant(Scalar{0, Doubt::uncertain()})));
  emitProduct(d, p, op.getSourceA(), op.getSourceB(), op.getDestC());
  if (isGfx11)
    emitCheckOfCopies(d, op);
}

/// Which lane holds what of a `!gpu.mma_matrix` is the compiler's choice. Here
/// the lanes take turns, along the rows.
static Holder mmaElement(Decoder &d, Slot first, Value matrix, unsigned row,
                         unsigned column) {
  unsigned index =
      row * cast<gpu::MMAMatrixType>(matrix.getType()).getShape()[1] + column;
  unsigned lanes = d.program.options.waveSize;
  return {first + index / lanes, index % lanes};
}

static void emitRequireWave(Decoder &d) {
  emitForEachWave(d, [](const Wave &wave) {
    if (wave.requireAll("matrix operation") &&
        wave.threads.size() < wave.group.waveSize)
      wave.group.fail(wave.site, wave.first,
                      "a matrix operation needs a full wave of " +
                          Twine(wave.group.waveSize) +
                          " threads, and this one has " +
                          Twine(wave.threads.size()));
  });
}

/// The wave accesses memory as one, so its first lane does so for all.
template <typename Op>
static void decodeMmaTransfer(Decoder &d, Op op, Value memref, Value matrix) {
  ArrayRef<int64_t> shape =
      cast<gpu::MMAMatrixType>(matrix.getType()).getShape();
  Transfer transfer(d, memref, d.slots(op.getIndices()),
                    Transfer::Bounds::Linear);
  if (transfer.elementWidth() != 1)
    return d.refuse("on a memref of vectors");
  int64_t lead = op.getLeadDimension().getSExtValue();
  Slot all = d.temporary(shape[0] * shape[1]);
  std::vector<Holder> holders;
  forEachPosition(shape, [&](ArrayRef<int64_t> at) {
    transfer.add({Slot(all + holders.size()), noSlot, noSlot, noSlot,
                  op.getTranspose().value_or(false) ? at[1] * lead + at[0]
                                                    : at[0] * lead + at[1]});
    holders.push_back(mmaElement(d, d.slot(matrix), matrix, at[0], at[1]));
  });

  bool isLoad = op->getNumResults();
  emitRequireWave(d);
  Steps access =
      d.collect([&] { isLoad ? transfer.emitLoad() : transfer.emitStore(); });
  emitForEachWave(d, [=](const Wave &wave) {
    for (size_t i = 0; !isLoad && i < holders.size(); ++i)
      wave.write(all + i, 0, read(wave, holders[i]));
    wave.group.run(access, wave.threads.take_front());
    for (size_t i = 0; isLoad && i < holders.size(); ++i)
      wave.write(holders[i].slot, holders[i].lane, wave.read(all + i, 0));
  });
}

static void decodeMmaCompute(Decoder &d, gpu::SubgroupMmaComputeOp op) {
  gpu::MMAMatrixType aType = op.getOpA().getType(),
                     bType = op.getOpB().getType();
  Product p(d, 1, aType.getShape()[0], bType.getShape()[1],
            aType.getShape()[1]);
  // The transpose flags only say how the factors were laid out in memory.
  p.a.elements = p.layOut(p.m, p.k, [&](unsigned, unsigned row, unsigned k) {
    return mmaElement(d, d.slot(op.getOpA()), op.getOpA(), row, k);
  });
  p.b.elements = p.layOut(p.n, p.k, [&](unsigned, unsigned column, unsigned k) {
    return mmaElement(d, d.slot(op.getOpB()), op.getOpB(), k, column);
  });
  p.outputs = p.layOut(p.m, p.n, [&](unsigned, unsigned row, unsigned column) {
    return mmaElement(d, 0, op, row, column);
  });
  p.a.isUnsigned = aType.getElementType().isUnsignedInteger();
  p.b.isUnsigned = bType.getElementType().isUnsignedInteger();
  emitRequireWave(d);
  emitProduct(d, p, op.getOpA(), op.getOpB(), op.getOpC());
}

static void decodeMmaElementwise(Decoder &d, gpu::SubgroupMmaElementwiseOp op) {
  using Kind = gpu::MMAElementwiseOp;
  Kind kind = op.getOpType();
  bool isUnary =
      kind == Kind::NEGATEF || kind == Kind::NEGATES || kind == Kind::EXTF;
  ScalarType type = d.scalarType(op);
  StringRef name = stringifyEnum(kind);
  if (op.getArgs().size() != (isUnary ? 1 : 2) ||
      name.ends_with("f") != bool(type.format) ||
      !d.scalarType(op.getArgs()[0]).format != !type.format ||
      d.width(op.getArgs()[0]) != d.width(op))
    return d.refuse("with these operands");
  if (kind == Kind::NEGATES)
    return d.elementwise<1>(
        [=](Scalar x) { return Scalar{type.wrap(-x.bits), spread(x)}; });
  if (kind == Kind::MAXF || kind == Kind::MINF)
    // Nothing says how these treat NaNs and the signs of zeros.
    return d.elementwise<2>([=](Scalar a, Scalar b) {
      Scalar result =
          combine(kind == Kind::MAXF ? Combining::MaxNum : Combining::MinNum,
                  type, a, b);
      if (std::isunordered(type.format->decode(a.bits),
                           type.format->decode(b.bits)))
        result.doubt |= Doubt::uncertain();
      return result;
    });
  d.decodeAs(kind == Kind::NEGATEF ? "arith.negf"
             : kind == Kind::DIVS  ? "arith.divsi"
             : kind == Kind::DIVU  ? "arith.divui"
                                   : ("arith." + name).str());
}

void addMatrixOps(OperationTable &table) {
  table.add(decodeMfma);
  table.add(decodeScaledMfma);
  table.add(decodeWmma);

  table.add([](Decoder &d, gpu::SubgroupMmaLoadMatrixOp op) {
    decodeMmaTransfer(d, op, op.getSrcMemref(), op);
  });
  table.add([](Decoder &d, gpu::SubgroupMmaStoreMatrixOp op) {
    decodeMmaTransfer(d, op, op.getDstMemref(), op.getSrc());
  });
  table.add([](Decoder &d, gpu::SubgroupMmaConstantMatrixOp op) {
    d.gather(d.slot(op), SmallVector<Slot>(d.width(op), d.slot(op.getValue())));
  });
  table.add(decodeMmaCompute);
  table.add(decodeMmaElementwise);
  // Their results depend on which lane holds what.
  table.add({"gpu.subgroup_mma_extract_thread_local",
             "gpu.subgroup_mma_insert_thread_local"},
            [](Decoder &d, Operation *op) {
              for (Slot slot : d.slots(op->getResults()))
                d.map(
                    slot,
                    [](Scalar x) { return Scalar{x.bits, Doubt::uncertain()}; },
                    d.slot(op->getOperand(0)));
            });
}

} // namespace hsaco::reference
