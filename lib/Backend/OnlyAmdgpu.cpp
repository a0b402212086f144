// Keeps LLVM's other backends out of a binary that links LLVM statically.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// lld sets up every backend, and Polly, for link-time optimisation, which we
// never ask of it. The build points those symbols at this function, so that
// they cost neither size nor start-up time.
extern "C" void hsacoSkipBackend() {}
