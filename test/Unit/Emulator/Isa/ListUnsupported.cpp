// Prints each instruction in an object file that the emulator would refuse to
// run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/CodeCache.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hsaco;
using namespace hsaco::emulator;

int main(int argc, char **argv) {
  ExitOnError exitOnError("error: ");
  if (argc != 3) {
    errs() << "usage: list-unsupported FILE 32|64\n";
    return 1;
  }
  auto binary = exitOnError(object::ObjectFile::createObjectFile(argv[1]));
  const Chip &chip = exitOnError(
      Chip::fromName(binary.getBinary()->tryGetCPUName().value_or("")));
  unsigned instructions = 0;
  StringSet<> problems;
  for (object::SectionRef section : binary.getBinary()->sections()) {
    if (!section.isText())
      continue;
    ArrayRef<uint8_t> code =
        arrayRefFromStringRef(exitOnError(section.getContents()));
    std::unique_ptr<Program> program =
        exitOnError(Program::create(TargetId(chip), 0, code));
    CodeCache &cache = program->impl().cache(
        {StringRef(argv[2]) == "32" ? 32u : 64u, /*isObserved=*/true});
    for (uint64_t pc = 0, size = 0; pc < code.size();
         pc += size, ++instructions) {
      std::string problem = cache.problemAt(pc, size);
      // s_code_end pads the section.
      if (!problem.empty() && problems.insert(problem).second &&
          cache.textAt(pc) != "s_code_end")
        outs() << formatv("unsupported: {0}: {1}\n", cache.textAt(pc), problem);
    }
  }
  outs() << formatv("{0}: {1} instructions\n", chip.name, instructions);
}
