// Prepares users' files for the compiler.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/Compiler/Input.h"

#include "hsaco/CodeObject/Source.h"
#include "hsaco/Target/Error.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace hsaco;

bool hsaco::mayCrashVerifier(StringRef input) {
  return input.contains("= gpu.launch") || input.contains("dpp");
}

mlir::LogicalResult hsaco::verifyInput(mlir::Operation *root) {
  bool isSafe = true;
  root->walk([&](mlir::Operation *op) {
    StringRef name = op->getName().getStringRef();
    if (op->getNumResults() != 1)
      return;
    mlir::Type type = op->getResult(0).getType();
    if (name == "gpu.launch" && !type) {
      mlir::emitError(op->getLoc(),
                      "'gpu.launch' has a result only if it is 'async'");
      isSafe = false;
    } else if (name == "amdgpu.dpp" && !type.isIntOrFloat()) {
      mlir::emitError(op->getLoc())
          << "'amdgpu.dpp' moves an integer or a float, not " << type
          << "; cast the value to an integer of the same width";
      isSafe = false;
    }
  });
  return isSafe ? mlir::verify(root) : failure();
}

Expected<std::unique_ptr<MemoryBuffer>>
hsaco::decodeInput(std::unique_ptr<MemoryBuffer> file) {
  if (mlir::isBytecode(*file) ||
      identifySource(file->getBuffer().take_front(4)) == SourceKind::Bitcode)
    return file;
  StringRef text = file->getBuffer(), name = file->getBufferIdentifier();
  std::string converted;
  if (hasUTF16ByteOrderMark({text.data(), text.size()})) {
    if (!convertUTF16ToUTF8String(ArrayRef(text.data(), text.size()),
                                  converted))
      return makeError("'{0}' starts as UTF-16 text, but is not", name);
    text = converted;
  }
  text.consume_front("\xEF\xBB\xBF");
  if (text.trim().empty())
    return makeError("'{0}' is empty", name);
  if (text.take_front(4096).contains('\0'))
    return makeError("'{0}' is neither MLIR text nor MLIR bytecode", name);
  // The copy ends in the NUL that the lexer needs.
  return MemoryBuffer::getMemBufferCopy(text, name);
}

Expected<OutputKind> hsaco::parseOutputKind(StringRef text) {
  if (text == "hsaco")
    return OutputKind::Hsaco;
  if (text == "llvm")
    return OutputKind::LlvmIr;
  if (text == "bitcode")
    return OutputKind::Bitcode;
  if (text == "asm")
    return OutputKind::Assembly;
  return makeError("emit is '{0}'; use hsaco, llvm, bitcode or asm", text);
}

Error hsaco::keepOnlyModule(StringRef name, mlir::ModuleOp program) {
  SmallVector<std::string> others;
  bool isFound = false;
  program->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    if (!isa<mlir::gpu::GPUModuleOp>(op))
      return mlir::WalkResult::advance();
    StringRef own = mlir::SymbolTable::getSymbolName(op);
    isFound |= own == name;
    if (own != name) {
      others.push_back(own.str());
      op->erase();
    }
    return mlir::WalkResult::skip();
  });
  if (isFound || others.empty())
    return Error::success();
  return makeError("the input has no GPU module '{0}'; it has '{1}'", name,
                   join(ArrayRef(others).take_front(8), "', '"));
}
