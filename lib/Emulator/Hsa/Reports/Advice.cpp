// Tells HIP and OpenMP programs from the others.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reports/Advice.h"

#include "llvm/Support/Path.h"

#include <link.h>

using namespace llvm;

namespace hsaco::emulator::hsa {

constexpr Advice mlir{"use gpu.host_register or gpu.alloc, or compile with "
                      "--place-buffers",
                      "the one from hsa_amd_memory_lock",
                      "copy it with gpu.memcpy"};
constexpr Advice hip{"use hipMalloc, hipHostMalloc or hipHostRegister",
                     "the one from hipHostGetDevicePointer",
                     "copy it with hipMemcpy"};
constexpr Advice openMp{"name it in a map clause, or use omp_target_alloc",
                        "the one from omp_get_mapped_ptr",
                        "copy it with omp_target_memcpy"};

const Advice &adviceForClient() {
  const Advice *advice = &mlir;
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *data) {
        auto &found = *static_cast<const Advice **>(data);
        StringRef name = sys::path::filename(library->dlpi_name);
        if (name.starts_with("libamdhip64"))
          found = &hip;
        else if (name.starts_with("libomptarget"))
          found = &openMp;
        return int(found != &mlir);
      },
      &advice);
  return *advice;
}

} // namespace hsaco::emulator::hsa
