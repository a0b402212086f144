// Assembles a few instructions and runs them as one workgroup.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestKernel.h"

#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "gtest/gtest.h"

#include <numeric>

using namespace llvm;
using namespace llvm::amdhsa;
using namespace hsaco::emulator;

static std::vector<uint8_t> textSection(StringRef object) {
  auto file =
      cantFail(object::ObjectFile::createObjectFile({object, "kernel"}));
  for (object::SectionRef section : file->sections())
    if (section.isText())
      return arrayRefFromStringRef(cantFail(section.getContents())).vec();
  return {};
}

static std::vector<uint8_t> assemble(Machine machine, StringRef features,
                                     StringRef text) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
  Triple triple("amdgcn-amd-amdhsa");
  std::string error;
  const Target &target = *TargetRegistry::lookupTarget(triple, error);
  MCTargetOptions options;
  static const MCRegisterInfo *registers = target.createMCRegInfo(triple);
  static const MCInstrInfo *instructions = target.createMCInstrInfo();
  std::unique_ptr<MCAsmInfo> asmInfo(
      target.createMCAsmInfo(*registers, triple, options));
  std::unique_ptr<MCSubtargetInfo> subtarget(
      target.createMCSubtargetInfo(triple, machine.chip, features));
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(text), {});
  MCContext context(triple, asmInfo.get(), registers, subtarget.get(),
                    &sources);
  std::unique_ptr<MCObjectFileInfo> fileInfo(
      target.createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(fileInfo.get());

  SmallString<0> object;
  raw_svector_ostream stream(object);
  std::unique_ptr<MCAsmBackend> backend(
      target.createMCAsmBackend(*subtarget, *registers, options));
  std::unique_ptr<MCObjectWriter> writer = backend->createObjectWriter(stream);
  std::unique_ptr<MCStreamer> streamer(target.createMCObjectStreamer(
      triple, context, std::move(backend), std::move(writer),
      std::unique_ptr<MCCodeEmitter>(
          target.createMCCodeEmitter(*instructions, context)),
      *subtarget));
  std::unique_ptr<MCAsmParser> parser(
      createMCAsmParser(sources, context, *streamer, *asmInfo));
  std::unique_ptr<MCTargetAsmParser> targetParser(
      target.createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*targetParser);
  if (!parser->Run(/*NoInitialTextSection=*/false))
    return textSection(object);
  ADD_FAILURE() << "cannot assemble for " << machine.chip.str();
  return {};
}

static std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  SmallVector<StringRef> pieces;
  text.split(pieces, from);
  return join(pieces, to);
}

template <typename T>
static MemoryRegion regionOf(uint64_t address, T *data, size_t count) {
  return {address, count * sizeof(T), reinterpret_cast<uint8_t *>(data),
          /*writable=*/true};
}

void hsaco::emulator::forEachHostIsa(function_ref<void()> test) {
  test();
  for (auto [name, value] : {std::pair("HSACO_EMULATOR_AVX512", "0"),
                             {"HSACO_EMULATOR_PORTABLE", "1"}}) {
    SCOPED_TRACE(name);
    setenv(name, value, /*overwrite=*/1);
    test();
    unsetenv(name);
  }
}

TestKernel::TestKernel(Machine machine, StringRef body)
    : buffer(128), output(maxBlockSize) {
  std::string text =
      "v_lshlrev_b32 v31, 3, v0;" + body.str() +
      ";s_waitcnt 0; global_store_dwordx2 v31, v[2:3], s[6:7]; s_endpgm";
  text = replaceAll(replaceAll(text, ";", "\n"), "VCC",
                    machine.lanes == 32 ? "vcc_lo" : "vcc");
  TargetId device = cantFail(TargetId::parse(machine.chip));
  const Chip &chip = *device.chip;
  machine.chip = chip.name;
  if (chip.major >= 12)
    text = replaceAll(text, "s_waitcnt 0", "s_wait_idle");
  std::string features = "+wavefrontsize" + std::to_string(machine.lanes);
  code = assemble(machine, features + (chip.major >= 11 ? ",+real-true16" : ""),
                  text);
  program = cantFail(Program::create(device, codeAddress, code));
  std::iota(buffer.begin(), buffer.end(), 100);

  // The hardware puts these two addresses in s[4:5] and s[6:7].
  dispatch.packetAddress = bufferAddress;
  dispatch.queueAddress = 0x200000;
  dispatch.kernargAddress = bufferAddress;
  dispatch.kernelObject = 0x1000;
  dispatch.program = program.get();
  dispatch.memory = this;
  dispatch.ldsBytes = dispatch.privateBytes = 256;
  setThreads(machine.lanes);

  descriptor.kernel_code_entry_byte_offset =
      codeAddress - dispatch.kernelObject;
  descriptor.kernel_code_properties =
      KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER |
      KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR |
      KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR |
      (machine.lanes == 32 ? KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32 : 0);
  // At least 32 VGPRs, and on CDNA as many AGPRs.
  descriptor.compute_pgm_rsrc1 =
      7 | COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_32 |
      COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_16_64 |
      COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP |
      COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE;
  descriptor.compute_pgm_rsrc2 =
      COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT |
      COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X |
      12 << COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT_SHIFT;
  descriptor.compute_pgm_rsrc3 = 7;
}

std::optional<MemoryRegion> TestKernel::find(uint64_t address) const {
  for (const MemoryRegion &region : regions)
    if (address - region.address < region.size)
      return region;
  return std::nullopt;
}

Workgroup::Status TestKernel::run() {
  regions = {regionOf(dispatch.kernelObject, &descriptor, 1),
             regionOf(bufferAddress, buffer.data(), buffer.size()),
             regionOf(dispatch.queueAddress, output.data(), output.size())};
  regions.front().writable = false;
  dispatch.globalShadow.reset();
  Workgroup::Status status = Workgroup::Status::Finished;
  for (uint32_t id = 0; status == Workgroup::Status::Finished &&
                        id * dispatch.workgroupSize[0] < dispatch.gridSize[0];
       ++id)
    status = runWorkgroup(id);
  return status;
}

Workgroup::Status TestKernel::runWorkgroup(uint32_t id) {
  workgroup.start(dispatch, {id, 0, 0});
  Workgroup::Status status = Workgroup::Status::Paused;
  for (unsigned i = 0; i < 500 && status != Workgroup::Status::Finished &&
                       status != Workgroup::Status::Faulted;
       ++i)
    status = workgroup.run(20000);
  return status;
}

std::vector<uint64_t> TestKernel::results() {
  EXPECT_EQ(run(), Workgroup::Status::Finished)
      << workgroup.fault().detail << " at " << workgroup.position().instruction;
  return {output.begin(), output.begin() + dispatch.workgroupSize[0]};
}

Fault TestKernel::fault() {
  EXPECT_EQ(run(), Workgroup::Status::Faulted);
  return workgroup.fault();
}
