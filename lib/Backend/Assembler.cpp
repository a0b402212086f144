// Drives LLVM's assembler.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Assembler.h"

#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace hsaco;

static void collect(const SMDiagnostic &problem, void *session) {
  using Severity = BackendDiagnostic::Severity;
  if (problem.getKind() == SourceMgr::DK_Note)
    return;
  static_cast<Session *>(session)->report(
      {problem.getKind() == SourceMgr::DK_Error ? Severity::Error
                                                : Severity::Warning,
       problem.getMessage().str(), "", problem.getFilename().str(),
       unsigned(std::max(problem.getLineNo(), 0)),
       unsigned(problem.getColumnNo() + 1)});
}

std::string hsaco::assembleObject(MemoryBufferRef text,
                                  const TargetMachine &machine,
                                  Session &session) {
  // What `.include` names would be missing from the cache key.
  SourceMgr sources(makeIntrusiveRefCnt<vfs::InMemoryFileSystem>());
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(
                                 text.getBuffer(), text.getBufferIdentifier()),
                             SMLoc());
  sources.setDiagHandler(collect, &session);

  const llvm::Target &backend = machine.getTarget();
  const MCSubtargetInfo &subtarget = *machine.getMCSubtargetInfo();
  const MCInstrInfo &instructions = *machine.getMCInstrInfo();
  const MCTargetOptions &options = machine.Options.MCOptions;
  MCContext context(machine.getTargetTriple(), machine.getMCAsmInfo(),
                    machine.getMCRegisterInfo(), &subtarget, &sources,
                    &options);
  context.setDiagnosticHandler(
      [&](const SMDiagnostic &problem, bool, const SourceMgr &,
          std::vector<const MDNode *> &) { collect(problem, &session); });
  std::unique_ptr<MCObjectFileInfo> sections(
      backend.createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(sections.get());

  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  std::unique_ptr<MCAsmBackend> encoder(backend.createMCAsmBackend(
      subtarget, *machine.getMCRegisterInfo(), options));
  std::unique_ptr<MCObjectWriter> writer = encoder->createObjectWriter(stream);
  std::unique_ptr<MCStreamer> streamer(backend.createMCObjectStreamer(
      machine.getTargetTriple(), context, std::move(encoder), std::move(writer),
      std::unique_ptr<MCCodeEmitter>(
          backend.createMCCodeEmitter(instructions, context)),
      subtarget));
  std::unique_ptr<MCAsmParser> parser(
      createMCAsmParser(sources, context, *streamer, *machine.getMCAsmInfo()));
  std::unique_ptr<MCTargetAsmParser> targetParser(
      backend.createMCAsmParser(subtarget, *parser, instructions, options));
  parser->setTargetParser(*targetParser);
  if (parser->Run(/*NoInitialTextSection=*/false) && !session.hasErrors())
    session.report(createStringError("the assembler refuses this file"));
  return bytes.str().str();
}
