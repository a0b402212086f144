// libhsaco_runtime.so on a device, with the kernels of test/Runtime/api.hip.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <optional>
#include <sys/mman.h>
#include <thread>

using testing::Each;
using testing::ElementsAre;

extern "C" void mgpuMemset16(void *, uint16_t, size_t, void *);

// The sanitizers bring their own operator new.
#ifndef HSACO_HAS_SANITIZER
static thread_local std::optional<size_t> allocationCount;

/// The emulator does some of a GPU's work on the thread that rings its
/// doorbell.
static bool isCalledByHsaLibrary() {
  void *frames[32];
  return std::any_of(frames, frames + backtrace(frames, 32), [](void *frame) {
    Dl_info info;
    return dladdr(frame, &info) && strstr(info.dli_fname, "libhsa-runtime64");
  });
}

void *operator new(size_t size) {
  if (allocationCount && !isCalledByHsaLibrary())
    ++*allocationCount;
  return malloc(size);
}
// Inlined, g++ takes these for a mismatch with `new`.
[[gnu::noinline]] void operator delete(void *memory) noexcept { free(memory); }
[[gnu::noinline]] void operator delete(void *memory, size_t) noexcept {
  free(memory);
}
#endif

static int listenerCount() {
  int count = 0;
  for (const auto &task :
       std::filesystem::directory_iterator("/proc/self/task"))
    count += readFile(task.path() / "comm") == "hsaco-hostcall\n";
  return count;
}

namespace {
struct Shape {
  uint32_t grid = 1, block = 1, sharedBytes = 0;
};

class Api : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_NE(getenv("KERNELS"), nullptr);
    image = readFile(getenv("KERNELS"));
    ASSERT_OK(hsaco_device_open(nullptr, nullptr, &device));
    ASSERT_OK(hsaco_module_load(device, image.data(), image.size(), &module));
  }
  void TearDown() override { ASSERT_OK(hsaco_module_unload(module)); }

  template <typename... Values>
  hsaco_error *launchFrom(hsaco_module *from, const char *name, Shape shape,
                          Values... values) {
    const hsaco_kernel *kernel;
    if (hsaco_error *error = hsaco_module_find_kernel(from, name, &kernel))
      return error;
    uint32_t grid[] = {shape.grid, 1, 1}, block[] = {shape.block, 1, 1};
    const void *addresses[] = {&values..., nullptr};
    size_t sizes[] = {sizeof(Values)..., 0};
    return hsaco_kernel_launch(device, kernel, grid, block, shape.sharedBytes,
                               sizeof...(values), addresses, sizes);
  }
  template <typename... Values>
  hsaco_error *launch(const char *name, Shape shape, Values... values) {
    return launchFrom(module, name, shape, values...);
  }
  hsaco_error *synchronize() { return hsaco_device_synchronize(device); }

  int *allocateShared(size_t count) {
    void *memory = nullptr;
    EXPECT_EQ(messageOf(hsaco_memory_allocate_shared(
                  device, count * sizeof(int), &memory)),
              "");
    return static_cast<int *>(memset(memory, 0, count * sizeof(int)));
  }

  std::string image;
  hsaco_device *device = nullptr;
  hsaco_module *module = nullptr;
};

/// Each of these needs a process of its own.
using Alone = Api;
} // namespace

TEST_F(Api, CopiesLaunchesAndCopiesBackInOrder) {
  std::vector<int> values(128, 5);
  void *buffer;
  ASSERT_OK(hsaco_memory_allocate(device, 512, &buffer));
  ASSERT_OK(hsaco_memory_copy(device, buffer, values.data(), 512));
  ASSERT_OK(launch("add", {2, 64}, buffer, 37));
  ASSERT_OK(hsaco_memory_copy(device, values.data(), buffer, 512));
  EXPECT_THAT(values, Each(42));
  EXPECT_REFUSED(hsaco_memory_copy(device, values.data(),
                                   static_cast<char *>(buffer) + 4, 512),
                 "512 bytes at offset 4 run past the end of a 512-byte buffer");
  ASSERT_OK(hsaco_memory_free(device, buffer));
  EXPECT_REFUSED(hsaco_memory_free(device, buffer), "freed before");
  EXPECT_REFUSED(hsaco_memory_allocate(device, SIZE_MAX / 2, &buffer),
                 "cannot allocate");
}

TEST_F(Api, ChecksEachLaunchAndCarriesOn) {
  int *buffer = allocateShared(1);
  EXPECT_REFUSED(launch("ad", {}), "no kernel named 'ad'; the kernels are:");
  EXPECT_REFUSED(launch("add", {}, buffer),
                 "takes 2 arguments, but 1 were given");
  EXPECT_REFUSED(launch("add", {}, buffer, 1.0),
                 "argument 1 takes 4 bytes, but 8");
  EXPECT_REFUSED(launch("add", {1, 512}, buffer, 1),
                 "over the kernel's limit of 256");
  EXPECT_REFUSED(launch("add", {0, 1}, buffer, 1), "at least 1");
  EXPECT_REFUSED(launch("add", {1 << 24, 256}, buffer, 1),
                 "the grid overflows");
  EXPECT_REFUSED(launch("useShared", {1, 1, 64513}, buffer),
                 "1024 static and 64513 dynamic");
  EXPECT_REFUSED(hsaco_device_synchronize(nullptr), "null pointer");
  ASSERT_OK(launch("useShared", {1, 1, 64512}, buffer));
  ASSERT_OK(synchronize());
  EXPECT_EQ(*buffer, 3);
}

TEST_F(Api, KeepsOrderWhileBothRingsWrapAround) {
  struct Wide {
    int words[900];
  } wide{};
  int *hash = allocateShared(1);
  unsigned expected = 0;
  for (int step = 0; step < 3000; ++step) {
    wide.words[899] = step;
    ASSERT_OK(step / 1000 == 1 ? launch("mixWide", {}, hash, wide)
                               : launch("mix", {}, hash, step));
    expected = expected * 31 + step;
  }
  ASSERT_OK(synchronize());
  EXPECT_EQ(unsigned(*hash), expected);
}

#ifndef HSACO_HAS_SANITIZER
TEST_F(Api, ALaunchAllocatesNothing) {
  int hash = 0;
  allocationCount = 0;
  ASSERT_OK(hsaco_memory_register(device, &hash, sizeof(hash)));
  ASSERT_GT(std::exchange(allocationCount, 0), 0u);
  size_t failures = 0;
  for (int step = 0; step < 1500; ++step)
    failures += launch("mix", {}, &hash, step) != nullptr;
  failures += synchronize() != nullptr;
  EXPECT_EQ(std::exchange(allocationCount, std::nullopt), 0u);
  EXPECT_EQ(failures, 0u);
  ASSERT_OK(hsaco_memory_unregister(device, &hash));
}
#endif

TEST_F(Api, TranslatesOverlappingRegistrations) {
  std::vector<int> values(8);
  int *base = values.data();
  auto registerRange = [&](int first, int end) {
    return hsaco_memory_register(device, base + first,
                                 (end - first) * sizeof(int));
  };
  ASSERT_OK(registerRange(0, 3));
  ASSERT_OK(registerRange(5, 8));
  ASSERT_OK(registerRange(2, 6));
  ASSERT_OK(registerRange(2, 6));
  ASSERT_OK(registerRange(4, 4));
  ASSERT_OK(launch("add", {1, 8}, base, 1));
  ASSERT_OK(launch("add", {1, 2}, base + 6, 10));
  for (int first : {0, 5, 2, 4})
    ASSERT_OK(hsaco_memory_unregister(device, base + first));
  ASSERT_OK(launch("add", {1, 3}, base + 3, 100));
  ASSERT_OK(hsaco_memory_unregister(device, base + 2));
  EXPECT_THAT(values, ElementsAre(1, 1, 1, 101, 101, 101, 11, 11));
  EXPECT_REFUSED(hsaco_memory_unregister(device, base + 2), "not registered");
}

TEST_F(Api, FillsHalfWordsAtAnyOffset) {
  for (size_t first = 0; first < 3; ++first) {
    for (size_t count = 0; count < 6; ++count) {
      std::vector<uint16_t> expected(8, 7), found(8);
      void *buffer;
      ASSERT_OK(hsaco_memory_allocate(device, 16, &buffer));
      ASSERT_OK(hsaco_memory_copy(device, buffer, expected.data(), 16));
      mgpuMemset16(static_cast<uint16_t *>(buffer) + first, 0xabcd, count,
                   nullptr);
      ASSERT_OK(hsaco_memory_copy(device, found.data(), buffer, 16));
      ASSERT_OK(hsaco_memory_free(device, buffer));
      std::fill_n(&expected[first], count, 0xabcd);
      EXPECT_EQ(found, expected);
    }
  }
}

TEST_F(Api, LoadsByPointerAloneAndKeepsItsOwnCopy) {
  size_t page = sysconf(_SC_PAGESIZE), size = image.size() + 1;
  auto *memory = static_cast<char *>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  image.copy(memory + 1, image.size());
  hsaco_module *loaded;
  ASSERT_EQ(mprotect(memory + page, page, PROT_NONE), 0);
  EXPECT_REFUSED(hsaco_module_load(device, memory + 1, 0, &loaded),
                 "runs past");
  ASSERT_EQ(mprotect(memory + page, page, PROT_READ), 0);
  ASSERT_OK(hsaco_module_load(device, memory + 1, 0, &loaded));
  munmap(memory, size);
  int *buffer = allocateShared(1);
  ASSERT_OK(launchFrom(loaded, "add", {}, buffer, 9));
  ASSERT_OK(hsaco_module_unload(loaded));
  EXPECT_EQ(*buffer, 9);
}

TEST_F(Alone, EightThreadsLoadLaunchAndUnload) {
  constexpr int rounds = 12;
  auto work = [&](int id) {
    std::vector<int> values(64);
    for (int round = 0; round < rounds; ++round) {
      hsaco_module *own;
      ASSERT_OK(hsaco_module_load(device, image.data(),
                                  round % 2 ? image.size() : 0, &own));
      ASSERT_OK(hsaco_memory_register(device, values.data(), 64 * sizeof(int)));
      ASSERT_OK(launchFrom(own, "add", {1, 64}, values.data(), id));
      ASSERT_OK(launch("add", {1, 64}, values.data(), 1));
      // The threads race to start the listener.
      ASSERT_OK(launchFrom(own, "greet", {}, id, round));
      ASSERT_OK(hsaco_module_unload(own));
      ASSERT_OK(hsaco_memory_unregister(device, values.data()));
    }
    EXPECT_THAT(values, Each(rounds * (id + 1)));
  };
  std::vector<std::thread> threads;
  for (int id = 0; id < 8; ++id)
    threads.emplace_back(work, id);
  for (std::thread &thread : threads)
    thread.join();
  EXPECT_EQ(listenerCount(), 1);
}

TEST_F(Alone, OnlyAKernelThatNeedsItStartsTheListener) {
  ASSERT_OK(launch("add", {}, allocateShared(1), 1));
  ASSERT_OK(synchronize());
  EXPECT_EQ(listenerCount(), 0);
  ASSERT_OK(launch("greet", {}, 0, 0));
  EXPECT_EQ(listenerCount(), 1);
}

TEST_F(Alone, AFaultIsAnErrorValueFromThenOn) {
  int unregistered = 0;
  ASSERT_OK(launch("add", {}, &unregistered, 1));
  EXPECT_REFUSED(synchronize(), "kernel 'add' failed: memory fault");
  EXPECT_REFUSED(launch("greet", {}, 0, 0), "kernel 'add' failed");
  EXPECT_REFUSED(hsaco_module_unload(std::exchange(module, nullptr)),
                 "kernel 'add' failed");
}
