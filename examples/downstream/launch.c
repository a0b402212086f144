// Launches the kernel of scale.mlir through the C API: launch scale.hsaco
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <hsaco/hsaco_runtime.h>

#include <stdio.h>
#include <stdlib.h>

static void check(hsaco_error *error) {
  if (error) {
    fprintf(stderr, "error: %s\n", hsaco_error_message(error));
    exit(1);
  }
}

int main(int argc, char **argv) {
  static char image[1 << 20];
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) {
    fprintf(stderr, "usage: launch scale.hsaco\n");
    return 1;
  }
  size_t size = fread(image, 1, sizeof(image), file);
  fclose(file);

  hsaco_device *device;
  hsaco_module *module;
  const hsaco_kernel *kernel;
  check(hsaco_device_open(NULL, NULL, &device));
  check(hsaco_module_load(device, image, size, &module));
  check(hsaco_module_find_kernel(module, "scale", &kernel));

  float values[4] = {1, 2, 3, 4}, factor = 2.5f;
  void *buffer;
  check(hsaco_memory_allocate(device, sizeof(values), &buffer));
  check(hsaco_memory_copy(device, buffer, values, sizeof(values)));

  const uint32_t grid[3] = {1, 1, 1}, block[3] = {4, 1, 1};
  const void *arguments[] = {&buffer, &factor};
  const size_t sizes[] = {sizeof(buffer), sizeof(factor)};
  check(
      hsaco_kernel_launch(device, kernel, grid, block, 0, 2, arguments, sizes));

  check(hsaco_memory_copy(device, values, buffer, sizeof(values)));
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
  check(hsaco_memory_free(device, buffer));
  check(hsaco_module_unload(module));
  return 0;
}
