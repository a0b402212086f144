// C++ kernels go by their names in the source, wherever those are enough.

// REQUIRES: rocm
// RUN: %{hip-cc} %s -o %t.bundle
// DEFINE: %{run} = mlir-rocm-runner --device=emulator %t.bundle \
// DEFINE:   --grid=2 --block=2 --arg=4xf32=1,2,3,4 --print=0

// RUN: %{run} --kernel=negate | FileCheck %s --check-prefix=NEGATED
// RUN: %{run} --kernel=_Z6negatePf | FileCheck %s --check-prefix=NEGATED
// NEGATED: -1 -2 -3 -4
// RUN: %{run} '--kernel=ns::scale<3>' | FileCheck %s --check-prefix=TRIPLED
// TRIPLED: 3 6 9 12
// RUN: not %{run} --kernel=ns::scale 2>&1 | FileCheck %s --check-prefix=AMBIGUOUS
// AMBIGUOUS: error: {{.*}} choose one kernel with --kernel=NAME; the kernels are: _ZN2ns5scaleILi2EEEvPf, _ZN2ns5scaleILi3EEEvPf{{$}}

// RUN: hsaco-inspect %t.bundle | FileCheck %s --check-prefix=LIST
// LIST: C++ void ns::scale<2>(float*)

#include "hip.h"

__global__ void negate(float *values) { values[threadId()] *= -1; }
__global__ void negateAll(float *values) {}

namespace ns {
template <int Factor> __global__ void scale(float *values) { values[threadId()] *= Factor; }
template __global__ void scale<2>(float *);
template __global__ void scale<3>(float *);
} // namespace ns
