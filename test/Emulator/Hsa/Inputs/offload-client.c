// Runs a kernel through LLVM's liboffload, an HSA client that is not ours.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The next header uses bool without including this.
#include <stdbool.h>

#include <offload/OffloadAPI.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(CALL) check(CALL, #CALL)

static void check(ol_result_t result, const char *call) {
  if (!result)
    return;
  fprintf(stderr, "%s: %s\n", call, result->Details);
  exit(1);
}

static ol_device_handle_t gpu, host;

static bool noteDevice(ol_device_handle_t device, void *unused) {
  ol_platform_handle_t platform;
  ol_platform_backend_t backend;
  CHECK(olGetDeviceInfo(device, OL_DEVICE_INFO_PLATFORM, sizeof(platform),
                        &platform));
  CHECK(olGetPlatformInfo(platform, OL_PLATFORM_INFO_BACKEND, sizeof(backend),
                          &backend));
  if (backend == OL_PLATFORM_BACKEND_AMDGPU)
    gpu = device;
  if (backend == OL_PLATFORM_BACKEND_HOST)
    host = device;
  return true;
}

int main(int argc, char **argv) {
  enum { count = 1024 };
  static char image[1 << 20];
  static float values[count];
  size_t imageSize = fread(image, 1, sizeof(image), fopen(argv[1], "rb"));
  for (int i = 0; i < count; ++i)
    values[i] = i;

  CHECK(olInit());
  CHECK(olIterateDevices(noteDevice, NULL));
  ol_program_handle_t program;
  ol_symbol_handle_t kernel;
  ol_queue_handle_t queue;
  CHECK(olCreateProgram(gpu, image, imageSize, &program));
  CHECK(olGetSymbol(program, "scale", OL_SYMBOL_KIND_KERNEL, &kernel));
  CHECK(olCreateQueue(gpu, &queue));

  struct {
    void *values;
    float factor;
  } arguments = {NULL, 1.5f};
  ol_kernel_launch_size_args_t size = {1, {count / 128, 1, 1}, {128, 1, 1}, 0};
  CHECK(
      olMemAlloc(gpu, OL_ALLOC_TYPE_DEVICE, sizeof(values), &arguments.values));
  CHECK(olMemcpy(queue, arguments.values, gpu, values, host, sizeof(values)));
  for (int i = 0; i < 2; ++i)
    CHECK(olLaunchKernel(queue, gpu, kernel, &arguments, sizeof(arguments),
                         &size));
  CHECK(olMemcpy(queue, values, host, arguments.values, gpu, sizeof(values)));
  CHECK(olSyncQueue(queue));

  int right = 0;
  for (int i = 0; i < count; ++i)
    right += values[i] == 2.25f * i;
  printf("%d of %d right; the last is %g\n", right, count, values[count - 1]);

  CHECK(olMemFree(arguments.values));
  CHECK(olDestroyQueue(queue));
  CHECK(olDestroyProgram(program));
  CHECK(olShutDown());
}
