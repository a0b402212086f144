// Turns the text of one instruction into its decoded form.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/Decoding.h"
#include "Decode/InstructionClass.h"
#include "Decode/OperationTable.h"
#include "Ops/Floats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hsaco::emulator;

/// A wave32 is too short for AVX-512 to pay.
static HostIsa hostFor(const DecodingContext &context) {
  return context.variant.lanes == 32
             ? std::min(context.table.host, HostIsa::Avx2)
             : context.table.host;
}

Decoding::Decoding(DecodingContext &context, StringRef text, uint32_t encoding,
                   uint64_t nextPc)
    : context(context), traits(context.table.traits),
      lanes(context.variant.lanes), host(hostFor(context)), encoding(encoding),
      nextPc(nextPc), text(text.trim()) {
  auto [name, operands] = this->text.split(' ');
  mnemonic = name;
  for (StringRef ending : {"_dpp", "_sdwa", "_e32", "_e64"})
    mnemonic.consume_back(ending);
  suffix = name.drop_front(mnemonic.size());
  tokenize(operands);
}

void Decoding::tokenize(StringRef operands) {
  unsigned depth = 0, commas = 0;
  size_t start = 0;
  for (size_t i = 0; i <= operands.size(); ++i) {
    char c = i < operands.size() ? operands[i] : ' ';
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    if (depth || (c != ' ' && c != ','))
      continue;
    if (i > start)
      tokens.push_back(operands.slice(start, i));
    commas += c == ',';
    start = i + 1;
  }
  operandCount = std::min<size_t>(commas + 1, tokens.size());
}

Steps Decoding::build() {
  if (context.variant.skipsVectors && isVectorUnit(unitOf(mnemonic)))
    ignoreRest();
  else if (mnemonic.starts_with("v_dual_"))
    buildDual();
  else if (const OperationTable::Builder *builder =
               context.table.find(mnemonic))
    (*builder)(*this);
  else
    reject(OperationTable::whyMissing(mnemonic));

  for (StringRef token : tokens)
    if (!token.empty())
      reject("is not implemented with '" + token + "'");
  if (steps.empty() && inst.run)
    steps.push_back(inst);

  if (context.variant.isObserved)
    classify();
  return std::move(steps);
}

/// Tells observers what the steps are. They see no-ops too.
void Decoding::classify() {
  if (steps.empty()) {
    steps.emplace_back().run = [](Wave &, const Instruction &inst) {
      return inst.next();
    };
    return;
  }
  Unit unit = unitOf(mnemonic);
  for (Instruction &step : steps) {
    step.unit = unit;
    if (unit != Unit::Matrix)
      step.operations = 0;
  }
  auto [first, second] = text.split(" :: ");
  steps.front().operations += flopsPerLane(first) + flopsPerLane(second);
}

void Decoding::buildDual() {
  auto decodeHalf = [&](StringRef half) {
    half.consume_front("v_dual_");
    return decodeOther("v_" + half +
                       (half.starts_with("cndmask") ? ", vcc_lo" : ""));
  };
  auto [first, second] = text.split(" :: ");
  ignoreRest();
  if (lanes != 32)
    return reject("exists only in wave32");
  emitTogether(decodeHalf(first), decodeHalf(second));
}

Instruction Decoding::decodeOther(const Twine &otherText) {
  std::string spelled = otherText.str();
  Decoding other(context, spelled, encoding, nextPc);
  Steps built = other.build();
  if (other.problem().empty() && built.size() == 1)
    return built.front();
  reject(other.problem().empty() ? "is not implemented" : other.problem());
  return {};
}

void Decoding::emitTogether(Instruction first, Instruction second) {
  auto clobbers = [](const Instruction &writer, const Instruction &reader) {
    return any_of(reader.src, [&](const Operand &source) {
      bool isOtherHalf = widthOf(writer.dst.part) == 16 &&
                         is16Bit(source.type) &&
                         shiftOf(source.part) != shiftOf(writer.dst.part);
      return writer.dst.overlaps(source) && !isOtherHalf;
    });
  };
  if (clobbers(first, second))
    std::swap(first, second);
  second.counts = false;
  if (!clobbers(first, second)) {
    steps = {first, second};
    return;
  }

  if (first.dst.count != 1 || first.counter != Counter::None)
    return reject("is not implemented with operands that overlap in this way");
  StringRef half = first.dst.part == Part::High ? ".h" : ".l";
  Instruction move = first.dst.part == Part::Whole
                         ? decodeOther("v_mov_b32 tmp, tmp")
                         : decodeOther("v_mov_b16 tmp" + half + ", tmp" + half);
  move.dstRow = move.dst.index = first.dst.index;
  first.dstRow = first.dst.index = vgpr::temporary;
  steps = {first, second, move};
}

void Decoding::reject(const Twine &why) {
  if (rejection.empty())
    rejection = why.str();
}

void Decoding::skipOperand() {
  if (operandsLeft())
    tokens[nextOperand++] = {};
}

void Decoding::ignoreRest() {
  tokens.clear();
  operandCount = nextOperand = 0;
}

const uint32_t *Decoding::constantRows(uint64_t value) {
  const uint32_t *&known = context.constantRows[value];
  if (!known) {
    auto *rows = static_cast<uint32_t *>(
        context.arena.Allocate(2 * sizeof(Row), Align(64)));
    fillRow<maxLanes>(rows, uint32_t(value));
    fillRow<maxLanes>(rows + maxLanes, uint32_t(value >> 32));
    known = rows;
  }
  return known;
}

static bool parseNamedRegister(StringRef name, Operand &operand) {
  bool isHigh = name.consume_back("_hi");
  bool isHalf = isHigh || name.consume_back("_lo");
  unsigned index = StringSwitch<unsigned>(name)
                       .Case("vcc", sgpr::vcc)
                       .Case("exec", sgpr::exec)
                       .Case("m0", sgpr::m0)
                       .Case("null", sgpr::zero)
                       .Case("flat_scratch", sgpr::flatScratch)
                       .Case("xnack_mask", sgpr::xnackMask)
                       .Case("src_scc", sgpr::scc)
                       .Case("src_shared_base", sgpr::sharedBase)
                       .Case("src_shared_limit", sgpr::sharedLimit)
                       .Case("src_private_base", sgpr::privateBase)
                       .Case("src_private_limit", sgpr::privateLimit)
                       .Default(0);
  if (!index)
    return false;
  operand.kind = Operand::Kind::Scalar;
  operand.index = index + isHigh;
  operand.count = isHalf || index == sgpr::m0 ? 1 : 2;
  return true;
}

/// Parses v7, v7.h, s[4:5], a[0:15] or ttmp9.
static bool parseNumberedRegister(StringRef name, Operand &operand) {
  if (name.consume_back(".l"))
    operand.part = Part::Low;
  else if (name.consume_back(".h"))
    operand.part = Part::High;

  unsigned base = 0, first = 0, last = 0;
  operand.kind = Operand::Kind::Vector;
  operand.count = 1;
  if (name == "tmp") {
    operand.index = vgpr::temporary;
    return true;
  }
  if (name.consume_front("a")) {
    base = vgpr::firstAgpr;
  } else if (!name.consume_front("v")) {
    operand.kind = Operand::Kind::Scalar;
    if (name.consume_front("ttmp"))
      base = sgpr::ttmp;
    else if (!name.consume_front("s"))
      return false;
  }
  name.consume_front("[");
  name.consume_back("]");
  auto [from, to] = name.split(':');
  if (from.getAsInteger(10, first) ||
      (to.empty() ? from : to).getAsInteger(10, last))
    return false;
  operand.index = base + first;
  operand.count = last - first + 1;
  return base + last < (operand.isVector() ? vgpr::temporary : sgpr::m0);
}

static uint64_t inlineFloatBits(double value, Type type) {
  // The hardware's 1/(2 pi) is one unit below the nearest double.
  constexpr uint64_t inverseTwoPi = 0x3fc45f306dc9c882;
  if (is64Bit(type))
    return value > 0.15 && value < 0.16 ? inverseTwoPi
                                        : bit_cast<uint64_t>(value);
  if (type == Type::F16 || type == Type::PairF16)
    return floatToHalf(float(value));
  if (type == Type::BF16 || type == Type::PairBF16)
    return bitsOf(float(value)) >> 16;
  return bitsOf(float(value));
}

static std::optional<uint64_t> parseConstant(StringRef text, Type type) {
  if (text.contains('.')) {
    double value;
    if (!to_float(text, value))
      return std::nullopt;
    return inlineFloatBits(value, type);
  }
  int64_t integer;
  uint64_t literal;
  if (!text.starts_with("0x"))
    return text.getAsInteger(0, integer) ? std::nullopt
                                         : std::optional<uint64_t>(integer);
  if (text.getAsInteger(0, literal))
    return std::nullopt;
  // A literal has 32 bits.
  if (isUInt<32>(literal) && type == Type::F64)
    return literal << 32;
  if (isUInt<32>(literal) && type == Type::I64)
    return SignExtend64<32>(literal);
  return literal;
}

Operand Decoding::parseOperand(StringRef token, Type type) {
  Operand operand;
  if (token == "off")
    return operand;
  StringRef core = token;
  auto unwrap = [&](StringRef open, StringRef close) {
    return core.starts_with(open) && core.consume_back(close) &&
           core.consume_front(open);
  };
  bool isNumber = core.size() > 1 && isDigit(core[1]);
  operand.type = type;
  operand.negate =
      unwrap("neg(", ")") || (!isNumber && core.consume_front("-"));
  operand.absolute = unwrap("|", "|");
  if (unwrap("sext(", ")"))
    operand.rest = Operand::Rest::Sign;
  unwrap("lit(", ")");

  if (isDigit(core.front()) || core.front() == '-') {
    if (std::optional<uint64_t> value = parseConstant(core, type)) {
      operand.kind = Operand::Kind::Constant;
      operand.constant = *value;
      return operand;
    }
  } else if (parseNamedRegister(core, operand) ||
             parseNumberedRegister(core, operand)) {
    if (type != Type::Mask || !operand.isVector())
      return operand;
  }
  reject("is not implemented with the operand '" + token + "'");
  return {};
}

Operand Decoding::source(Type type) {
  if (!operandsLeft() || tokens[nextOperand].empty()) {
    reject("is not implemented with so few operands");
    return {};
  }
  return parseOperand(std::exchange(tokens[nextOperand++], {}), type);
}

Operand Decoding::destination(Type type) {
  Operand operand = source(type);
  if (operand.kind == Operand::Kind::Scalar && operand.index == sgpr::zero)
    operand.index = sgpr::discard;
  else if (!operand.isRegister() ||
           (!operand.isVector() && operand.index >= sgpr::scc))
    reject("cannot write to its destination");
  return operand;
}

Operand Decoding::vector(Type type) {
  Operand operand = source(type);
  if (!operand.isVector())
    reject("is only implemented with a vector register there");
  return operand;
}

Operand Decoding::implicit(StringRef name, Type type) {
  return parseOperand(name, type);
}

Operand Decoding::constant(uint64_t value, Type type) {
  Operand operand;
  operand.kind = Operand::Kind::Constant;
  operand.type = type;
  operand.constant = value;
  return operand;
}

std::optional<StringRef> Decoding::modifier(StringRef name) {
  for (StringRef &token : tokens) {
    StringRef value = token;
    if (value.consume_front(name) &&
        (value.empty() || value.consume_front(":") ||
         (value.consume_front("(") && value.consume_back(")")))) {
      token = {};
      return value;
    }
  }
  return std::nullopt;
}

std::optional<int64_t> Decoding::number(StringRef name) {
  std::optional<StringRef> spelled = modifier(name);
  if (!spelled)
    return std::nullopt;
  int64_t value = 0;
  if (spelled->getAsInteger(0, value))
    reject("is not implemented with '" + name + ":" + *spelled + "'");
  return value;
}

SmallVector<unsigned, 8> Decoding::list(StringRef name) {
  SmallVector<unsigned, 8> elements;
  for (char c : modifier(name).value_or(""))
    if (isDigit(c))
      elements.push_back(c - '0');
  return elements;
}

unsigned Decoding::bits(StringRef name, unsigned absent) {
  SmallVector<unsigned, 8> elements = list(name);
  unsigned result = 0;
  for (auto [i, element] : enumerate(elements))
    result |= element << i;
  return elements.empty() ? absent : result;
}
