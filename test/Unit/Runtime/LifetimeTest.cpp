// A process that lives on: faults, resets, closing and forks.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using testing::AllOf;
using testing::Each;

static size_t entriesIn(const char *folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

static long residentKib() {
  long total = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * (sysconf(_SC_PAGESIZE) / 1024);
}

TEST(Lifetime, TheErrorHasTheReportAndTheTerminalHasNothing) {
  Gpu gpu;
  int *buffer = gpu.allocate(4);
  testing::internal::CaptureStderr();
  ASSERT_OK(gpu.launch(gpu.ordered, "add", 5, buffer, 1));
  hsaco_error *error = gpu.synchronize();
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(hsaco_error_get_kind(error), HSACO_ERROR_KERNEL);
  EXPECT_THAT(messageOf(error),
              AllOf(HasSubstr("reaches 4 bytes past a 16-byte buffer"),
                    HasSubstr("thread (4, 0, 0)"),
                    testing::ContainsRegex("api.hip:[0-9]+")));
}

TEST(Lifetime, AResetKeepsMemoryModulesAndStreams) {
  Gpu gpu;
  int *kept = gpu.allocate(4), *freed = gpu.allocate(4), *flag = gpu.shared(1);
  std::vector<int> out(4, -1), registered(4);
  hsaco_stream *stream = gpu.stream();
  ASSERT_OK(hsaco_memory_register(gpu.device, registered.data(), 16));
  ASSERT_OK(gpu.launch(stream, "add", 4, kept, 1));
  ASSERT_OK(gpu.launch(stream, "await", 1, flag));
  ASSERT_OK(gpu.launch(stream, "add", 5, freed, 1));
  ASSERT_OK(gpu.launch(stream, "add", 4, kept, 100));
  ASSERT_OK(hsaco_stream_copy(stream, out.data(), kept, 16));
  hsaco_event *event = gpu.record(stream);
  release(flag);
  EXPECT_REFUSED(hsaco_stream_synchronize(stream), "kernel 'add' failed");
  ASSERT_OK(hsaco_memory_free(gpu.device, freed));
  ASSERT_OK(hsaco_memory_unregister(gpu.device, registered.data()));
  EXPECT_REFUSED(gpu.synchronize(), "kernel 'add' failed");

  ASSERT_OK(hsaco_device_reset(gpu.device));
  EXPECT_THAT(out, Each(-1));
  EXPECT_REFUSED(hsaco_event_synchronize(event), "cancelled");
  ASSERT_OK(hsaco_stream_synchronize(stream));
  ASSERT_OK(gpu.launch(stream, "add", 4, kept, 10));
  EXPECT_THAT(gpu.read(kept, 4), Each(11));
}

TEST(Lifetime, AResetEndsATimeoutOrARunningKernel) {
  Gpu gpu({{"timeout", "0.1"}});
  int *flag = gpu.shared(1);
  ASSERT_OK(gpu.launch(gpu.ordered, "await", 1, flag));
  EXPECT_REFUSED(gpu.synchronize(), "timeout");
  ASSERT_OK(hsaco_device_reset(gpu.device));
  ASSERT_OK(gpu.launch(gpu.ordered, "await", 1, flag));
  ASSERT_OK(hsaco_device_reset(gpu.device));
  ASSERT_OK(gpu.synchronize());
}

TEST(Lifetime, AThousandFaultsAndResetsLeakNothing) {
  Gpu gpu;
  auto cycles = [&](int count) {
    for (int cycle = 0; cycle < count; ++cycle) {
      int *buffer = gpu.allocate(1024), host[1024];
      if (cycle % 50 == 0)
        ASSERT_OK(gpu.launch(gpu.ordered, "greet", 1, 0, cycle));
      ASSERT_OK(cycle % 2 ? gpu.launch(gpu.ordered, "add", 2, buffer + 1023, 1)
                          : gpu.launch(gpu.ordered, "trap", 1));
      // The failure may or may not be known by now.
      hsaco_error_free(
          hsaco_stream_copy(gpu.ordered, host, buffer, sizeof(host)));
      EXPECT_REFUSED(gpu.synchronize(), "failed");
      ASSERT_OK(hsaco_memory_free(gpu.device, buffer));
      ASSERT_OK(hsaco_device_reset(gpu.device));
    }
  };
  cycles(200);
  size_t threads = entriesIn("/proc/self/task"),
         files = entriesIn("/proc/self/fd");
  uint64_t signals = gpu.query("signals");
  [[maybe_unused]] long resident = residentKib();
  cycles(1000);
  EXPECT_EQ(entriesIn("/proc/self/task"), threads);
  EXPECT_EQ(entriesIn("/proc/self/fd"), files);
  EXPECT_EQ(gpu.query("signals"), signals);
#ifndef HSACO_HAS_SANITIZER
  // Less than one buffer for each cycle.
  EXPECT_LT(residentKib() - resident, 1000);
#endif
}

TEST(Lifetime, AClosedDeviceMakesWayForAnotherChip) {
  size_t threads = 0;
  for (const char *chip : {"gfx942", "gfx90a", "gfx942"}) {
    {
      Gpu gpu({{"chip", chip}});
      EXPECT_THAT(hsaco_device_target(gpu.device), HasSubstr(chip));
      hsaco_device *other;
      EXPECT_REFUSED(openDevice({{"chip", "gfx1100"}}, &other),
                     "close its devices first");
      ASSERT_OK(gpu.launch(gpu.ordered, "greet", 1, 0, 0));
      hsaco_stream *stream = gpu.stream();
      int *flag = gpu.shared(1);
      ASSERT_OK(gpu.launch(stream, "await", 1, flag));
      hsaco_device_close(gpu.device);
      EXPECT_REFUSED(gpu.launch(stream, "await", 1, flag),
                     "the device is closed");
      EXPECT_REFUSED(gpu.synchronize(), "the device is closed");
    }
    // A joined thread's entry takes a moment to go.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    size_t now = entriesIn("/proc/self/task");
    EXPECT_LE(now, threads ? threads : 2);
    threads = now;
  }
}

TEST(Lifetime, AFailedOpenLeavesNoTrace) {
  hsaco_device *device;
  EXPECT_REFUSED(openDevice({{"chip", "gfx803"}, {"check", "1"}}, &device),
                 "cannot emulate 'gfx803'");
  EXPECT_REFUSED(openDevice({{"threads", "0"}}, &device), "must be 1 to");
  EXPECT_REFUSED(openDevice({{"chip", "gfx90a"}, {"index", "1"}}, &device),
                 "no device 1");
  EXPECT_REFUSED(openDevice({{"colour", "red"}}, &device),
                 "unknown option 'colour'");
  Gpu gpu({{"timeout", "100"}, {"memory", "1M"}});
  EXPECT_THAT(hsaco_device_target(gpu.device), HasSubstr("gfx942"));
  EXPECT_EQ(gpu.query("memory_bytes"), 1u << 20);
  void *buffer;
  EXPECT_REFUSED(hsaco_memory_allocate(gpu.device, 2 << 20, &buffer),
                 "cannot allocate");
  for (const char *name : {"CHIP", "CHECK", "TIMEOUT", "MEMORY"})
    EXPECT_EQ(getenv((std::string("HSACO_EMULATOR_") + name).c_str()), nullptr);
}

TEST(Lifetime, TheSegvHandlerIsOptionalAndIsPutBack) {
  auto handler = [] {
    struct sigaction action;
    sigaction(SIGSEGV, nullptr, &action);
    return action.sa_sigaction;
  };
  auto before = handler();
  for (bool isWanted : {false, true}) {
    Gpu gpu({{"segv-handler", isWanted ? "1" : "0"}});
    EXPECT_EQ(handler() != before, isWanted);
  }
  EXPECT_EQ(handler(), before);
}

// A sanitizer allows no new thread in the child of a process with threads.
#ifndef HSACO_HAS_SANITIZER
static bool holdsInChild(std::function<void()> body) {
  fflush(nullptr);
  pid_t child = fork();
  if (child == 0) {
    alarm(60);
    body();
    exit(testing::Test::HasFailure());
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST(Lifetime, AForkedChildWorksOrIsToldWhyNot) {
  {
    Gpu gpu;
    int *flag = gpu.shared(1);
    hsaco_stream *stream = gpu.stream();
    ASSERT_OK(gpu.launch(stream, "greet", 1, 0, 0));
    ASSERT_OK(gpu.launch(stream, "await", 1, flag));
    EXPECT_TRUE(holdsInChild([&] {
      hsaco_device *device;
      EXPECT_REFUSED(gpu.synchronize(), "fork");
      EXPECT_REFUSED(gpu.launch(stream, "await", 1, flag), "fork");
      EXPECT_REFUSED(openDevice({}, &device), "fork");
      hsaco_stream_destroy(stream);
      hsaco_device_close(gpu.device);
    }));
    release(flag);
    ASSERT_OK(gpu.synchronize());
  }
  EXPECT_TRUE(holdsInChild([] {
    Gpu gpu;
    int *buffer = gpu.allocate(4);
    ASSERT_OK(gpu.launch(gpu.ordered, "add", 4, buffer, 2));
    EXPECT_THAT(gpu.read(buffer, 4), Each(2));
  }));
}
#endif

TEST(Driver, ReadOnlyMemoryIsCopiedAndRegistered) {
  Gpu gpu({{"strict", "1"}});
  for (size_t count : {4, 1 << 20}) {
    auto *table =
        static_cast<int *>(mmap(nullptr, 4 * count, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    std::fill_n(table, count, 6);
    ASSERT_EQ(mprotect(table, 4 * count, PROT_READ), 0);
    int *buffer = gpu.allocate(count);
    ASSERT_OK(hsaco_memory_copy(gpu.device, buffer, table, 4 * count));
    ASSERT_OK(hsaco_memory_register(gpu.device, table + 1, 12));
    ASSERT_OK(gpu.launch(gpu.ordered, "combine", 3, buffer, table + 1, 0));
    ASSERT_OK(hsaco_memory_unregister(gpu.device, table + 1));
    EXPECT_THAT(gpu.read(buffer, 4), testing::ElementsAre(192, 192, 192, 6));
    munmap(table, 4 * count);
  }
}

TEST(Driver, NoTwoLocksShareAStart) {
  Gpu gpu({{"strict", "1"}});
  alignas(4096) static int pages[2048];
  int *buffer = gpu.allocate(4);
  for (int *start : {pages, pages + 1030}) {
    for (int count : {2, 8, 64}) {
      ASSERT_OK(hsaco_memory_register(gpu.device, start, 4 * count));
      ASSERT_OK(gpu.launch(gpu.ordered, "add", count, start, 1));
    }
    ASSERT_OK(hsaco_memory_copy(gpu.device, buffer, start, 16));
    for (int i = 0; i < 3; ++i)
      ASSERT_OK(hsaco_memory_unregister(gpu.device, start));
    EXPECT_THAT(gpu.read(buffer, 4), testing::ElementsAre(3, 3, 2, 2));
  }
}
