/* The C API of libhsaco_runtime.so.
 *
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * A function that can fail returns null on success, and else an error that the
 * caller frees. All work runs in the order of the calls; only launches return
 * before it is done. After a kernel has failed, every call that launches or
 * waits returns that error. All functions may be called from many threads. */

#ifndef HSACO_HSACO_RUNTIME_H
#define HSACO_HSACO_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hsaco_error hsaco_error;
typedef struct hsaco_device hsaco_device;
typedef struct hsaco_module hsaco_module;
typedef struct hsaco_kernel hsaco_kernel;

/* Valid until the error is freed. */
const char *hsaco_error_message(const hsaco_error *error);
void hsaco_error_free(hsaco_error *error);

/* Opens the process's one device, which stays open until the process ends.
 * `choice` is "auto", "gpu" or "emulator", and `emulatedChip` a name such as
 * "gfx942". Either may be null, to follow HSACO_DEVICE and HSACO_EMULATOR_CHIP.
 */
hsaco_error *hsaco_device_open(const char *choice, const char *emulatedChip,
                               hsaco_device **device);
const char *hsaco_device_name(const hsaco_device *device);
/* The target id to compile for, such as "gfx942:sramecc+:xnack-". */
const char *hsaco_device_target(const hsaco_device *device);
/* Waits for all launches so far, and returns the error of any that failed. */
hsaco_error *hsaco_device_synchronize(hsaco_device *device);

/* Memory on the device, which the host reaches only by hsaco_memory_copy. */
hsaco_error *hsaco_memory_allocate(hsaco_device *device, size_t size,
                                   void **address);
/* Memory that the host and the device both use at the same address. */
hsaco_error *hsaco_memory_allocate_shared(hsaco_device *device, size_t size,
                                          void **address);
hsaco_error *hsaco_memory_free(hsaco_device *device, void *address);
/* Either side may be host or device memory. They must not overlap. */
hsaco_error *hsaco_memory_copy(hsaco_device *device, void *to, const void *from,
                               size_t size);
/* Lets a kernel's pointer arguments point into existing host memory. */
hsaco_error *hsaco_memory_register(hsaco_device *device, void *address,
                                   size_t size);
hsaco_error *hsaco_memory_unregister(hsaco_device *device, void *address);

/* Loads a code object, an offload bundle, or a host library with HIP code. The
 * image is not needed afterwards. With a `size` of 0, its headers give the
 * size. */
hsaco_error *hsaco_module_load(hsaco_device *device, const void *image,
                               size_t size, hsaco_module **module);
/* The module and its kernels are gone afterwards, even on an error. */
hsaco_error *hsaco_module_unload(hsaco_module *module);
hsaco_error *hsaco_module_find_kernel(hsaco_module *module, const char *name,
                                      const hsaco_kernel **kernel);

/* Launches `grid` workgroups of `block` work-items. `values[i]` is the address
 * of argument i and `sizes[i]` its size, which must be what the kernel
 * declares. The value of an OpenCL `local` pointer is its memory's size, as a
 * uint32_t. */
hsaco_error *
hsaco_kernel_launch(hsaco_device *device, const hsaco_kernel *kernel,
                    const uint32_t grid[3], const uint32_t block[3],
                    uint32_t sharedMemoryBytes, size_t argumentCount,
                    const void *const *values, const size_t *sizes);

#ifdef __cplusplus
}
#endif

#endif /* HSACO_HSACO_RUNTIME_H */
