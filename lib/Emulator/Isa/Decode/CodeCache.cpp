// Decodes a program's machine code as it is reached.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/CodeCache.h"
#include "Decode/Disassembler.h"
#include "Decode/OperationTable.h"
#include "Observers/WaitChecker.h"
#include "hsaco/Target/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace hsaco;
using namespace hsaco::emulator;

struct CodeCache::Decoded {
  Steps steps;
  uint64_t size = 4;
  bool endsTrace = false;
  std::string problem;
};

CodeCache::CodeCache(Program::Impl &program, CodeVariant variant)
    : program(program), address(program.address), code(program.code),
      entries(code.size() / 4), disassembler(std::make_unique<Disassembler>(
                                    program.table.traits, variant.lanes)),
      context{program.table, variant, program.hasSramEcc} {}

CodeCache::~CodeCache() = default;

CodeCache::Decoded CodeCache::decode(uint64_t pc) {
  Decoded result;
  if (!contains(pc)) {
    result.problem = "the wave ran past the end of the program";
    return result;
  }
  ArrayRef<uint8_t> bytes = code.drop_front(pc - address);
  uint32_t word = support::endian::read32le(bytes.data());
  std::string text = disassembler->disassemble(bytes, result.size);
  if (text.empty()) {
    result.problem = formatv("{0:x8} is not an instruction of {1}", word,
                             context.table.traits.chip->name);
    return result;
  }
  Decoding decoding(context, text, word, pc + result.size);
  result.steps = decoding.build();

  result.endsTrace = decoding.endsTrace;
  if (!decoding.problem().empty())
    result.problem = formatv("the instruction {0} {1}", decoding.mnemonic,
                             decoding.problem());
  return result;
}

static const Instruction *runIllegal(Wave &wave, const Instruction &inst) {
  uint64_t size;
  return wave.fail(inst, Fault::Kind::IllegalInstruction,
                   wave.code->problemAt(inst.pc, size));
}

static void chainSteps(MutableArrayRef<Instruction> trace) {
  // Bounds the stack of a build that makes no tail calls.
  constexpr unsigned mostWeight = 128;
  for (Instruction &step : reverse(trace.drop_back())) {
    step.chains =
        step.mayChain && step.weight + step.next()->weight < mostWeight;
    if (step.chains)
      step.weight += step.next()->weight;
  }
}

/// Decodes from `pc` until control cannot go on to the next instruction, or
/// passes a branch into code that is known.
const Instruction *CodeCache::decodeTrace(uint64_t pc) {
  std::vector<Instruction> &trace = traces.emplace_back();
  SmallVector<std::pair<uint64_t, size_t>> starts;
  unsigned noOps = 0;
  uint64_t start = pc;
  for (bool isAfterBranch = false;;) {
    if ((isAfterBranch && contains(pc) && entry(pc).load()) ||
        noOps == UINT16_MAX) {
      Instruction &jump = trace.emplace_back();
      jump.run = runBranch;
      jump.immediate = jump.pc = pc;
      jump.weight = noOps;
      jump.isBranch = true;
      starts.push_back({start, trace.size() - 1});
      break;
    }
    Decoded decoded = decode(pc);
    if (!decoded.problem.empty()) {
      decoded.steps.assign(1, Instruction{runIllegal});
      decoded.endsTrace = true;
    }
    ++noOps;
    if (!decoded.steps.empty())
      starts.push_back({std::exchange(start, pc + decoded.size), trace.size()});
    for (Instruction &step : decoded.steps) {
      step.pc = pc;
      step.registerBits = WaitChecker::registerBits(step);
      step.weight = std::exchange(noOps, 0);
      trace.push_back(step);
    }
    if (decoded.endsTrace)
      break;
    isAfterBranch = !decoded.steps.empty() && trace.back().isBranch;
    pc += decoded.size;
  }

  trace.shrink_to_fit();
  trace.back().endsTrace = true;
  uint32_t number = program.stepCount.fetch_add(trace.size());
  for (Instruction &step : trace)
    step.number = number++;
  if (!context.variant.isObserved)
    chainSteps(trace);
  for (auto [at, index] : starts)
    if (contains(at) && !entry(at).load())
      entry(at).store(&trace[index], std::memory_order_release);
  return trace.data();
}

const Instruction *CodeCache::at(uint64_t pc) {
  if (!contains(pc))
    return nullptr;
  if (const Instruction *known = entry(pc).load(std::memory_order_acquire))
    return known;
  std::lock_guard lock(mutex);
  const Instruction *known = entry(pc).load();
  return known ? known : decodeTrace(pc);
}

std::string CodeCache::textAt(uint64_t pc) {
  std::lock_guard lock(mutex);
  uint64_t size;
  return contains(pc)
             ? disassembler->disassemble(code.drop_front(pc - address), size)
             : "";
}

std::string CodeCache::problemAt(uint64_t pc, uint64_t &size) {
  std::lock_guard lock(mutex);
  Decoded decoded = decode(pc);
  size = decoded.size;
  return decoded.problem;
}

const Instruction *hsaco::emulator::jumpTo(Wave &wave, const Instruction &inst,
                                           uint64_t pc) {
  if (const Instruction *target = wave.code->at(pc))
    return target;
  return wave.fail(
      inst, Fault::Kind::IllegalInstruction,
      formatv("the wave jumped to {0:x}, which is outside the program", pc));
}

CodeCache &Program::Impl::cache(CodeVariant variant) {
  unsigned i =
      (variant.lanes == 64) + 2 * variant.isObserved + 4 * variant.skipsVectors;
  std::call_once(made[i], [&] { caches[i].emplace(*this, variant); });
  return *caches[i];
}

Program::Program(std::unique_ptr<Impl> state) : state(std::move(state)) {}
Program::~Program() = default;

bool Program::supports(const Chip &chip) { return ChipTraits::of(chip); }

Expected<std::unique_ptr<Program>> Program::create(const TargetId &device,
                                                   uint64_t address,
                                                   ArrayRef<uint8_t> code) {
  const ChipTraits *traits = ChipTraits::of(*device.chip);
  if (!traits)
    return makeError("cannot emulate {0}", device.chip->name);
  if (address % 4)
    return makeError("the code at {0:x} is not aligned to 4 bytes", address);
  const OperationTable &table = OperationTable::get(*traits, chooseHostIsa());
  bool hasSramEcc =
      device.chip->hasSramEcc && device.sramEcc != FeatureSetting::Off;
  return std::unique_ptr<Program>(new Program(
      std::unique_ptr<Impl>(new Impl{table, hasSramEcc, address, code})));
}
