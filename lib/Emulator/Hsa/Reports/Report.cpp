// What the emulator writes to stderr.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/Report.h"

#include "System.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstdio>
#include <hsa/hsa_ext_amd.h>

using namespace llvm;

namespace hsaco::emulator::hsa {

constexpr size_t maxFrames = 8;

void showProgress(StringRef text) {
  static std::atomic<bool> isShown{false};
  // The cursor goes back to the margin, so that other output overwrites this.
  if (isShown.exchange(!text.empty()) || !text.empty())
    std::fprintf(stderr, "\033[K%.*s\r", int(text.size()), text.data());
}

static void printLine(const std::string &line) {
  showProgress("");
  std::fprintf(stderr, "%s\n", line.c_str());
}

static thread_local ReportHandler threadHandler;

void redirectThreadReports(ReportHandler handler) { threadHandler = handler; }

hsa_status_t report(const Refusal &refusal, ReportHandler handler) {
  if (!handler.function) {
    printLine("error: " + refusal.message);
    return refusal.status;
  }
  showProgress("");
  handler.function(refusal.message.c_str(), handler.data);
  return refusal.status;
}

hsa_status_t report(const Refusal &refusal) {
  return report(refusal, threadHandler);
}

static std::string idText(std::array<uint32_t, 3> id) {
  return formatv("({0}, {1}, {2})", id[0], id[1], id[2]);
}

Failure describeStop(const Launch &launch, const Workgroup &workgroup,
                     std::array<uint32_t, 3> id, Refusal reason) {
  Position position = workgroup.position();
  std::string &text = reason.message;
  text += formatv("\n  in workgroup {0}, thread {1}", idText(id),
                  idText(position.thread));
  if (!position.instruction.empty())
    text += "\n  instruction: " + position.instruction;
  SmallVector<uint64_t> pcs{position.pc};
  // A return address belongs to the line after the call.
  for (uint64_t caller : position.callers)
    pcs.push_back(caller - 4);
  std::vector<std::string> lines =
      sourceLines(*launch.code.object, pcs, maxFrames);
  for (auto [index, line] : enumerate(lines))
    text += (index ? "\n  called from " : "\n  at ") + line;
  return {std::move(reason)};
}

static hsa_status_t statusOf(Fault::Kind kind) {
  switch (kind) {
  case Fault::Kind::GlobalAccess:
  case Fault::Kind::PrivateAccess:
  case Fault::Kind::LdsAccess:
    return hsa_status_t(HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION);
  case Fault::Kind::IllegalInstruction:
    return hsa_status_t(HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION);
  case Fault::Kind::BadDescriptor:
    return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  case Fault::Kind::Trap:
    return HSA_STATUS_ERROR_EXCEPTION;
  default:
    // Hardware would not have noticed, so no status fits.
    return HSA_STATUS_ERROR;
  }
}

Failure describeFault(const Launch &launch, const Workgroup &workgroup,
                      std::array<uint32_t, 3> id) {
  const Fault &fault = workgroup.fault();
  const Memory &memory = *launch.system.memory;
  bool isGlobal = fault.kind == Fault::Kind::GlobalAccess;
  Refusal reason = launch.refusal(
      statusOf(fault.kind),
      isGlobal ? memory.describe(fault.address, fault.size, fault.isWrite,
                                 onlyGpu(launch.gpu))
               : fault.detail);
  if (fault.kind == Fault::Kind::BadDescriptor)
    return {reason};

  Failure failure = describeStop(launch, workgroup, id, reason);
  if (fault.otherPc)
    for (const std::string &line :
         sourceLines(*launch.code.object, fault.otherPc, 1))
      failure.message += formatv(
          "\n  the {0} is at {1}",
          fault.kind == Fault::Kind::MissingWait ? "load" : "other access",
          line);
  if (isGlobal && isUInt<48>(fault.address)) {
    std::optional<MemoryRegion> region = memory.find(fault.address, launch.gpu);
    failure.faultAddress = alignDown(fault.address, pageSize);
    failure.isReadOnlyFault = region && fault.isWrite && !region->writable;
  }
  return failure;
}

Statistics &operator+=(Statistics &total, const Statistics &part) {
  total.waves += part.waves;
  total.instructions += part.instructions;
  total.globalBytesRead += part.globalBytesRead;
  total.globalBytesWritten += part.globalBytesWritten;
  total.ldsBytesRead += part.ldsBytesRead;
  total.ldsBytesWritten += part.ldsBytesWritten;
  total.privateBytesRead += part.privateBytesRead;
  total.privateBytesWritten += part.privateBytesWritten;
  return total;
}

void printStatistics(Executable &executable) {
  for (const std::shared_ptr<LoadedObject> &object : executable.objects) {
    for (Symbol &symbol : object->symbols) {
      if (!symbol.kernel || !symbol.kernel->dispatches)
        continue;
      Statistics total = std::exchange(symbol.kernel->statistics, {});
      printLine(formatv("stats: kernel '{0}'\n"
                        "  launches: {1}, waves: {2}, instructions: {3}\n"
                        "  global memory: {4} bytes read, {5} written\n"
                        "  workgroup memory: {6} bytes read, {7} written\n"
                        "  private memory: {8} bytes read, {9} written",
                        symbol.kernel->metadata.name,
                        std::exchange(symbol.kernel->dispatches, 0),
                        total.waves, total.instructions, total.globalBytesRead,
                        total.globalBytesWritten, total.ldsBytesRead,
                        total.ldsBytesWritten, total.privateBytesRead,
                        total.privateBytesWritten));
    }
  }
}

} // namespace hsaco::emulator::hsa
