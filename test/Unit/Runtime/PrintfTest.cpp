// Device printf, against the host's libc.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime/Printf.h"

#include "llvm/ADT/bit.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

using namespace llvm;
using namespace hsaco;

namespace {
struct Message {
  std::vector<uint64_t> words = {0};

  void add(const char *text) {
    size_t start = words.size();
    words.resize(start + strlen(text) / 8 + 1);
    memcpy(&words[start], text, strlen(text));
  }
  void add(double value) { words.push_back(bit_cast<uint64_t>(value)); }
  // The device widens with zeros, whatever the sign.
  void add(int value) { words.push_back(uint32_t(value)); }
  void add(uint64_t value) { words.push_back(value); }
};
} // namespace

template <typename... Values>
static std::string onDevice(Values... values) {
  Message message;
  (message.add(values), ...);
  std::optional<PrintedText> printed = formatPrintf(message.words);
  return printed ? printed->text : "(refused)";
}

template <typename... Values>
static void expectLikeLibc(const std::string &format, Values... values) {
  char expected[1024];
  snprintf(expected, sizeof(expected), format.c_str(), values...);
  EXPECT_EQ(onDevice(format.c_str(), values...), expected) << format;
}

TEST(Printf, MatchesLibcOnRandomConversions) {
  std::mt19937_64 random(7);
  auto pick = [&](std::vector<std::string> choices) {
    return choices[random() % choices.size()];
  };
  for (int run = 0; run < 20000; ++run) {
    int width = int(random() % 60) - 30, precision = int(random() % 30) - 5;
    // The %d after each conversion shows that it took the right words.
    auto check = [&](const std::string &flags, const std::string &type,
                     auto value) {
      expectLikeLibc("<%" + flags + "*.*" + type + ">%d", width, precision,
                     value, run);
      expectLikeLibc("%" + flags + pick({"", "7", "21"}) +
                         pick({"", ".", ".3"}) + type + "%%%d",
                     value, run);
    };
    std::string flags = pick({"", "-"}) + pick({"", "+", " "}) +
                        pick({"", "#"}) + pick({"", "0"});
    std::string integer = pick({"d", "i", "o", "u", "x", "X"});
    uint64_t bits = random() >> random() % 64;
    check(flags, pick({"", "h", "hh"}) + integer, int(bits));
    check(flags, pick({"l", "ll", "j", "z", "t"}) + integer,
          run % 2 ? bits : -bits);
    check(flags, pick({"f", "F", "e", "E", "g", "G", "a", "A", "lf"}),
          run % 50    ? bit_cast<double>(random())
          : run % 100 ? -INFINITY
                      : NAN);
    check(pick({"", "-"}), "s", std::string(random() % 20, 's').c_str());
  }
}

TEST(Printf, PrintsCharactersAndPointers) {
  EXPECT_EQ(onDevice("%c|%3c|%-3c|", 'a', 'b', 'c'), "a|  b|c  |");
  EXPECT_EQ(onDevice("%p %8p", uint64_t(0xbeef), uint64_t(0)),
            "0xbeef    (nil)");
}

TEST(Printf, PercentNNeverWrites) {
  int target = 5;
  EXPECT_EQ(onDevice("ab%n%d", uint64_t(uintptr_t(&target)), 9), "ab9");
  EXPECT_EQ(target, 5);
}

TEST(Printf, KeepsWhatItCannotConvert) {
  EXPECT_EQ(onDevice("%d %d %s", 1), "1 %d %s");
  EXPECT_EQ(onDevice("%1$s %y %d 100%", 4), "%1$s %y 4 100%");
}

TEST(Printf, RefusesTextOverTheLimit) {
  EXPECT_EQ(onDevice("%99999999999d", 1), "(refused)");
  EXPECT_EQ(onDevice("%*s", INT32_MIN, ""), "(refused)");
  EXPECT_EQ(onDevice("%100000d", 1).size(), 100000u);
}

TEST(PrintfDecoder, KeepsInterleavedMessagesApart) {
  PrintfDecoder decoder;
  std::string out;
  auto print = [&](const PrintedText &printed) {
    out += (printed.isForStderr ? "err:" : "out:") + printed.text + " ";
  };
  constexpr uint64_t begin = 1, end = 2, oneWord = 1 << 5, twoWords = 2 << 5;
  constexpr uint64_t percentD = '%' | 'd' << 8;
  PrintfDecoder::Payload first = {begin | twoWords, 0, percentD};
  PrintfDecoder::Payload second = {begin | twoWords, 1, percentD};
  cantFail(decoder.receive(first, print));
  cantFail(decoder.receive(second, print));
  for (auto [payload, value] :
       {std::pair(&second, 222), std::pair(&first, 11)}) {
    (*payload)[0] = ((*payload)[0] & ~uint64_t(0xff)) | oneWord | end;
    (*payload)[1] = value;
    cantFail(decoder.receive(*payload, print));
  }
  EXPECT_EQ(out, "err:222 out:11 ");
  EXPECT_EQ(first[0], 2u);

  PrintfDecoder::Payload stray = {end};
  EXPECT_THAT(toString(decoder.receive(stray, print)),
              testing::HasSubstr("never began"));
}
