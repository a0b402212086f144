// The cost of launches, copies and loads by pointer, as JSON.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/hsaco_runtime.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

static const size_t pageBytes = sysconf(_SC_PAGESIZE);

static void check(hsaco_error *error) {
  if (!error)
    return;
  std::fprintf(stderr, "error: %s\n", hsaco_error_message(error));
  std::exit(1);
}

template <typename Work>
static double microseconds(Work work) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double, std::micro>(Clock::now() - start)
      .count();
}

static double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

static std::string readFile(const char *path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

static long residentKib() {
  long total = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * pageBytes / 1024;
}

static long mappingCount() {
  std::string maps = readFile("/proc/self/maps");
  return std::count(maps.begin(), maps.end(), '\n');
}

static void measureLaunches(hsaco_device *device, const std::string &image) {
  hsaco_module *module;
  const hsaco_kernel *kernel;
  check(hsaco_module_load(device, image.data(), image.size(), &module));
  check(hsaco_module_find_kernel(module, "empty", &kernel));
  auto launchMany = [&](int count, bool waitsForEach) {
    const uint32_t one[] = {1, 1, 1};
    for (int launched = 1; launched <= count; ++launched) {
      check(hsaco_kernel_launch(device, kernel, one, one, 0, 0, nullptr,
                                nullptr));
      if (waitsForEach || launched == count)
        check(hsaco_device_synchronize(device));
    }
  };
  // Enough to touch every page of the rings once.
  launchMany(20000, false);
  constexpr int count = 100000;
  long before = residentKib();
  double queued = microseconds([&] { launchMany(count, false); });
  double waited = microseconds([&] { launchMany(count, true); });
  std::printf(
      "  \"launches\": %d,\n  \"queued_launch_us\": %.2f,\n"
      "  \"waited_launch_us\": %.2f,\n  \"resident_growth_kib\": %ld,\n",
      count, queued / count, waited / count, residentKib() - before);
  check(hsaco_module_unload(module));
}

/// Prints what one of many calls of `work` costs, with the wait for them all.
template <typename Work>
static void countCosts(hsaco_device *device, const char *name, Work work) {
  constexpr int count = 10000;
  const char *counters[] = {"packets", "copies", "signals", "interrupts",
                            "host_waits"};
  uint64_t before[std::size(counters)], after = 0;
  for (size_t i = 0; i < std::size(counters); ++i)
    check(hsaco_device_query(device, counters[i], &before[i]));
  double time = microseconds([&] {
    for (int i = 0; i < count; ++i)
      work();
    check(hsaco_device_synchronize(device));
  });
  std::printf("  \"%s\": {", name);
  for (size_t i = 0; i < std::size(counters); ++i) {
    check(hsaco_device_query(device, counters[i], &after));
    std::printf("\"%s\": %g, ", counters[i], double(after - before[i]) / count);
  }
  std::printf("\"us\": %.2f},\n", time / count);
}

static void measureStreams(hsaco_device *device, const std::string &image) {
  hsaco_module *module;
  const hsaco_kernel *kernel;
  hsaco_stream *stream;
  void *onDevice, *pinned;
  std::vector<char> pageable(4096);
  check(hsaco_module_load(device, image.data(), image.size(), &module));
  check(hsaco_module_find_kernel(module, "empty", &kernel));
  check(hsaco_stream_create(device, &stream));
  check(hsaco_memory_allocate(device, 4096, &onDevice));
  check(hsaco_memory_allocate_shared(device, 4096, &pinned));
  auto launch = [&](hsaco_stream *on) {
    const uint32_t one[] = {1, 1, 1};
    check(hsaco_stream_launch(on, kernel, one, one, 0, 0, nullptr, nullptr));
  };
  countCosts(device, "launch", [&] { launch(stream); });
  countCosts(device, "waited_launch", [&] {
    launch(stream);
    check(hsaco_stream_synchronize(stream));
  });
  countCosts(device, "own_stream_launch", [&] {
    hsaco_stream *own;
    check(hsaco_stream_create(device, &own));
    launch(own);
    hsaco_stream_destroy(own);
  });
  countCosts(device, "pinned_copy",
             [&] { check(hsaco_stream_copy(stream, onDevice, pinned, 4096)); });
  countCosts(device, "upload", [&] {
    check(hsaco_stream_copy(stream, onDevice, pageable.data(), 4096));
  });
  countCosts(device, "download", [&] {
    check(hsaco_stream_copy(stream, pageable.data(), onDevice, 4096));
  });
  countCosts(device, "blocking_copy", [&] {
    check(hsaco_memory_copy(device, pageable.data(), onDevice, 4096));
  });
  hsaco_stream_destroy(stream);
  check(hsaco_module_unload(module));
}

/// The median time of a load while the process has `mappings`.
static double timeLoad(hsaco_device *device, const std::string &image,
                       long mappings) {
  // Pages that differ in protection from their neighbours are not merged.
  size_t pages = std::max(mappings - mappingCount(), 1L);
  char *filler = static_cast<char *>(mmap(nullptr, pages * pageBytes, PROT_READ,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (size_t page = 1; page < pages; page += 2)
    mprotect(filler + page * pageBytes, pageBytes, PROT_READ | PROT_WRITE);
  if (mappingCount() < mappings - 4) {
    std::fprintf(stderr, "error: cannot make %ld mappings\n", mappings);
    std::exit(1);
  }
  std::vector<double> times(201);
  for (double &time : times) {
    hsaco_module *module;
    time = microseconds(
        [&] { check(hsaco_module_load(device, image.data(), 0, &module)); });
    check(hsaco_module_unload(module));
  }
  munmap(filler, pages * pageBytes);
  return median(times);
}

static void measureLoads(hsaco_device *device, const std::string &image) {
  std::vector<double> few, many, ratios;
  for (int pair = 0; pair < 9; ++pair) {
    few.push_back(timeLoad(device, image, 200));
    many.push_back(timeLoad(device, image, 40000));
    ratios.push_back(many.back() / few.back());
  }
  std::printf("  \"load_us_200_mappings\": %.1f,\n"
              "  \"load_us_40000_mappings\": %.1f,\n  \"load_ratio\": %.2f\n",
              median(few), median(many), median(ratios));
}

int main(int argc, char **argv) {
  std::string image = argc == 2 ? readFile(argv[1]) : "";
  if (image.empty()) {
    std::fprintf(stderr, "usage: %s FILE, where FILE is empty.mlir compiled\n",
                 argv[0]);
    return 1;
  }
  hsaco_device *device;
  check(hsaco_device_open(nullptr, nullptr, &device));
  std::puts("{");
  measureLaunches(device, image);
  measureStreams(device, image);
  measureLoads(device, image);
  std::puts("}");
  return 0;
}
