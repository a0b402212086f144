// What a mnemonic says about the cost of its instruction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode/InstructionClass.h"
#include "llvm/ADT/StringExtras.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hsaco::emulator;

Unit hsaco::emulator::unitOf(StringRef mnemonic) {
  static constexpr std::pair<StringLiteral, Unit> prefixes[] = {
      {"v_mfma_ v_smfmac_ v_wmma_ v_swmmac_", Unit::Matrix},
      {"v_", Unit::VectorAlu},
      {"ds_", Unit::Lds},
      {"global_ flat_ scratch_ buffer_", Unit::VectorMemory},
      {"s_load_ s_store_ s_buffer_ s_atomic_ s_mem", Unit::ScalarMemory},
      {"s_branch s_cbranch_ s_setpc_ s_swappc_ s_call_", Unit::Branch},
      {"s_wait s_barrier s_endpgm s_sleep s_sendmsg s_trap s_sethalt",
       Unit::Other}};
  for (auto [list, unit] : prefixes)
    for (StringRef prefix : split(list, ' '))
      if (mnemonic.starts_with(prefix))
        return unit;
  return Unit::ScalarAlu;
}

unsigned hsaco::emulator::flopsPerLane(StringRef text) {
  StringRef name = text.split(' ').first;
  bool isFloat = name.contains("_f16") || name.contains("_bf16") ||
                 name.contains("_f32") || name.contains("_f64");
  if (!name.consume_front("v_") || !isFloat)
    return 0;
  name.consume_front("dual_");
  unsigned elements = name.consume_front("pk_") ? 2 : 1;
  return elements *
         StringSwitch<unsigned>(name.split('_').first)
             .Cases({"add", "sub", "subrev", "mul"}, 1)
             .Cases({"rcp", "rsq", "sqrt", "exp", "log", "sin", "cos"}, 1)
             .StartsWith("fma", 2)
             .StartsWith("mad", 2)
             .Case("mac", 2)
             .StartsWith("dot2", 4)
             .StartsWith("dot4", 8)
             .Default(0);
}
