// OpenMP offload: a mapped loop, a reduction, a generic region, and nowait
// tasks.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp declare target
int bias = 7;
#pragma omp end declare target

int main(void) {
  enum { n = 300007 };
  int *x = malloc(n * sizeof(int)), *y = malloc(n * sizeof(int)), onHost = 1,
      wrong = 0;
  for (int i = 0; i < n; ++i)
    x[i] = i, y[i] = 1;
#pragma omp target map(from : onHost)
  onHost = omp_is_initial_device();
  printf("on the device: %s\n", onHost ? "no" : "yes");

#pragma omp target teams distribute parallel for map(to : x[ : n])             \
    map(tofrom : y[ : n])
  for (int i = 0; i < n; ++i)
    y[i] += 2 * x[i] + bias;
  for (int i = 0; i < n; ++i)
    wrong += y[i] != 2 * i + 8;
  printf("loop: %d wrong\n", wrong);

  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    map(to : x[ : n])
  for (int i = 0; i < n; ++i)
    sum += x[i];
  printf("reduction: %ld\n", sum);

  int rows[4] = {0};
#pragma omp target teams distribute num_teams(4) map(tofrom : rows)
  for (int row = 0; row < 4; ++row) {
    int total = row;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < 100; ++i)
      total += i;
    rows[row] = total;
  }
  printf("generic: %d %d\n", rows[0], rows[3]);

  int a = 0, b = 0;
#pragma omp target nowait map(from : a) depend(out : a)
  a = 20;
#pragma omp target nowait map(to : a) map(from : b) depend(in : a)
  b = a + 1;
#pragma omp taskwait
  printf("tasks: %d\n", b);
  return onHost || wrong || sum != (long)n * (n - 1) / 2 || rows[3] != 4953 ||
         b != 21;
}
