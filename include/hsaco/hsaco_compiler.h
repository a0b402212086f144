/* The C API of libhsaco_compiler.so.
 *
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The library has its own LLVM and MLIR, which nothing else in the process can
 * see. All functions may be called from many threads. A crash inside LLVM is an
 * error, but only a process of its own can be stopped if it hangs. */

#ifndef HSACO_HSACO_COMPILER_H
#define HSACO_HSACO_COMPILER_H

#include "hsaco_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hsaco_compiler hsaco_compiler;
typedef struct hsaco_result hsaco_result;

/* Results. What they point to lasts until they are freed. */

typedef struct hsaco_diagnostic {
  /* "error", "warning" or "remark". */
  const char *severity;
  const char *message;
  /* "" and 0 where they are not known. */
  const char *file;
  unsigned line, column;
  /* As the tools print it, with its source line and its notes. */
  const char *text;
} hsaco_diagnostic;

int hsaco_result_succeeded(const hsaco_result *result);
const void *hsaco_result_bytes(const hsaco_result *result, size_t *size);
/* Null for an index past the last. */
const hsaco_diagnostic *hsaco_result_diagnostic(const hsaco_result *result,
                                                size_t index);
void hsaco_result_free(hsaco_result *result);

/* Compiling */

/* It keeps what later calls can use again. 0 threads are one for each core. */
hsaco_compiler *hsaco_compiler_create(unsigned threads);
void hsaco_compiler_destroy(hsaco_compiler *compiler);

typedef struct hsaco_source {
  /* MLIR as text or bytecode, LLVM IR as text or bitcode, or assembly. */
  const void *bytes;
  size_t size;
  /* The file name that diagnostics and line tables have. */
  const char *name;
  /* Each is "NAME=VALUE", and a null pointer ends them. The names are those of
   * the gpu-to-hsaco pass, where a list takes one item at a time, and "emit"
   * and "module" as in hsaco-compile. */
  const char *const *options;
} hsaco_source;

/* The bytes are an image for hsaco_module_load that has the kernels of all
 * modules, or the text that "emit" asks for. */
hsaco_result *hsaco_compile(hsaco_compiler *compiler,
                            const hsaco_source *source);

/* The bytes are the JSON that `hsaco-inspect --json` prints for an image. */
hsaco_result *hsaco_inspect(const void *image, size_t size);

/* Verifying */

typedef struct hsaco_verified_launch {
  const char *kernel;
  uint32_t grid[3], block[3], sharedMemoryBytes;
  /* As for hsaco_kernel_call, which must accept them. */
  size_t argumentCount;
  const hsaco_argument *arguments;
  /* Whether an earlier launch may have changed the module's globals. */
  int hasRunBefore;
  /* Both return 0 for success. `copy` is as hsaco_memory_copy, and may be
   * called from any thread. `run` makes the launch and waits for it. */
  int (*copy)(void *data, void *to, const void *from, size_t size);
  int (*run)(void *data);
  void *data;
} hsaco_verified_launch;

/* Does for one launch what `mlir-rocm-runner --verify` does. `source` is what
 * the kernel was compiled from, with the device's chip alone. The bytes are the
 * line that sums it up. A build without ROCm lacks this function. */
hsaco_result *hsaco_verify(hsaco_compiler *compiler, const hsaco_source *source,
                           const hsaco_verified_launch *launch);

#ifdef __cplusplus
}
#endif

#endif /* HSACO_HSACO_COMPILER_H */
