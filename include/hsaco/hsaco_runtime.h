/* The C API of libhsaco_runtime.so.
 *
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * A function that can fail returns null on success, and else an error that the
 * caller frees. Work that names no stream runs in the order of the calls: after
 * all earlier work of its device, and before all later work. Of that, only
 * launches return before it is done. After a kernel has failed, every call that
 * launches or waits returns that error, until hsaco_device_reset. All functions
 * may be called from many threads, but a handle must not be in use while it is
 * closed or destroyed. */

#ifndef HSACO_HSACO_RUNTIME_H
#define HSACO_HSACO_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hsaco_error hsaco_error;
typedef struct hsaco_options hsaco_options;
typedef struct hsaco_system hsaco_system;
typedef struct hsaco_device hsaco_device;
typedef struct hsaco_stream hsaco_stream;
typedef struct hsaco_event hsaco_event;
typedef struct hsaco_module hsaco_module;
typedef struct hsaco_kernel hsaco_kernel;

/* Errors */

typedef enum hsaco_error_kind {
  HSACO_ERROR_NONE,
  HSACO_ERROR_OTHER,
  /* A launch's arguments do not fit its kernel. Nothing was launched. */
  HSACO_ERROR_ARGUMENT,
  /* A kernel faulted, trapped or timed out, or streams raced. On the emulator
   * the message has its whole report. */
  HSACO_ERROR_KERNEL
} hsaco_error_kind;

/* Valid until the error is freed. */
const char *hsaco_error_message(const hsaco_error *error);
hsaco_error_kind hsaco_error_get_kind(const hsaco_error *error);
void hsaco_error_free(hsaco_error *error);

/* Options. They start as the environment's; null options mean just those. */

hsaco_error *hsaco_options_create(hsaco_options **options);
/* The names are "device", "index", "hsa-library", "timeout" and "stack-bytes",
 * and for the emulator "chip", "check", "stats", "profile", "strict",
 * "threads", "memory" and "segv-handler". A switch is "0" or "1". */
hsaco_error *hsaco_options_set(hsaco_options *options, const char *name,
                               const char *value);
void hsaco_options_destroy(hsaco_options *options);

/* The system: the one HSA library that a process uses at a time. It is open for
 * as long as this or any device is. Open it to list the devices. */

hsaco_error *hsaco_system_open(const hsaco_options *options,
                               hsaco_system **system);
void hsaco_system_close(hsaco_system *system);
size_t hsaco_system_device_count(const hsaco_system *system);
/* Both are "" for an index past the last. */
const char *hsaco_system_device_name(const hsaco_system *system, size_t index);
const char *hsaco_system_device_target(const hsaco_system *system,
                                       size_t index);

/* Devices */

/* Opens a device, or returns the same handle if it is open. `choice` is "auto",
 * "gpu" or "emulator", and `emulatedChip` a name such as "gfx942". Either may
 * be null, to follow HSACO_DEVICE and HSACO_EMULATOR_CHIP. Says so on stderr if
 * "auto" finds no GPU. */
hsaco_error *hsaco_device_open(const char *choice, const char *emulatedChip,
                               hsaco_device **device);
/* The same with any options. The note is left to hsaco_device_note. */
hsaco_error *hsaco_device_open_with(const hsaco_options *options,
                                    hsaco_device **device);
/* Undoes one open; calling it is optional. The last cancels what still runs and
 * frees the device's memory. Its modules, streams and events then give errors,
 * and are still to be unloaded or destroyed. */
void hsaco_device_close(hsaco_device *device);
/* Cancels what still runs, and forgets a failure. Memory, modules and streams
 * stay, but for what kernels have allocated themselves. */
hsaco_error *hsaco_device_reset(hsaco_device *device);
const char *hsaco_device_name(const hsaco_device *device);
/* The target id to compile for, such as "gfx942:sramecc+:xnack-". */
const char *hsaco_device_target(const hsaco_device *device);
/* Why this is the emulator, if a GPU was looked for; else "". */
const char *hsaco_device_note(const hsaco_device *device);
/* "index", "is_emulator", "memory_bytes", "compute_units", "wave_size" or
 * "max_lds_bytes"; or a count since it was opened: "packets", "copies",
 * "signals", "interrupts" or "host_waits". */
hsaco_error *hsaco_device_query(const hsaco_device *device, const char *name,
                                uint64_t *value);
/* Waits for all work so far, and returns the error of any that failed. */
hsaco_error *hsaco_device_synchronize(hsaco_device *device);

/* On the emulator, counts what the launches of all devices do between these two
 * calls, which wait for this device. `json` is as for --profile, and lasts
 * until the thread's next call. */
hsaco_error *hsaco_device_begin_profile(hsaco_device *device);
hsaco_error *hsaco_device_end_profile(hsaco_device *device, const char **json);

/* Memory */

/* Memory on the device, which the host reaches only by copies. */
hsaco_error *hsaco_memory_allocate(hsaco_device *device, size_t size,
                                   void **address);
/* Memory that the host and all devices use at the same address. */
hsaco_error *hsaco_memory_allocate_shared(hsaco_device *device, size_t size,
                                          void **address);
/* Waits for the work that could be using it. Works after a failure too. */
hsaco_error *hsaco_memory_free(hsaco_device *device, void *address);
/* Either side may be host memory or any device's. They must not overlap. */
hsaco_error *hsaco_memory_copy(hsaco_device *device, void *to, const void *from,
                               size_t size);
/* Lets a kernel's pointer arguments point into existing host memory. */
hsaco_error *hsaco_memory_register(hsaco_device *device, void *address,
                                   size_t size);
hsaco_error *hsaco_memory_unregister(hsaco_device *device, void *address);

/* Modules and kernels */

/* Loads a code object, an offload bundle, or a host library with HIP code. LLVM
 * IR, bitcode and assembly are compiled first, alone or in a bundle. The image
 * is not needed afterwards. With a `size` of 0, its headers give the size, or a
 * NUL ends its text. Each device needs a module of its own. */
hsaco_error *hsaco_module_load(hsaco_device *device, const void *image,
                               size_t size, hsaco_module **module);
/* The module and its kernels are gone afterwards, even on an error. */
hsaco_error *hsaco_module_unload(hsaco_module *module);
size_t hsaco_module_kernel_count(const hsaco_module *module);
/* "" for an index past the last. */
const char *hsaco_module_kernel_name(const hsaco_module *module, size_t index);
hsaco_error *hsaco_module_find_kernel(hsaco_module *module, const char *name,
                                      const hsaco_kernel **kernel);

/* "sgprs", "vgprs", "agprs", "lds_bytes", "scratch_bytes", "wave_size",
 * "max_block_size", or "required_block_x", "_y" or "_z" (0 for any). */
hsaco_error *hsaco_kernel_query(const hsaco_kernel *kernel, const char *name,
                                uint64_t *value);

/* A size, stride or offset that is not known until the launch. */
#define HSACO_DYNAMIC INT64_MIN

typedef enum hsaco_parameter_kind {
  HSACO_PARAMETER_VALUE,
  /* An address alone, of which nothing more is known. */
  HSACO_PARAMETER_POINTER,
  HSACO_PARAMETER_MEMREF
} hsaco_parameter_kind;

/* One argument of hsaco_kernel_call. Its pointers last as long as the module.
 */
typedef struct hsaco_parameter {
  hsaco_parameter_kind kind;
  /* As MLIR prints them: "memref<?xvector<4xf32>>" and "f32". In code from
   * another compiler, the source's type name if it was kept, and "". */
  const char *type, *elementType;
  /* The scalars in a value or an element: 4 for vector<4xf32>, 2 for complex.
   */
  size_t vectorLength;
  /* Of a value or a pointer; 0 for a memref. */
  size_t bytes;
  size_t rank;
  const int64_t *sizes, *strides;
  int64_t offset;
} hsaco_parameter;

size_t hsaco_kernel_parameter_count(const hsaco_kernel *kernel);
hsaco_error *hsaco_kernel_parameter(const hsaco_kernel *kernel, size_t index,
                                    hsaco_parameter *parameter);

/* Launches `grid` workgroups of `block` work-items. `values[i]` is the address
 * of argument i and `sizes[i]` its size, which must be what the kernel
 * declares. The value of an OpenCL `local` pointer is its memory's size, as a
 * uint32_t. */
hsaco_error *
hsaco_kernel_launch(hsaco_device *device, const hsaco_kernel *kernel,
                    const uint32_t grid[3], const uint32_t block[3],
                    uint32_t sharedMemoryBytes, size_t argumentCount,
                    const void *const *values, const size_t *sizes);

/* The rank of an argument that is no memref. */
#define HSACO_VALUE (-1)

typedef struct hsaco_argument {
  /* The scalar at the bottom, such as "f32"; null leaves it unchecked. An
   * integer of the right size stands for any type but f16, f32 and f64. */
  const char *elementType;
  /* The value, or the memref's first element in allocated or registered memory.
   * An `index` may always be given as an int64_t. */
  const void *data;
  /* Of the value, or of one element. */
  size_t bytes;
  int rank;
  /* The strides count elements; null means row-major. */
  const int64_t *sizes, *strides;
} hsaco_argument;

/* A launch with one argument for each of the kernel's MLIR arguments. They are
 * checked against its signature, and each memref against its buffer's bounds.
 * Where the kernel takes a plain pointer, give a contiguous memref or a value.
 */
hsaco_error *hsaco_kernel_call(hsaco_stream *stream, const hsaco_kernel *kernel,
                               const uint32_t grid[3], const uint32_t block[3],
                               uint32_t sharedMemoryBytes, size_t argumentCount,
                               const hsaco_argument *arguments);
/* The checks of the arguments alone. */
hsaco_error *hsaco_kernel_check_arguments(const hsaco_kernel *kernel,
                                          size_t argumentCount,
                                          const hsaco_argument *arguments);

/* Streams. The work of one runs in order, and may overlap that of others. Only
 * hsaco_stream_synchronize waits for it. */

hsaco_error *hsaco_stream_create(hsaco_device *device, hsaco_stream **stream);
/* A stream that is ordered with a hipStream_t of the HIP in this process, where
 * null is HIP's default stream. Each call that gives it work waits for HIP's
 * stream, and then for that work. */
hsaco_error *hsaco_stream_wrap_hip(hsaco_device *device, void *hipStream,
                                   hsaco_stream **stream);
/* Its work goes on. */
void hsaco_stream_destroy(hsaco_stream *stream);
/* The stream of the work that names none. It belongs to the device. */
hsaco_stream *hsaco_device_default_stream(hsaco_device *device);
hsaco_error *hsaco_stream_synchronize(hsaco_stream *stream);
hsaco_error *hsaco_stream_is_done(hsaco_stream *stream, int *isDone);
hsaco_error *
hsaco_stream_launch(hsaco_stream *stream, const hsaco_kernel *kernel,
                    const uint32_t grid[3], const uint32_t block[3],
                    uint32_t sharedMemoryBytes, size_t argumentCount,
                    const void *const *values, const size_t *sizes);
/* Both sides must stay until the stream has got there. */
hsaco_error *hsaco_stream_copy(hsaco_stream *stream, void *to, const void *from,
                               size_t size);
/* These strides count bytes, and may be negative. */
hsaco_error *hsaco_stream_copy_strided(hsaco_stream *stream, void *to,
                                       const int64_t *toStrides,
                                       const void *from,
                                       const int64_t *fromStrides, size_t rank,
                                       const int64_t *sizes,
                                       size_t elementBytes);
/* Writes `count` copies of the bytes at `element`. */
hsaco_error *hsaco_stream_fill(hsaco_stream *stream, void *to,
                               const void *element, size_t elementBytes,
                               size_t count);
/* Frees an allocation once all work so far has finished. */
hsaco_error *hsaco_stream_free(hsaco_stream *stream, void *address);

/* Events. One that was never recorded is done. */

hsaco_error *hsaco_event_create(hsaco_device *device, hsaco_event **event);
void hsaco_event_destroy(hsaco_event *event);
/* Makes the event stand for the stream's work so far. */
hsaco_error *hsaco_event_record(hsaco_event *event, hsaco_stream *stream);
/* The stream's later work waits for what the event, of any device, stands for
 * now. */
hsaco_error *hsaco_stream_wait_event(hsaco_stream *stream, hsaco_event *event);
hsaco_error *hsaco_event_synchronize(hsaco_event *event);
hsaco_error *hsaco_event_is_done(hsaco_event *event, int *isDone);
/* Fails unless both were recorded and are done. */
hsaco_error *hsaco_event_elapsed(hsaco_event *start, hsaco_event *end,
                                 double *milliseconds);

#ifdef __cplusplus
}
#endif

#endif /* HSACO_HSACO_RUNTIME_H */
