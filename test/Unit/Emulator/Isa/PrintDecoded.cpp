// Prints the steps that each instruction in an object file is decoded to.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/CodeCache.h"
#include "Memory/Addressing.h"
#include "Ops/VectorOperation.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco;
using namespace hsaco::emulator;

/// Registers are numbered as in `Wave`, so that vcc is s106 and a0 is v256.
static void print(StringRef role, const Operand &operand) {
  static const char *types[] = {"none",  "u16", "i16", "f16",  "bf16",
                                "u32",   "i32", "f32", "2i16", "2f16",
                                "2bf16", "u64", "i64", "f64",  "mask"};
  static const char *parts[] = {"",    ".b0", ".b1",   ".b2",   ".b3",
                                ".lo", ".hi", ".lolo", ".hihi", ".hilo"};
  static const char *rests[] = {"", ",sign", ",keep"};
  if (!operand)
    return;
  outs() << ' ' << role << '=' << (operand.negate ? "neg," : "")
         << (operand.negateHigh ? "neghi," : "")
         << (operand.absolute ? "abs," : "");
  if (operand.isRegister())
    outs() << (operand.isVector() ? 'v' : 's') << operand.index
           << (operand.count > 1 ? "x" + utostr(operand.count) : "");
  else
    outs() << formatv("{0:x}", operand.constant);
  outs() << parts[unsigned(operand.part)] << ':'
         << types[unsigned(operand.type)]
         << (operand.part == Part::Whole ? "" : rests[unsigned(operand.rest)]);
}

static void printFlag(StringRef name, bool isSet) {
  if (isSet)
    outs() << ' ' << name;
}

static void print(const Instruction &step) {
  print("dst", step.dst);
  print("flags", step.flags);
  for (auto [i, source] : enumerate(step.src))
    print("src" + utostr(i), source);
  if (step.bytes) {
    static const char *kinds[] = {"read", "write", "atomic", "swap"};
    const auto &details = step.detail<MemoryDetails>();
    outs() << formatv(" {0}={1} offset={2}", kinds[unsigned(details.access)],
                      unsigned(step.bytes), step.immediate);
    printFlag("index", details.hasIndex);
    printFlag("signed", details.isSigned);
    printFlag("coherent", details.isCoherent);
    printFlag("lds", details.goesToLds);
  } else if (step.kernel) {
    const auto &details = step.detail<VectorDetails>();
    printFlag("clamp", details.clamp);
    printFlag(formatv("scale={0}", details.scale).str(), details.scale != 1);
    if (const LaneShuffle *shuffle = details.shuffle)
      outs() << formatv(
          " from={0:$[,]@[d]} enabled={1:x}",
          make_range(shuffle->from.begin(), shuffle->from.begin() + 8),
          shuffle->enabledLanes);
  } else if (step.isBranch) {
    outs() << " target=" << step.immediate - int64_t(step.pc);
  }
}

int main(int argc, char **argv) {
  ExitOnError exitOnError("error: ");
  if (argc != 3) {
    errs() << "usage: print-decoded FILE 32|64\n";
    return 1;
  }
  auto binary = exitOnError(object::ObjectFile::createObjectFile(argv[1]));
  const Chip &chip = exitOnError(
      Chip::fromName(binary.getBinary()->tryGetCPUName().value_or("")));
  for (object::SectionRef section : binary.getBinary()->sections()) {
    if (!section.isText())
      continue;
    ArrayRef<uint8_t> code =
        arrayRefFromStringRef(exitOnError(section.getContents()));
    std::unique_ptr<Program> program =
        exitOnError(Program::create(TargetId(chip), 0, code));
    CodeCache &cache = program->impl().cache(
        {StringRef(argv[2]) == "32" ? 32u : 64u, /*isObserved=*/true});
    for (uint64_t pc = 0, size = 0; pc < code.size(); pc += size) {
      std::string problem = cache.problemAt(pc, size);
      outs() << cache.textAt(pc) << '\n';
      if (!problem.empty()) {
        outs() << "// " << problem << '\n';
        continue;
      }
      for (const Instruction *step = cache.at(pc); step && step->pc == pc;
           step = step->endsTrace ? nullptr : step->next()) {
        outs() << "//";
        print(*step);
        outs() << '\n';
      }
    }
  }
}
