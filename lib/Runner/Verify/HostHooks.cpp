// The functions through which a host program keeps the verifier informed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Session.h"

#include "hsaco/Runtime/Mgpu.h"

using namespace llvm;
using namespace hsaco;
using Kind = Allocations::Kind;

static Verifier::State *verifier = nullptr;
/// Of the launch that this thread is about to make.
static thread_local std::vector<uint64_t> words;
static thread_local bool isInLaunch = false;

static void *runtimeFunction(StringRef name) {
  return find_if(mgpuFunctions(),
                 [&](auto entry) { return entry.first == name; })
      ->second;
}

/// The runtime's function that `Wrapper` stands in for.
template <auto Wrapper>
static decltype(Wrapper) original = nullptr;

template <auto Wrapper>
static void wrap(HostOptions &host, StringRef name) {
  original<Wrapper> =
      reinterpret_cast<decltype(Wrapper)>(runtimeFunction(name));
  host.symbols.emplace_back(name, reinterpret_cast<void *>(Wrapper));
}

static void check(mlir::LogicalResult result) {
  if (failed(result))
    verifier->options.onError();
}

static Allocations::Range rangeOf(const void *start, uint64_t size) {
  auto address = reinterpret_cast<uint64_t>(start);
  return {address, address + size};
}

static void passWord(uint64_t word) { words.push_back(word); }

static void beginLaunch(uint64_t site) {
  verifier->mutex.lock();
  isInLaunch = true;
  if (!verifier->mayBeBlocked)
    finishMgpu();
  check(verifier->beginLaunch(verifier->sites[site], words));
}

static void endLaunch(uint64_t site) {
  if (verifier->execution)
    finishMgpu();
  check(verifier->endLaunch(verifier->sites[site]));
  words.clear();
  isInLaunch = false;
  verifier->mutex.unlock();
}

static void launchKernel(void *kernel, intptr_t gridX, intptr_t gridY,
                         intptr_t gridZ, intptr_t blockX, intptr_t blockY,
                         intptr_t blockZ, int32_t sharedBytes, void *stream,
                         void **values, void **extra, size_t count) {
  std::lock_guard lock(verifier->mutex);
  if (!isInLaunch)
    verifier->skip(verifier->source->getLoc(), "a kernel",
                   "the program calls the runtime itself to launch it");
  original<launchKernel>(kernel, gridX, gridY, gridZ, blockX, blockY, blockZ,
                         sharedBytes, stream, values, extra, count);
}

static void synchronizeStream(void *stream) {
  original<synchronizeStream>(stream);
  std::lock_guard lock(verifier->mutex);
  verifier->mayBeBlocked = false;
}

static void *allocate(uint64_t size, void *stream, uint8_t isHostShared) {
  std::lock_guard lock(verifier->mutex);
  void *start = original<allocate>(size, stream, isHostShared);
  verifier->memory->add(rangeOf(start, size),
                        isHostShared ? Kind::HostShared : Kind::DeviceOnly,
                        /*isNew=*/!verifier->mayBeBlocked);
  return start;
}

static void deallocate(void *start, void *stream) {
  std::lock_guard lock(verifier->mutex);
  verifier->memory->remove(reinterpret_cast<uint64_t>(start), Kind::DeviceOnly);
  original<deallocate>(start, stream);
}

static void copyMemory(void *to, const void *from, size_t size, void *stream) {
  std::lock_guard lock(verifier->mutex);
  original<copyMemory>(to, from, size, stream);
  check(verifier->report(verifier->memory->noteCopied(
      reinterpret_cast<uint64_t>(to), rangeOf(from, size))));
}

template <typename Word>
static void fillMemory(void *to, Word value, size_t count, void *stream) {
  std::lock_guard lock(verifier->mutex);
  original<fillMemory<Word>>(to, value, count, stream);
  verifier->memory->noteWritten(rangeOf(to, count * sizeof(Word)));
}

static void registerMemRef(int64_t rank, const void *memref,
                           int64_t elementBytes) {
  original<registerMemRef>(rank, memref, elementBytes);
  auto [start, size] = extentOf(rank, memref, elementBytes);
  verifier->memory->add(rangeOf(start, size), Kind::Registered,
                        /*isNew=*/false);
}

static void unregisterMemRef(int64_t rank, const void *memref,
                             int64_t elementBytes) {
  char *start = extentOf(rank, memref, elementBytes).first;
  verifier->memory->remove(reinterpret_cast<uint64_t>(start), Kind::Registered);
  original<unregisterMemRef>(rank, memref, elementBytes);
}

void hsaco::addHostHooks(Verifier::State &state, HostOptions &host) {
  verifier = &state;
  state.memory.emplace([=](void *to, const void *from, uint64_t size) {
    original<copyMemory>(to, from, size, nullptr);
    original<synchronizeStream>(nullptr);
  });
  host.symbols.emplace_back(passWordFunction,
                            reinterpret_cast<void *>(passWord));
  host.symbols.emplace_back(beginLaunchFunction,
                            reinterpret_cast<void *>(beginLaunch));
  host.symbols.emplace_back(endLaunchFunction,
                            reinterpret_cast<void *>(endLaunch));
  wrap<launchKernel>(host, "mgpuLaunchKernel");
  wrap<synchronizeStream>(host, "mgpuStreamSynchronize");
  wrap<allocate>(host, "mgpuMemAlloc");
  wrap<deallocate>(host, "mgpuMemFree");
  wrap<copyMemory>(host, "mgpuMemcpy");
  wrap<fillMemory<uint16_t>>(host, "mgpuMemset16");
  wrap<fillMemory<uint32_t>>(host, "mgpuMemset32");
  wrap<registerMemRef>(host, "mgpuMemHostRegisterMemRef");
  wrap<unregisterMemRef>(host, "mgpuMemHostUnregisterMemRef");
}
