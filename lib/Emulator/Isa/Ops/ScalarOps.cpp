// Scalar integer and bit operations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/OperationTable.h"
#include "Exec/Wave.h"
#include "Ops/Bits.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hsaco::emulator;

namespace {
/// As an operation's last parameter: the scalar condition code, 0 or 1.
using Scc = uint32_t &;

/// Bits that say how an operation's operands are printed.
enum Form : unsigned {
  Plain = 0,
  /// SCC becomes whether the result is not zero.
  TestsResult = 1,
  /// The destination is also the first source.
  Updates = 2,
  /// The last source is a signed 16-bit immediate.
  Short = 4,
};

struct ScalarOperation {
  Handler run;
  unsigned form;
  Type result;
  std::array<Type, 3> sources;
};
} // namespace

template <typename T>
static constexpr Type scalarType() {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, Scc>)
    return Type::None;
  else
    return sizeof(T) == 4        ? Type::U32
           : std::is_signed_v<T> ? Type::I64
                                 : Type::U64;
}

template <typename T>
static HSACO_INLINE T readScalar(Wave &wave, const Operand &operand) {
  if constexpr (std::is_same_v<T, Scc>)
    return wave.sgprs[sgpr::scc];
  else
    return wave.scalar<T>(operand);
}

template <unsigned Form, typename... Sources, typename Function, size_t... I>
static HSACO_INLINE void evaluate(const Function &function, Wave &wave,
                                  const Instruction &inst,
                                  std::index_sequence<I...>) {
  auto result = function(readScalar<Sources>(wave, inst.src[I])...);
  constexpr bool isComparison = std::is_same_v<decltype(result), bool>;
  if constexpr (!isComparison)
    wave.setScalar(inst.dst.index, result);
  if constexpr (isComparison || (Form & TestsResult))
    wave.sgprs[sgpr::scc] = bool(result);
}

template <unsigned Form, typename Function, typename Result,
          typename... Sources>
static ScalarOperation describe(Function function,
                                Result (Function::*)(Sources...) const) {
  static const Function instance = function;
  Handler run = [](Wave &wave, const Instruction &inst) {
    evaluate<Form, Sources...>(instance, wave, inst,
                               std::index_sequence_for<Sources...>());
    return inst.proceed(wave);
  };
  return {run, Form, scalarType<Result>(), {scalarType<Sources>()...}};
}

static Dataflow dataflowOf(StringRef mnemonic) {
  return StringSwitch<Dataflow>(mnemonic.rsplit('_').first)
      .Case("s_mov", Dataflow::Copy)
      .Case("s_cselect", Dataflow::ScalarSelect)
      .Case("s_and", Dataflow::And)
      .Cases({"s_andn2", "s_and_not1"}, Dataflow::AndNot)
      .Case("s_or", Dataflow::Or)
      .Cases({"s_orn2", "s_or_not1"}, Dataflow::OrNot)
      .Case("s_xor", Dataflow::Xor)
      .Default(Dataflow::Unknown);
}

static void addOperation(OperationTable &table, const Twine &spellings,
                         ScalarOperation operation) {
  table.add(spellings, [operation](Decoding &d) {
    Instruction &inst = d.inst;
    inst.run = operation.run;
    inst.mayChain = true;
    inst.dataflow = dataflowOf(d.mnemonic);
    if (operation.result != Type::None)
      inst.dst = d.destination(operation.result);
    unsigned count = 0;
    if (operation.form & Updates)
      inst.src[count++] = inst.dst;
    for (; count < 3 && operation.sources[count] != Type::None; ++count)
      inst.src[count] = d.source(operation.sources[count]);
    if (operation.form & Short)
      inst.src[count - 1].constant = int16_t(inst.src[count - 1].constant);
    if (inst.dst.isVector() || inst.src[0].isVector() || inst.src[1].isVector())
      d.reject("cannot use a vector register");
  });
}

/// `function` is a lambda without captures. A `bool` result goes to SCC.
template <unsigned Form = Plain, typename Function>
static void add(OperationTable &table, const Twine &spellings,
                Function function) {
  addOperation(table, spellings,
               describe<Form>(function, &Function::operator()));
}

static void addArithmetic(OperationTable &table) {
  auto carried = [](uint64_t exact, Scc scc) {
    scc = exact >> 32 != 0;
    return uint32_t(exact);
  };
  auto overflowed = [](int64_t exact, Scc scc) {
    scc = exact != int32_t(exact);
    return uint32_t(exact);
  };
  auto addSigned = [=](int32_t a, int32_t b, Scc scc) {
    return overflowed(int64_t(a) + b, scc);
  };
  auto multiply = [](uint32_t a, uint32_t b) { return a * b; };
  add(table, "s_add_u32 s_add_co_u32", [=](uint32_t a, uint32_t b, Scc scc) {
    return carried(uint64_t(a) + b, scc);
  });
  add(table, "s_sub_u32 s_sub_co_u32", [=](uint32_t a, uint32_t b, Scc scc) {
    return carried(uint64_t(a) - b, scc);
  });
  add(table, "s_addc_u32 s_add_co_ci_u32",
      [=](uint32_t a, uint32_t b, Scc scc) {
        return carried(uint64_t(a) + b + scc, scc);
      });
  add(table, "s_subb_u32 s_sub_co_ci_u32",
      [=](uint32_t a, uint32_t b, Scc scc) {
        return carried(uint64_t(a) - b - scc, scc);
      });
  add(table, "s_add_i32 s_add_co_i32", addSigned);
  add<Updates | Short>(table, "s_addk_i32 s_addk_co_i32", addSigned);
  add(table, "s_sub_i32 s_sub_co_i32", [=](int32_t a, int32_t b, Scc scc) {
    return overflowed(int64_t(a) - b, scc);
  });
  add(table, "s_lshl1_add_u32", [=](uint32_t a, uint32_t b, Scc scc) {
    return carried(uint64_t(a) * 2 + b, scc);
  });
  add(table, "s_lshl2_add_u32", [=](uint32_t a, uint32_t b, Scc scc) {
    return carried(uint64_t(a) * 4 + b, scc);
  });
  add(table, "s_lshl3_add_u32", [=](uint32_t a, uint32_t b, Scc scc) {
    return carried(uint64_t(a) * 8 + b, scc);
  });
  add(table, "s_lshl4_add_u32", [=](uint32_t a, uint32_t b, Scc scc) {
    return carried(uint64_t(a) * 16 + b, scc);
  });
  add(table, "s_add_nc_u64", [](uint64_t a, uint64_t b) { return a + b; });
  add(table, "s_sub_nc_u64", [](uint64_t a, uint64_t b) { return a - b; });
  add(table, "s_mul_u64", [](uint64_t a, uint64_t b) { return a * b; });
  add(table, "s_mul_i32", multiply);
  add<Updates | Short>(table, "s_mulk_i32", multiply);
  add(table, "s_mul_hi_u32",
      [](uint32_t a, uint32_t b) { return Hi_32(uint64_t(a) * b); });
  add(table, "s_mul_hi_i32",
      [](int32_t a, int32_t b) { return Hi_32(int64_t(a) * b); });
  add<TestsResult>(table, "s_abs_i32",
                   [](uint32_t a) { return a >> 31 ? -a : a; });
  add<TestsResult>(table, "s_absdiff_i32", [](uint32_t a, uint32_t b) {
    return (a - b) >> 31 ? b - a : a - b;
  });
}

template <typename T>
static void addOrdering(OperationTable &table, StringRef ending) {
  auto compare = [&](StringRef predicate, auto function) {
    add(table, "s_cmp_" + predicate + ending, function);
    add<std::is_signed_v<T> ? Short : Plain>(
        table, "s_cmpk_" + predicate + ending, function);
  };
  compare("eq", [](T a, T b) { return a == b; });
  compare("lg", [](T a, T b) { return a != b; });
  compare("lt", [](T a, T b) { return a < b; });
  compare("le", [](T a, T b) { return a <= b; });
  compare("gt", [](T a, T b) { return a > b; });
  compare("ge", [](T a, T b) { return a >= b; });
  add(table, "s_min" + ending,
      [](T a, T b, Scc scc) { return (scc = a < b) ? a : b; });
  add(table, "s_max" + ending,
      [](T a, T b, Scc scc) { return (scc = a >= b) ? a : b; });
}

/// EXEC becomes `function(source, EXEC)`, and the destination the old EXEC, or
/// with `SavesNew` the new one.
template <typename T, bool SavesNew, typename Function>
static void addExecUpdate(OperationTable &table, const Twine &spellings,
                          Function function) {
  static const Function instance = function;
  Handler run = [](Wave &wave, const Instruction &inst) {
    T old = T(wave.exec<bitsIn<T>>()),
      exec = instance(wave.scalar<T>(inst.src[0]), old);
    wave.setScalar(sgpr::exec, exec);
    wave.setScalar(inst.dst.index, SavesNew ? exec : old);
    wave.sgprs[sgpr::scc] = exec != 0;
    return inst.proceed(wave);
  };
  addOperation(table, spellings,
               {run, Plain, scalarType<T>(), {scalarType<T>()}});
}

template <typename T>
static void addLogic(OperationTable &table, StringRef ending) {
  auto logic = [&](std::initializer_list<StringRef> names, auto function) {
    for (StringRef name : names) {
      add<TestsResult>(table, "s_" + name + ending, function);
      addExecUpdate<T, false>(table, "s_" + name + "_saveexec" + ending,
                              function);
      if (name.starts_with("andn") || name.starts_with("and_not"))
        addExecUpdate<T, true>(table, "s_" + name + "_wrexec" + ending,
                               function);
    }
  };
  logic({"and"}, [](T a, T b) { return a & b; });
  logic({"or"}, [](T a, T b) { return a | b; });
  logic({"xor"}, [](T a, T b) { return a ^ b; });
  logic({"nand"}, [](T a, T b) { return ~(a & b); });
  logic({"nor"}, [](T a, T b) { return ~(a | b); });
  logic({"xnor"}, [](T a, T b) { return ~(a ^ b); });
  logic({"andn1", "and_not0"}, [](T a, T b) { return ~a & b; });
  logic({"andn2", "and_not1"}, [](T a, T b) { return a & ~b; });
  logic({"orn1", "or_not0"}, [](T a, T b) { return ~a | b; });
  logic({"orn2", "or_not1"}, [](T a, T b) { return a | ~b; });
  add<TestsResult>(table, "s_not" + ending, [](T a) { return ~a; });
}

/// The lowest bit of each group of four says whether any in the group is set.
template <typename T>
static T anyOfQuads(T a) {
  return (a | a >> 1 | a >> 2 | a >> 3) & T(0x1111111111111111);
}

template <typename T>
static void addBitOps(OperationTable &table) {
  using Signed = std::make_signed_t<T>;
  constexpr uint32_t last = bitsIn<T> - 1;
  std::string size = std::to_string(bitsIn<T>), b = "_b" + size;
  addLogic<T>(table, b);
  add(table, "s_mov" + b, [](T a) { return a; });
  add<Updates>(table, "s_cmov" + b,
               [](T old, T a, Scc scc) { return scc ? a : old; });
  add(table, "s_cselect" + b, [](T x, T y, Scc scc) { return scc ? x : y; });
  add<TestsResult>(table, "s_lshl" + b,
                   [](T a, uint32_t by) { return a << (by & last); });
  add<TestsResult>(table, "s_lshr" + b,
                   [](T a, uint32_t by) { return a >> (by & last); });
  add<TestsResult>(table, "s_ashr_i" + size,
                   [](Signed a, uint32_t by) { return a >> (by & last); });
  add<TestsResult>(table, "s_bfe_u" + size, [](T a, uint32_t field) {
    return bitField(a, field & last, field >> 16 & 127);
  });
  add<TestsResult>(table, "s_bfe_i" + size, [](Signed a, uint32_t field) {
    return bitField(a, field & last, field >> 16 & 127);
  });
  add(table, "s_bfm" + b,
      [](uint32_t width, uint32_t at) { return bitMask<T>(width, at); });
  add(table, "s_brev" + b, [](T a) { return reverseBits(a); });
  add<TestsResult>(table, "s_bcnt0_i32" + b,
                   [](T a) { return popcount(T(~a)); });
  add<TestsResult>(table, "s_bcnt1_i32" + b, [](T a) { return popcount(a); });
  add(table, "s_ff0_i32" + b, [](T a) { return trailingZeros(T(~a)); });
  add(table, "s_ff1_i32" + b + " s_ctz_i32" + b,
      [](T a) { return trailingZeros(a); });
  add(table, "s_flbit_i32" + b + " s_clz_i32_u" + size,
      [](T a) { return leadingZeros(a); });
  add(table,
      sizeof(T) == 4 ? "s_flbit_i32 s_cls_i32"
                     : "s_flbit_i32_i64 s_cls_i32_i64",
      [](Signed a) { return leadingSigns(a); });
  add<Updates>(table, "s_bitset0" + b,
               [](T old, uint32_t at) { return old & ~(T(1) << (at & last)); });
  add<Updates>(table, "s_bitset1" + b,
               [](T old, uint32_t at) { return old | T(1) << (at & last); });
  add(table, "s_bitcmp0" + b,
      [](T a, uint32_t at) { return (a >> (at & last) & 1) == 0; });
  add(table, "s_bitcmp1" + b,
      [](T a, uint32_t at) { return (a >> (at & last) & 1) == 1; });
  add<TestsResult>(table, "s_wqm" + b, [](T a) { return anyOfQuads(a) * 15; });
  add<TestsResult>(table, "s_quadmask" + b, [](T a) {
    T quads = 0;
    forEachLane(anyOfQuads(a), [&](unsigned bit) { quads |= T(1) << bit / 4; });
    return quads;
  });
}

void hsaco::emulator::addScalarOps(OperationTable &table) {
  addArithmetic(table);
  addOrdering<uint32_t>(table, "_u32");
  addOrdering<int32_t>(table, "_i32");
  addBitOps<uint32_t>(table);
  addBitOps<uint64_t>(table);
  add(table, "s_cmp_eq_u64", [](uint64_t a, uint64_t b) { return a == b; });
  add(table, "s_cmp_lg_u64", [](uint64_t a, uint64_t b) { return a != b; });
  add(table, "s_movk_i32 s_sext_i32_i16",
      [](uint32_t a) { return SignExtend32<16>(a); });
  add(table, "s_sext_i32_i8", [](uint32_t a) { return SignExtend32<8>(a); });
  add<Updates | Short>(
      table, "s_cmovk_i32",
      [](uint32_t old, uint32_t a, Scc scc) { return scc ? a : old; });
  add(table, "s_pack_ll_b32_b16",
      [](uint32_t a, uint32_t b) { return (a & 0xffff) | b << 16; });
  add(table, "s_pack_lh_b32_b16",
      [](uint32_t a, uint32_t b) { return (a & 0xffff) | (b & 0xffff0000); });
  add(table, "s_pack_hl_b32_b16",
      [](uint32_t a, uint32_t b) { return a >> 16 | b << 16; });
  add(table, "s_pack_hh_b32_b16",
      [](uint32_t a, uint32_t b) { return a >> 16 | (b & 0xffff0000); });
  add(table, "s_bitreplicate_b64_b32", [](uint32_t a) {
    uint64_t doubled = 0;
    forEachLane(a, [&](unsigned bit) { doubled |= uint64_t(3) << 2 * bit; });
    return doubled;
  });
}
