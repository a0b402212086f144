// Turns the text of one instruction into its decoded form.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_ISA_DECODE_DECODING_H
#define HSACO_LIB_EMULATOR_ISA_DECODE_DECODING_H

#include "Decode/Instruction.h"
#include "hsaco/Target/ChipTraits.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"

#include <map>
#include <optional>
#include <string>

namespace hsaco::emulator {

class OperationTable;

/// The steps of one instruction. The most that there can be must fit inline: a
/// `SmallVector` does not align its heap memory as `Instruction` asks.
using Steps = llvm::SmallVector<Instruction, 3>;

/// The same machine code is decoded anew for each of these.
struct CodeVariant {
  unsigned lanes;
  /// Every instruction is a step that returns to the interpreter's loop.
  bool isObserved = false;
  /// For `s_setvskip`: vector instructions are no-ops.
  bool skipsVectors = false;
};

/// What the instructions of one program, in one variant, are decoded with.
struct DecodingContext {
  const OperationTable &table;
  CodeVariant variant;
  /// With SRAM ECC, a load into half a register clears the other half.
  bool hasSramEcc;
  llvm::BumpPtrAllocator arena;
  std::map<uint64_t, const uint32_t *> constantRows;
  /// The values of each small floating-point format, by its width and bias.
  std::map<std::pair<int, int>, const float *> smallFloatValues;
};

/// One instruction as LLVM prints it. An operation's builder takes operands in
/// order and modifiers by name, and fills in `inst`. Whatever it leaves makes
/// the instruction unsupported, so that nothing is ever silently ignored.
class Decoding {
public:
  /// `encoding` is the instruction's first word.
  Decoding(DecodingContext &context, llvm::StringRef text, uint32_t encoding,
           uint64_t nextPc);

  /// The steps that the instruction becomes; none for a no-op. They are
  /// meaningless if there is a `problem`.
  Steps build();
  const std::string &problem() const { return rejection; }

  Operand source(Type type);
  Operand destination(Type type);
  /// A source or destination that must be VGPRs or AGPRs.
  Operand vector(Type type = Type::U32);
  /// An operand that is not printed, such as "vcc".
  Operand implicit(llvm::StringRef text, Type type);
  Operand constant(uint64_t value, Type type = Type::U32);
  /// How many of the operands have not been taken.
  unsigned operandsLeft() const { return operandCount - nextOperand; }
  void skipOperand();
  /// Takes all that is left, for instructions that are read from `encoding`.
  void ignoreRest();

  /// The value of a modifier `name:value` or `name(value)`; empty for `name`.
  std::optional<llvm::StringRef> modifier(llvm::StringRef name);
  bool flag(llvm::StringRef name) { return modifier(name).has_value(); }
  std::optional<int64_t> number(llvm::StringRef name);
  /// The elements of `name:[1,0,3]`; none if it is absent.
  llvm::SmallVector<unsigned, 8> list(llvm::StringRef name);
  /// `name:[1,0,1]` with its first element in bit 0.
  unsigned bits(llvm::StringRef name, unsigned absent = 0);

  /// Makes the instruction stop the run. `why` follows its name in the report.
  void reject(const llvm::Twine &why);
  /// Decodes other text, which must be one step.
  Instruction decodeOther(const llvm::Twine &text);
  /// Makes the instruction these two steps, which both read before either
  /// writes.
  void emitTogether(Instruction first, Instruction second);

  /// Copies a value to where it lives as long as the instruction.
  template <typename T>
  const T *keep(const T &value) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (context.arena.Allocate<T>()) T(value);
  }
  /// Two rows, that hold the low and the high word in every lane.
  const uint32_t *constantRows(uint64_t value);

  DecodingContext &context;
  const ChipTraits &traits;
  const unsigned lanes;
  const HostIsa host;
  const uint32_t encoding;
  const uint64_t nextPc;
  /// The name, and the suffix that was cut from it: "_e32", "_sdwa" and so on.
  llvm::StringRef mnemonic, suffix;

  /// The result, unless `steps` has any. Without a handler it is a no-op.
  Instruction inst;
  Steps steps;
  /// Set if the next instruction in the code cannot follow this one.
  bool endsTrace = false;

private:
  void tokenize(llvm::StringRef operands);
  Operand parseOperand(llvm::StringRef token, Type type);
  void buildDual();
  void classify();

  llvm::StringRef text;
  /// Operands, then modifiers. Taken ones are empty.
  llvm::SmallVector<llvm::StringRef, 12> tokens;
  unsigned operandCount = 0, nextOperand = 0;
  std::string rejection;
};

} // namespace hsaco::emulator

#endif // HSACO_LIB_EMULATOR_ISA_DECODE_DECODING_H
