// A code object in device memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_LIB_EMULATOR_HSA_LOADER_LOADEDOBJECT_H
#define HSACO_LIB_EMULATOR_HSA_LOADER_LOADEDOBJECT_H

#include "Memory/Memory.h"
#include "hsaco/Emulator/Isa/Workgroup.h"
#include "hsaco/Target/TargetId.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

#include <hsa/hsa.h>

namespace hsaco::emulator::hsa {

/// Why a call or a packet is refused: ROCr's status, and words for the user.
struct Refusal {
  hsa_status_t status;
  std::string message;
};
using MaybeRefusal = std::optional<Refusal>;

/// What the metadata note says of a kernel. It serves checks and reports only:
/// waves start from the packet and the descriptor.
struct KernelMetadata {
  /// Demangled.
  std::string name;
  uint64_t kernargBytes = 0, kernargAlignment = 0;
  uint64_t maxWorkgroupSize = maxBlockSize;
  std::optional<std::array<uint64_t, 3>> requiredWorkgroupSize;
  std::optional<uint64_t> hostcallBufferOffset;
};

/// Adds the kernels of one note to `kernels`, by descriptor symbol.
llvm::Error readMetadata(llvm::StringRef note,
                         llvm::StringMap<KernelMetadata> &kernels);

struct Kernel {
  llvm::amdhsa::kernel_descriptor_t descriptor;
  KernelMetadata metadata;
  /// Totals of its finished dispatches.
  uint64_t dispatches = 0;
  Statistics statistics;

  unsigned waveSize() const {
    return descriptor.kernel_code_properties &
                   llvm::amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32
               ? 32
               : 64;
  }
  bool usesDynamicStack() const {
    return descriptor.kernel_code_properties &
           llvm::amdhsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK;
  }
};

/// A kernel descriptor or a variable.
struct Symbol {
  std::string name;
  uint64_t address = 0, size = 0;
  uint32_t alignment = 1;
  bool isConstant = false;
  unsigned gpu = 0;
  std::optional<Kernel> kernel;
};

/// A running dispatch shares this with its executable, so that destroying that
/// early is reported and is no crash.
struct LoadedObject {
  /// Copies the segments of `image` and relocates them. `externals` gives the
  /// addresses of symbols that it may leave undefined.
  MaybeRefusal load(llvm::StringRef image, unsigned gpu, const TargetId &device,
                    Memory &memory, const llvm::StringMap<uint64_t> &externals);

  unsigned gpu = 0;
  /// The ELF file, for reports.
  std::string file;
  std::vector<uint8_t> bytes;
  /// The device address of `bytes`, and that less their address in the file.
  uint64_t address = 0, bias = 0;
  /// Null if it holds only data.
  std::unique_ptr<Program> program;
  std::vector<Symbol> symbols;
  std::atomic<bool> isFrozen{false}, isUnloaded{false};
};

/// Up to `limit` lines that say where the code at `pcs` (innermost first) came
/// from: "file:line:column in function", through inlined calls.
std::vector<std::string> sourceLines(const LoadedObject &object,
                                     llvm::ArrayRef<uint64_t> pcs,
                                     size_t limit);

} // namespace hsaco::emulator::hsa

#endif // HSACO_LIB_EMULATOR_HSA_LOADER_LOADEDOBJECT_H
