// Streams, events and several devices, with the kernels of api.hip.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include <numeric>
#include <random>
#include <thread>

using testing::Each;
using testing::ElementsAre;

static bool isDone(hsaco_stream *stream) {
  int answer = 0;
  EXPECT_EQ(messageOf(hsaco_stream_is_done(stream, &answer)), "");
  return answer;
}

TEST(Streams, OverlapAndNeverBlockTheHost) {
  Gpu gpu;
  int *flag = gpu.shared(1), *buffer = gpu.allocate(64),
      *other = gpu.allocate(1), *spare = gpu.allocate(1), seven = 7;
  std::vector<int> in(32, 100), out(64);
  hsaco_stream *blocked = gpu.stream(), *free = gpu.stream();
  uint64_t waits = gpu.query("host_waits");
  ASSERT_OK(gpu.launch(blocked, "await", 1, flag));
  ASSERT_OK(hsaco_stream_fill(blocked, buffer, &seven, 4, 64));
  ASSERT_OK(hsaco_stream_copy(blocked, buffer, in.data(), 128));
  ASSERT_OK(gpu.launch(blocked, "add", 64, buffer, 1));
  ASSERT_OK(hsaco_stream_copy(blocked, out.data(), buffer, 256));
  ASSERT_OK(hsaco_stream_free(blocked, spare));
  EXPECT_EQ(gpu.query("host_waits"), waits);

  ASSERT_OK(gpu.launch(free, "add", 1, other, 1));
  ASSERT_OK(hsaco_stream_synchronize(free));
  EXPECT_FALSE(isDone(blocked));
  release(flag);
  ASSERT_OK(hsaco_stream_synchronize(blocked));
  EXPECT_TRUE(isDone(blocked));
  EXPECT_EQ(out[31], 101);
  EXPECT_EQ(out[32], 8);
  EXPECT_REFUSED(hsaco_memory_free(gpu.device, spare), "freed before");
}

TEST(Streams, AWaitIgnoresLaterWorkOnTheSameQueue) {
  Gpu gpu({{"strict", "0"}});
  int *flag = gpu.shared(1), *value = gpu.shared(1);
  hsaco_stream *first = gpu.stream();
  ASSERT_OK(gpu.launch(first, "announce", 1, value));
  while (!__atomic_load_n(value, __ATOMIC_ACQUIRE))
    std::this_thread::yield();
  for (int i = 0; i < 8; ++i)
    ASSERT_OK(gpu.launch(gpu.stream(), "await", 1, flag));
  ASSERT_OK(hsaco_stream_synchronize(first));
  release(flag);
  ASSERT_OK(gpu.synchronize());
}

TEST(Streams, RunOutOfOrderUnlessAnEventOrdersThem) {
  Gpu gpu({{"strict", "1"}});
  for (bool isOrdered : {true, false}) {
    // The emulator holds work for a limited time, which a slow host can exceed.
    int result = 0;
    for (int attempt = 0; attempt < 20 && result != (isOrdered ? 33 : 63);
         ++attempt) {
      int *hash = gpu.shared(1);
      hsaco_stream *first = gpu.stream(), *second = gpu.stream();
      ASSERT_OK(gpu.launch(first, "mixAtomically", 1, hash, 1));
      if (isOrdered)
        ASSERT_OK(hsaco_stream_wait_event(second, gpu.record(first)));
      ASSERT_OK(gpu.launch(second, "mixAtomically", 1, hash, 2));
      ASSERT_OK(gpu.synchronize());
      result = *hash;
      ASSERT_TRUE(!isOrdered || result == 33);
    }
    EXPECT_EQ(result, isOrdered ? 33 : 63);
  }
}

TEST(Streams, TheDefaultOneIsOrderedWithAllOthers) {
  Gpu gpu({{"strict", "1"}, {"check", "1"}});
  int *hash = gpu.allocate(1);
  unsigned expected = 0;
  for (int step = 0; step < 10; ++step) {
    ASSERT_OK(gpu.launch(step % 2 ? gpu.ordered : gpu.stream(), "mix", 1, hash,
                         step));
    expected = expected * 31 + step;
  }
  EXPECT_THAT(gpu.read(hash, 1), ElementsAre(expected));
}

TEST(Streams, ALaunchIsOnePacketAndNoInterrupt) {
  Gpu gpu;
  int *hash = gpu.shared(1);
  hsaco_stream *stream = gpu.stream();
  uint64_t signals = gpu.query("signals");
  for (int step = 0; step < 500; ++step)
    ASSERT_OK(gpu.launch(stream, "mix", 1, hash, step));
  ASSERT_OK(hsaco_stream_synchronize(stream));
  EXPECT_EQ(gpu.query("packets"), 501u);
  EXPECT_EQ(gpu.query("interrupts"), 1u);
  EXPECT_EQ(gpu.query("signals"), signals);
}

TEST(Streams, TenThousandShareFewSignals) {
  Gpu gpu;
  int *counts = gpu.allocate(10000);
  hsaco_stream *last = gpu.stream();
  for (int i = 0; i < 10000; ++i) {
    hsaco_stream *stream = gpu.stream();
    ASSERT_OK(gpu.launch(stream, "add", 1, counts + i, 3));
    ASSERT_OK(hsaco_stream_wait_event(last, gpu.record(stream)));
  }
  std::vector<int> found(10000);
  ASSERT_OK(hsaco_stream_copy(last, found.data(), counts, 40000));
  ASSERT_OK(hsaco_stream_synchronize(last));
  EXPECT_THAT(found, Each(3));
  EXPECT_LT(gpu.query("signals"), 4096u);
}

TEST(Streams, EventsMeasureTheWorkBetweenThem) {
  Gpu gpu;
  int *flag = gpu.shared(1);
  hsaco_stream *stream = gpu.stream();
  using Clock = std::chrono::steady_clock;
  Clock::time_point before = Clock::now();
  hsaco_event *start = gpu.record(stream);
  ASSERT_OK(gpu.launch(stream, "await", 1, flag));
  hsaco_event *end = gpu.record(stream);
  double milliseconds = 0;
  EXPECT_REFUSED(hsaco_event_elapsed(start, end, &milliseconds),
                 "not done yet");
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  release(flag);
  ASSERT_OK(hsaco_event_synchronize(end));
  std::chrono::duration<double, std::milli> around = Clock::now() - before;
  ASSERT_OK(hsaco_event_elapsed(start, end, &milliseconds));
  EXPECT_GE(milliseconds, 30);
  EXPECT_LE(milliseconds, around.count());
}

TEST(Streams, CopyAndFillMoreThanOneStagingBuffer) {
  Gpu gpu;
  constexpr size_t count = 1'300'001;
  std::vector<int> in(count), out(count);
  std::iota(in.begin(), in.end(), 0);
  int *buffer = gpu.allocate(count);
  hsaco_stream *stream = gpu.stream();
  ASSERT_OK(hsaco_stream_copy(stream, buffer, in.data(), 4 * count));
  const int triple[] = {-1, -2, -3};
  ASSERT_OK(hsaco_stream_fill(stream, buffer + 5, triple, 12, 100'001));
  ASSERT_OK(hsaco_stream_copy(stream, out.data(), buffer, 4 * count));
  ASSERT_OK(hsaco_stream_synchronize(stream));
  for (size_t i = 0; i < 300'003; ++i)
    in[5 + i] = triple[i % 3];
  EXPECT_TRUE(out == in);
}

TEST(Streams, StridedCopiesMoveJustTheirElements) {
  Gpu gpu;
  constexpr int64_t bytes = 4096;
  std::mt19937 random(1);
  auto below = [&](int limit) { return int64_t(random() % limit); };
  std::vector<char> pageable[2] = {std::vector<char>(bytes),
                                   std::vector<char>(bytes)};
  void *buffers[2][3];
  for (int side : {0, 1}) {
    buffers[side][0] = pageable[side].data();
    buffers[side][1] = gpu.shared(bytes / 4);
    buffers[side][2] = gpu.allocate(bytes / 4);
  }
  for (int round = 0; round < 180; ++round) {
    int64_t element = 1 << below(4), sizes[3], strides[2][3], first[2] = {};
    for (int64_t &size : sizes)
      size = 1 + below(4);
    std::vector<char> model[2];
    char *base[2];
    for (int side : {0, 1}) {
      int axes[] = {2, 1, 0};
      if (below(3) == 0)
        std::shuffle(axes, axes + 3, random);
      int64_t step = element;
      for (int axis : axes) {
        step += element * (below(3) == 0);
        bool isReversed = below(6) == 0;
        strides[side][axis] = isReversed ? -step : step;
        first[side] += isReversed * step * (sizes[axis] - 1);
        step *= sizes[axis];
      }
      model[side].resize(bytes);
      std::generate(model[side].begin(), model[side].end(), std::ref(random));
      base[side] =
          static_cast<char *>(buffers[side][(side ? round / 3 : round) % 3]);
      ASSERT_OK(
          hsaco_memory_copy(gpu.device, base[side], model[side].data(), bytes));
    }
    ASSERT_OK(hsaco_stream_copy_strided(gpu.ordered, base[0] + first[0],
                                        strides[0], base[1] + first[1],
                                        strides[1], 3, sizes, element));
    for (int64_t i = 0; i < sizes[0] * sizes[1] * sizes[2]; ++i) {
      int64_t index[] = {i % sizes[0], i / sizes[0] % sizes[1],
                         i / sizes[0] / sizes[1]};
      auto at = [&](int side) {
        return &model[side][std::inner_product(index, index + 3, strides[side],
                                               first[side])];
      };
      memcpy(at(0), at(1), element);
    }
    std::vector<char> found(bytes);
    ASSERT_OK(hsaco_memory_copy(gpu.device, found.data(), base[0], bytes));
    ASSERT_TRUE(found == model[0]) << "round " << round;
  }

  for (int64_t pitch : {32, 64}) {
    const int64_t sizes[] = {8, 8}, strides[] = {pitch, 4};
    uint64_t copies = gpu.query("copies");
    ASSERT_OK(hsaco_stream_copy_strided(gpu.ordered, buffers[0][2], strides,
                                        buffers[1][2], strides, 2, sizes, 4));
    EXPECT_EQ(gpu.query("copies"), copies + 1);
  }
}

TEST(Streams, TheCheckerJudgesBytesAndOrder) {
  Gpu gpu({{"check", "1"}});
  int *buffer = gpu.allocate(128), host[128];
  hsaco_stream *a = gpu.stream(), *b = gpu.stream();
  ASSERT_OK(gpu.launch(a, "add", 64, buffer, 1));
  ASSERT_OK(gpu.launch(b, "add", 64, buffer + 64, 1));
  ASSERT_OK(hsaco_stream_wait_event(b, gpu.record(a)));
  ASSERT_OK(hsaco_stream_copy(b, host, buffer, 512));
  ASSERT_OK(hsaco_stream_synchronize(b));
  ASSERT_OK(gpu.launch(a, "add", 128, buffer, 1));
  ASSERT_OK(gpu.synchronize());

  auto raceWith = [&](std::function<hsaco_error *()> second) {
    std::string message = messageOf(gpu.launch(a, "add", 65, buffer, 1));
    message += messageOf(second());
    message += messageOf(gpu.synchronize());
    return message + messageOf(hsaco_device_reset(gpu.device));
  };
  EXPECT_THAT(raceWith([&] { return gpu.launch(b, "add", 1, buffer + 64, 1); }),
              HasSubstr("race between streams: kernel 'add' writes 4 bytes"));
  EXPECT_THAT(raceWith([&] { return hsaco_stream_copy(b, host, buffer, 512); }),
              HasSubstr("a copy reads 260 bytes"));
  EXPECT_THAT(raceWith([&] { return hsaco_stream_free(b, buffer); }),
              HasSubstr("a free releases"));
}

TEST(Devices, AreListedAndKeptApart) {
  Gpu first(twoGpus(0)), second(twoGpus(1));
  hsaco_system *system;
  ASSERT_OK(hsaco_system_open(nullptr, &system));
  EXPECT_EQ(hsaco_system_device_count(system), 2u);
  EXPECT_THAT(hsaco_system_device_target(system, 1), HasSubstr("gfx90a"));
  EXPECT_STREQ(hsaco_system_device_name(system, 2), "");
  hsaco_system_close(system);
  hsaco_device *third;
  EXPECT_REFUSED(openDevice(twoGpus(2), &third), "there is no device 2");

  int *buffer = first.allocate(4);
  EXPECT_REFUSED(first.launch(second.ordered, "add", 4, buffer, 1),
                 "loaded on another device");
  ASSERT_OK(second.launch(second.ordered, "add", 4, buffer, 5));
  ASSERT_OK(second.synchronize());
  EXPECT_THAT(first.read(buffer, 4), Each(5));
}

TEST(Devices, AFailureReachesOnlyWhatWaitsForIt) {
  Gpu first(twoGpus(0)), second(twoGpus(1));
  int *flag = first.shared(1), *value = second.shared(1);
  ASSERT_OK(
      first.launch(first.ordered, "add", 1, static_cast<int *>(nullptr), 1));
  EXPECT_REFUSED(first.synchronize(), "null pointer");
  ASSERT_OK(second.launch(second.ordered, "add", 1, value, 1));
  ASSERT_OK(second.synchronize());
  ASSERT_OK(hsaco_device_reset(first.device));

  ASSERT_OK(first.launch(first.ordered, "await", 1, flag));
  ASSERT_OK(
      first.launch(first.ordered, "add", 1, static_cast<int *>(nullptr), 1));
  ASSERT_OK(
      hsaco_stream_wait_event(second.ordered, first.record(first.ordered)));
  ASSERT_OK(second.launch(second.ordered, "add", 1, value, 1));
  release(flag);
  EXPECT_REFUSED(second.synchronize(), "waits for work of device 0");
  EXPECT_EQ(*value, 1);
}

namespace {
/// Random work on a few buffers, with an event for each true dependency and no
/// other. A plain array beside each buffer gets the same work in program order.
class RandomGraph {
public:
  static constexpr int length = 16;

  RandomGraph(Gpu &first, Gpu &second, unsigned seed)
      : gpus{&first, &second}, random(seed) {
    for (int i = 0; i < 6; ++i)
      streams.push_back(gpus[i % 2]->stream());
    for (int i = 0; i < 8; ++i) {
      Buffer &buffer = buffers.emplace_back();
      buffer.isPageable = i >= 6;
      buffer.address = i < 4   ? gpus[i % 2]->allocate(length)
                       : i < 6 ? gpus[i % 2]->shared(length)
                               : pageable[i - 6];
    }
  }

  void step() {
    size_t on = random() % streams.size();
    hsaco_stream *stream = streams[on];
    Gpu &gpu = *gpus[on % 2];
    Buffer &to = buffers[random() % buffers.size()],
           &from = buffers[random() % buffers.size()];
    if (&to == &from) {
      ASSERT_OK(hsaco_stream_synchronize(stream));
      return;
    }
    unsigned kind = random() % 4, value = random();
    bool reads = kind != 0;
    for (hsaco_event *event : std::exchange(to.readers, {}))
      ASSERT_OK(hsaco_stream_wait_event(stream, event));
    for (hsaco_event *event : {to.writer, reads ? from.writer : nullptr})
      if (event)
        ASSERT_OK(hsaco_stream_wait_event(stream, event));

    if (!reads) {
      ASSERT_OK(hsaco_stream_fill(stream, to.address, &value, 4, length / 2));
      std::fill_n(to.model, length / 2, value);
    } else if (kind == 1 || to.isPageable || from.isPageable) {
      ASSERT_OK(hsaco_stream_copy(stream, to.address + 4, from.address,
                                  4 * (length - 4)));
      std::copy_n(from.model, length - 4, to.model + 4);
    } else {
      ASSERT_OK(gpu.launch(stream, "combine", length, to.address, from.address,
                           value));
      for (int i = 0; i < length; ++i)
        to.model[i] = to.model[i] * 31 + from.model[i] + value;
    }
    to.writer = gpu.record(stream);
    if (reads)
      from.readers.push_back(to.writer);
  }

  void check() {
    for (hsaco_stream *stream : streams)
      ASSERT_OK(hsaco_stream_synchronize(stream));
    for (Buffer &buffer : buffers)
      EXPECT_EQ(gpus[0]->read(buffer.address, length),
                std::vector<int>(buffer.model, buffer.model + length));
  }

private:
  struct Buffer {
    int *address;
    bool isPageable;
    unsigned model[length] = {};
    hsaco_event *writer = nullptr;
    std::vector<hsaco_event *> readers;
  };

  Gpu *gpus[2];
  std::mt19937 random;
  std::vector<hsaco_stream *> streams;
  std::vector<Buffer> buffers;
  int pageable[2][length] = {};
};
} // namespace

TEST(Devices, RandomGraphsEqualTheirSerialResult) {
  for (unsigned mode = 0; mode < 4; ++mode) {
    auto work = [mode](unsigned thread) {
      Options options[2] = {twoGpus(0), twoGpus(1)};
      for (Options &each : options) {
        each["strict"] = mode % 2 ? "1" : "0";
        each["check"] = mode / 2 ? "1" : "0";
      }
      Gpu first(options[0]), second(options[1]);
      for (unsigned seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(testing::Message()
                     << "mode " << mode << ", seed " << seed);
        RandomGraph graph(first, second, 100 * mode + 10 * thread + seed);
        for (int step = 0; step < 120; ++step)
          graph.step();
        graph.check();
      }
      EXPECT_EQ(messageOf(first.synchronize()), "");
    };
    std::thread other(work, 1);
    work(0);
    other.join();
  }
}
