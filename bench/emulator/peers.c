// The kernels of this folder as scalar C. Each prints what its MLIR twin does.
//
// usage: peers saxpy|matmul|gemm|mandelbrot REPEATS

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Elements = 1 << 22, Order = 512, Tile = 16, Width = 1024, Limit = 256 };

static float x[Elements], y[Elements], product[Order * Order];
// Volatile, or the compiler would drop all repeats but one.
static volatile int counts[Width * Width];

__attribute__((noinline)) static void saxpy(float a) {
  for (int i = 0; i < Elements; ++i)
    y[i] = a * x[i] + y[i];
}

__attribute__((noinline)) static void matmul(void) {
  memset(product, 0, sizeof(product));
  for (int i0 = 0; i0 < Order; i0 += Tile)
    for (int j0 = 0; j0 < Order; j0 += Tile)
      for (int k0 = 0; k0 < Order; k0 += Tile)
        for (int i = i0; i < i0 + Tile; ++i)
          for (int j = j0; j < j0 + Tile; ++j) {
            float sum = product[i * Order + j];
            for (int k = k0; k < k0 + Tile; ++k)
              sum += x[i * Order + k] * y[k * Order + j];
            product[i * Order + j] = sum;
          }
}

__attribute__((noinline)) static void mandelbrot(void) {
  for (int row = 0; row < Width; ++row)
    for (int column = 0; column < Width; ++column) {
      float cr = column * (3.0f / Width) - 2, ci = row * (3.0f / Width) - 1.5f;
      float zr = 0, zi = 0;
      int n = 0;
      for (; zr * zr + zi * zi <= 4 && n < Limit; ++n) {
        float next = zr * zr - zi * zi + cr;
        zi = (zr + zr) * zi + ci;
        zr = next;
      }
      counts[row * Width + column] = n;
    }
}

// x times its transpose.
__attribute__((noinline)) static void gemm(void) {
  for (int i = 0; i < Width; ++i)
    for (int j = 0; j < Width; ++j) {
      float sum = 0;
      for (int k = 0; k < Width; ++k)
        sum += x[i * Width + k] * x[j * Width + k];
      y[i * Width + j] = sum;
    }
}

static unsigned sumOf(const float *values, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; ++i)
    sum += (int)values[i];
  return sum;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 1;
  int repeats = atoi(argv[2]);
  unsigned sum = 0;
  for (int i = 0; i < Elements; ++i)
    x[i] = y[i] = i % 7;
  if (!strcmp(argv[1], "saxpy")) {
    while (repeats--)
      saxpy(2);
    sum = sumOf(y, Elements);
  } else if (!strcmp(argv[1], "matmul")) {
    while (repeats--)
      matmul();
    sum = sumOf(product, Order * Order);
  } else if (!strcmp(argv[1], "gemm")) {
    while (repeats--)
      gemm();
    sum = sumOf(y, Width * Width);
  } else {
    while (repeats--)
      mandelbrot();
    for (int i = 0; i < Width * Width; ++i)
      sum += counts[i];
  }
  printf("%d\n", (int)sum);
}
