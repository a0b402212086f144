// What the tests of the C API share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_TEST_UNIT_RUNTIME_SUPPORT_H
#define HSACO_TEST_UNIT_RUNTIME_SUPPORT_H

#include "hsaco/hsaco_runtime.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>

using testing::HasSubstr;

/// Empty for success.
inline std::string messageOf(hsaco_error *error) {
  std::string message = hsaco_error_message(error);
  hsaco_error_free(error);
  return message;
}

#define ASSERT_OK(call) ASSERT_EQ(messageOf(call), "")
#define EXPECT_REFUSED(call, text) EXPECT_THAT(messageOf(call), HasSubstr(text))

inline std::string readFile(const std::filesystem::path &path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

using Options = std::map<std::string, std::string>;

inline hsaco_error *openDevice(const Options &values, hsaco_device **device) {
  hsaco_options *options;
  hsaco_error *error = hsaco_options_create(&options);
  for (const auto &[name, value] : values)
    if (!error)
      error = hsaco_options_set(options, name.c_str(), value.c_str());
  if (!error)
    error = hsaco_device_open_with(options, device);
  hsaco_options_destroy(options);
  return error;
}

/// An open device, with the kernels of the file that KERNELS names.
class Gpu {
public:
  explicit Gpu(const Options &options = {}) {
    std::string image = readFile(getenv("KERNELS"));
    EXPECT_EQ(messageOf(openDevice(options, &device)), "");
    EXPECT_EQ(messageOf(hsaco_module_load(device, image.data(), image.size(),
                                          &module)),
              "");
    ordered = hsaco_device_default_stream(device);
  }
  Gpu(const Gpu &) = delete;
  ~Gpu() {
    hsaco_device_close(device);
    EXPECT_EQ(messageOf(hsaco_module_unload(module)), "");
    std::for_each(streams.begin(), streams.end(), hsaco_stream_destroy);
    std::for_each(events.begin(), events.end(), hsaco_event_destroy);
  }

  hsaco_stream *stream() {
    EXPECT_EQ(messageOf(hsaco_stream_create(device, &streams.emplace_back())),
              "");
    return streams.back();
  }
  hsaco_event *record(hsaco_stream *on) {
    EXPECT_EQ(messageOf(hsaco_event_create(device, &events.emplace_back())),
              "");
    EXPECT_EQ(messageOf(hsaco_event_record(events.back(), on)), "");
    return events.back();
  }
  /// Both are zeroed.
  int *shared(size_t count) {
    void *memory = nullptr;
    EXPECT_EQ(
        messageOf(hsaco_memory_allocate_shared(device, 4 * count, &memory)),
        "");
    return static_cast<int *>(memset(memory, 0, 4 * count));
  }
  int *allocate(size_t count) {
    void *memory = nullptr;
    std::vector<int> zeros(count);
    EXPECT_EQ(messageOf(hsaco_memory_allocate(device, 4 * count, &memory)), "");
    EXPECT_EQ(
        messageOf(hsaco_memory_copy(device, memory, zeros.data(), 4 * count)),
        "");
    return static_cast<int *>(memory);
  }
  std::vector<int> read(const int *buffer, size_t count) {
    std::vector<int> values(count);
    EXPECT_EQ(
        messageOf(hsaco_memory_copy(device, values.data(), buffer, 4 * count)),
        "");
    return values;
  }
  const hsaco_kernel *kernel(const char *name) {
    const hsaco_kernel *found = nullptr;
    EXPECT_EQ(messageOf(hsaco_module_find_kernel(module, name, &found)), "");
    return found;
  }
  /// One block.
  template <typename... Values>
  hsaco_error *launch(hsaco_stream *on, const char *name, uint32_t threads,
                      Values... values) {
    uint32_t grid[] = {1, 1, 1}, block[] = {threads, 1, 1};
    const void *addresses[] = {&values..., nullptr};
    size_t sizes[] = {sizeof(Values)..., 0};
    return hsaco_stream_launch(on, kernel(name), grid, block, 0,
                               sizeof...(values), addresses, sizes);
  }
  hsaco_error *synchronize() { return hsaco_device_synchronize(device); }
  uint64_t query(const char *name) {
    uint64_t value = 0;
    EXPECT_EQ(messageOf(hsaco_device_query(device, name, &value)), "");
    return value;
  }

  hsaco_device *device = nullptr;
  hsaco_module *module = nullptr;
  /// The default stream.
  hsaco_stream *ordered = nullptr;

private:
  std::vector<hsaco_stream *> streams;
  std::vector<hsaco_event *> events;
};

/// Lets the kernel `await` end.
inline void release(int *flag) { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }

inline Options twoGpus(int index) {
  return {{"chip", "gfx942,gfx90a"}, {"index", std::to_string(index)}};
}

#endif // HSACO_TEST_UNIT_RUNTIME_SUPPORT_H
