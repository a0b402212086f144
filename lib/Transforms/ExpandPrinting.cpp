// gpu.printf and cf.assert, on the device through ockl's hostcall printf.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hsaco {

std::string printfConversions(StringRef format) {
  std::string conversions;
  format = format.take_until([](char c) { return c == '\0'; });
  while (!(format = format.split('%').second).empty()) {
    StringRef modifiers =
        format.take_front(format.find_first_not_of("-+ #'0123456789.*hljztL"));
    conversions.append(modifiers.count('*'), '*');
    format = format.drop_front(modifiers.size());
    if (!format.empty() && !format.consume_front("%"))
      conversions += format.front();
  }
  return conversions;
}

/// Sends a format and its 64-bit arguments as the rest of `message`.
static void finishMessage(Emitter &b, Value message, Value format,
                          Value formatBytes, ArrayRef<Value> words) {
  constexpr size_t wordsPerPacket = 7;
  message = b.call("__ockl_printf_append_string_n", b.getI64Type(),
                   {message, format, formatBytes, b.i32(words.empty())});
  while (!words.empty()) {
    ArrayRef<Value> packet = words.take_front(wordsPerPacket);
    words = words.drop_front(packet.size());
    SmallVector<Value> arguments{message, b.i32(packet.size())};
    llvm::append_range(arguments, packet);
    arguments.append(wordsPerPacket - packet.size(), b.i64(0));
    arguments.push_back(b.i32(words.empty()));
    message = b.call("__ockl_printf_append_args", b.getI64Type(), arguments);
  }
}

static Value toPrintfWord(Emitter &b, Value value, char conversion) {
  Type type = value.getType(), i64 = b.getI64Type();
  if (isa<FloatType>(type))
    return arith::BitcastOp::create(b, i64,
                                    b.resizeFloat(value, b.getF64Type()));
  bool isSigned = StringRef("di*").contains(conversion) && !type.isInteger(1) &&
                  !type.isUnsignedInteger();
  if (type.isIndex())
    return isSigned ? arith::IndexCastOp::create(b, i64, value)
                    : b.resize(value, i64);
  value = b.viewAs(value, b.getIntegerType(type.getIntOrFloatBitWidth()));
  if (isSigned && type.getIntOrFloatBitWidth() < 64)
    return arith::ExtSIOp::create(b, i64, value);
  return b.resize(value, i64);
}

static bool expandPrintf(gpu::PrintfOp op, Emitter &b) {
  StringRef format =
      op.getFormat().take_until([](char c) { return c == '\0'; });
  std::string conversions = printfConversions(format);
  SmallVector<Value> words;
  for (auto [value, conversion] : llvm::zip(op.getArgs(), conversions))
    words.push_back(toPrintfWord(b, value, conversion));
  Value message = b.call("__ockl_printf_begin", b.getI64Type(), b.i64(0));
  Value text = b.string(format);
  finishMessage(b, message, text, b.i64(format.size() + 1), words);
  b.replaceWith({});
  return true;
}

constexpr StringLiteral assertReporter = "__hsaco_report_assertion";

/// Defines the function that prints a failed assertion. Only the first thread
/// to fail prints. The others wait for it, as their trap would cut it short.
static void defineAssertReporter(Emitter &b, const Target &target) {
  enum Report { Unclaimed, Claimed, Printed };
  OpBuilder::InsertionGuard guard(b);
  b.clearInsertionPoint();
  Type i32 = b.getI32Type(), i64 = b.getI64Type();
  auto flag = LLVM::GlobalOp::create(
      b, i32, /*isConstant=*/false, LLVM::Linkage::Internal,
      b.freshName("__hsaco_assertion"), b.getI32IntegerAttr(Unclaimed),
      /*alignment=*/4, GlobalSpace);
  b.symbols().insert(flag);
  auto function = func::FuncOp::create(
      b, assertReporter,
      b.getFunctionType({LLVM::LLVMPointerType::get(b.getContext()), i64}, {}));
  function.setPrivate();
  function.setNoInline(true);
  b.symbols().insert(function);
  b.setInsertionPointToStart(function.addEntryBlock());

  constexpr auto relaxed = LLVM::AtomicOrdering::monotonic;
  ThreadIds ids(b, target, function);
  Value address = LLVM::AddressOfOp::create(b, flag);
  Value unclaimed = b.i32(Unclaimed), printed = b.i32(Printed);
  Value claim = LLVM::AtomicCmpXchgOp::create(
      b, address, unclaimed, b.i32(Claimed), relaxed, relaxed, "agent");
  Value isFirst = LLVM::ExtractValueOp::create(b, claim, ArrayRef<int64_t>{1});
  b.ifThen(isFirst, [&] {
    SmallVector<Value> place;
    for (unsigned dim : {0, 1, 2})
      place.push_back(b.resize(ids.block(dim), i64));
    for (unsigned dim : {0, 1, 2})
      place.push_back(b.resize(ids.thread(dim), i64));
    finishMessage(b, b.call("__ockl_fprintf_stderr_begin", i64, {}),
                  function.getArgument(0), function.getArgument(1), place);
    LLVM::AtomicRMWOp::create(b, LLVM::AtomicBinOp::xchg, address, printed,
                              relaxed, "agent");
  });

  // The ballot brings the wave together, so no lane spins while one must print.
  Value printedHere = b.isSet(ids.ballot(isFirst));
  b.ifThen(b.bitXor(printedHere, b.constant(b.getI1Type(), 1)), [&] {
    auto wait = scf::WhileOp::create(b, TypeRange(), ValueRange());
    b.createBlock(&wait.getBefore());
    auto state = LLVM::LoadOp::create(b, i32, address, /*alignment=*/4);
    state.setOrdering(relaxed);
    state.setSyncscope("agent");
    scf::ConditionOp::create(b, b.less(state, printed), ValueRange());
    b.createBlock(&wait.getAfter());
    ROCDL::SSleepOp::create(b, /*count=*/2);
    scf::YieldOp::create(b);
  });
  func::ReturnOp::create(b);
}

static bool expandAssert(cf::AssertOp op, Emitter &b, const Target &target) {
  if (!b.symbols().lookup(assertReporter))
    defineAssertReporter(b, target);
  std::string format = assertionFormat(op.getLoc(), op.getMsg()) +
                       " (block (%u, %u, %u), thread (%u, %u, %u))\n";
  b.ifThen(b.bitXor(op.getArg(), b.constant(b.getI1Type(), 1)), [&] {
    b.call(assertReporter, {}, {b.string(format), b.i64(format.size() + 1)});
    LLVM::Trap::create(b);
  });
  b.replaceWith({});
  return true;
}

void populatePrintingExpansions(RewritePatternSet &patterns,
                                ExpansionState &state, const Target &target) {
  addExpansion<gpu::PrintfOp>(patterns, expandPrintf, &state);
  addExpansion<cf::AssertOp>(
      patterns,
      [&target](cf::AssertOp op, Emitter &b) {
        return expandAssert(op, b, target);
      },
      &state);
}

/// Stock lowering aborts, which loses the message along with buffered output.
static bool expandHostAssert(cf::AssertOp op, Emitter &b) {
  b.ifThen(b.bitXor(op.getArg(), b.constant(b.getI1Type(), 1)), [&] {
    constexpr int standardError = 2;
    Value allStreams =
        LLVM::ZeroOp::create(b, LLVM::LLVMPointerType::get(b.getContext()));
    b.call("fflush", b.getI32Type(), allStreams);
    b.call("dprintf", b.getI32Type(),
           {b.i32(standardError),
            b.string(assertionFormat(op.getLoc(), op.getMsg()) + "\n")},
           /*variadic=*/true);
    b.call("_exit", {}, b.i32(1));
  });
  b.replaceWith({});
  return true;
}

void populateHostAssertExpansion(RewritePatternSet &patterns,
                                 ExpansionState &state) {
  addExpansion<cf::AssertOp>(patterns, expandHostAssert, &state);
}

} // namespace hsaco
