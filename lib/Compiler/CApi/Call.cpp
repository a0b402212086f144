// One call of the compiler's C API, from its source to its result.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Call.h"

#include "hsaco/Compiler/Input.h"
#include "hsaco/Conversion/Passes.h"
#include "hsaco/Target/Error.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"

using namespace llvm;
using namespace hsaco;

/// A context is replaced after this many bytes of source, of which each call
/// counts for at least the second number.
constexpr uint64_t mostWear = 16 << 20, wearOfCall = 32 << 10;

hsaco_result *hsaco_result::finish(Expected<std::string> output) {
  succeeded = bool(output);
  if (succeeded)
    bytes = std::move(*output);
  handleAllErrors(output.takeError(), [&](const ErrorInfoBase &error) {
    if (std::string message = error.message(); !message.empty())
      diagnostics.push_back({"error", strings.save(message).data(), "", 0, 0,
                             strings.save("error: " + message + "\n").data()});
  });
  return this;
}

static Error parseValue(StringRef, StringRef text, std::string &value) {
  value = text;
  return Error::success();
}

static Error parseValue(StringRef, StringRef text, OptionList &list) {
  list.push_back(text.str());
  return Error::success();
}

static Error parseValue(StringRef name, StringRef text, unsigned &value) {
  if (text.getAsInteger(10, value))
    return makeError("{0} is '{1}', which is not a whole number", name, text);
  return Error::success();
}

static Error parseValue(StringRef name, StringRef text, bool &value) {
  value = text == "1" || text == "true";
  if (!value && text != "0" && text != "false")
    return makeError("{0} is '{1}'; use true or false", name, text);
  return Error::success();
}

Error Call::setOption(StringRef name, StringRef value) {
  if (name == "emit")
    return parseOutputKind(value).moveInto(output);
  if (name == "module")
    return parseValue(name, value, module);
  std::pair<unsigned, StringRef> nearest{~0u, ""};
#define HSACO_OPTION(TYPE, FIELD, NAME, DEFAULT, IS_IN_KEY, HELP)              \
  if (name == (NAME))                                                          \
    return parseValue(name, value, options.FIELD);                             \
  nearest = std::min(nearest, {name.edit_distance(NAME), NAME});
#include "hsaco/Conversion/Options.def"
  return makeError("unknown option '{0}'; did you mean '{1}'?", name,
                   nearest.second);
}

Error Call::read(const hsaco_source &source) {
  for (const char *const *option = source.options; option && *option;
       ++option) {
    auto [name, value] = StringRef(*option).split('=');
    if (Error error = setOption(name, value))
      return error;
  }
  auto buffer = decodeInput(MemoryBuffer::getMemBufferCopy(
      {static_cast<const char *>(source.bytes), source.size},
      source.name ? source.name : "<source>"));
  if (!buffer)
    return buffer.takeError();
  sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
  kind = identifySource(file().getBuffer(), file().getBufferIdentifier());
  return Error::success();
}

mlir::OwningOpRef<mlir::ModuleOp> Call::parse() {
  auto program = mlir::parseSourceFile<mlir::ModuleOp>(
      sources, mlir::ParserConfig(&context, /*verifyAfterParse=*/false));
  if (!program || failed(verifyInput(*program)) ||
      failed(outlineKernels(*program)))
    return nullptr;
  if (Error error = module.empty() ? Error::success()
                                   : keepOnlyModule(module, *program)) {
    mlir::emitError(program->getLoc(), toString(std::move(error)));
    return nullptr;
  }
  return program;
}

namespace {
class Collector : public mlir::SourceMgrDiagnosticHandler {
public:
  Collector(SourceMgr &sources, mlir::MLIRContext &context,
            raw_string_ostream &stream, hsaco_result &result)
      : SourceMgrDiagnosticHandler(sources, &context, stream) {
    setHandler([&](mlir::Diagnostic &diagnostic) {
      stream.str().clear();
      emitDiagnostic(diagnostic);
      using Severity = mlir::DiagnosticSeverity;
      Severity severity = diagnostic.getSeverity();
      auto place =
          diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
      result.diagnostics.push_back(
          {severity == Severity::Error     ? "error"
           : severity == Severity::Warning ? "warning"
                                           : "remark",
           result.strings.save(diagnostic.str()).data(),
           place ? result.strings.save(place.getFilename().getValue()).data()
                 : "",
           place ? place.getLine() : 0, place ? place.getColumn() : 0,
           result.strings.save(stream.str()).data()});
    });
  }
};
} // namespace

static std::unique_ptr<hsaco_compiler::Context>
takeContext(hsaco_compiler &owner) {
  std::lock_guard lock(owner.mutex);
  if (!owner.idleContexts.empty()) {
    auto context = std::move(owner.idleContexts.back());
    owner.idleContexts.pop_back();
    return context;
  }
  auto context = std::make_unique<hsaco_compiler::Context>();
  mlir::DialectRegistry registry;
  registerHsacoDialects(registry);
  context->mlir.appendDialectRegistry(registry);
  context->mlir.printOpOnDiagnostic(false);
  if (owner.threads)
    context->mlir.setThreadPool(*owner.threads);
  return context;
}

hsaco_result *Call::run(hsaco_compiler *owner, const hsaco_source *source,
                        function_ref<Expected<std::string>(Call &)> body) {
  auto *result = new hsaco_result;
  if (!owner || !source || !source->bytes)
    return result->finish(makeError("the compiler was given a null pointer"));
  std::unique_ptr<hsaco_compiler::Context> context = takeContext(*owner);
  {
    Call call(owner->compiler, context->mlir);
    std::string text;
    raw_string_ostream stream(text);
    Collector collector(call.sources, call.context, stream, *result);
    Error error = call.read(*source);
    result->finish(error ? std::move(error) : body(call));
  }
  context->wear += std::max<uint64_t>(source->size, wearOfCall);
  std::lock_guard lock(owner->mutex);
  if (context->wear < mostWear)
    owner->idleContexts.push_back(std::move(context));
  return result;
}
