// Sizing an image by its pointer, from both sources of mappings.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime/ReadableMemory.h"
#include "hsaco/CodeObject/Bundle.h"

#include <gmock/gmock.h>

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace hsaco;
using testing::HasSubstr;

namespace {
/// A bundle at the start of more pages than it needs.
class ImageByPointer : public testing::TestWithParam<MappingSource> {
protected:
  void SetUp() override {
    memory =
        static_cast<char *>(mmap(nullptr, pages * page, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    ASSERT_NE(memory, MAP_FAILED);
    memcpy(memory, image.data(), image.size());
  }
  void TearDown() override { munmap(memory, pages * page); }

  /// Maps a new file that holds `contents` over the pages from `first` on.
  void mapFile(size_t first, StringRef contents) {
    int file = memfd_create("image", 0);
    ASSERT_EQ(write(file, contents.data(), contents.size()),
              ssize_t(contents.size()));
    ASSERT_NE(mmap(memory + first * page, (pages - first) * page, PROT_READ,
                   MAP_PRIVATE | MAP_FIXED, file, 0),
              MAP_FAILED);
    close(file);
  }

  std::string measure(const void *address) {
    Expected<uint64_t> size = measureImageAt(address, GetParam());
    return !size                   ? toString(size.takeError())
           : *size == image.size() ? "right"
                                   : "wrong";
  }

  const size_t page = sysconf(_SC_PAGESIZE), pages = 128;
  const std::string image = writeBundle({{cantFail(TargetId::parse("gfx942")),
                                          std::string(100 * page + 5, 'x')}});
  char *memory = nullptr;
};
} // namespace

TEST_P(ImageByPointer, SpansASplitMapping) {
  for (size_t index = 1; index < pages; index += 4) {
    ASSERT_EQ(mprotect(memory + index * page, page, PROT_READ), 0);
    ASSERT_EQ(madvise(memory + (index + 2) * page, page, MADV_DONTFORK), 0);
  }
  EXPECT_EQ(measure(memory), "right");
}

TEST_P(ImageByPointer, SpansASplitFileMapping) {
  mapFile(0, image);
  ASSERT_EQ(madvise(memory + 9 * page, page, MADV_DONTFORK), 0);
  EXPECT_EQ(measure(memory), "right");
}

TEST_P(ImageByPointer, MayEndAtUnreadableMemory) {
  char *guard = memory + (pages - 1) * page;
  ASSERT_EQ(mprotect(guard, page, PROT_NONE), 0);
  memcpy(guard - image.size(), image.data(), image.size());
  EXPECT_EQ(measure(guard - image.size()), "right");
}

TEST_P(ImageByPointer, RefusesUnreadableMemory) {
  ASSERT_EQ(mprotect(memory + 50 * page, page, PROT_NONE), 0);
  EXPECT_THAT(measure(memory), HasSubstr("runs past"));
  EXPECT_THAT(measure(memory + 50 * page), HasSubstr("not in readable memory"));
  EXPECT_THAT(measure(reinterpret_cast<void *>(-8)),
              HasSubstr("not in readable memory"));
}

TEST_P(ImageByPointer, RefusesAHole) {
  ASSERT_EQ(munmap(memory + 50 * page, page), 0);
  EXPECT_THAT(measure(memory), HasSubstr("runs past"));
}

TEST_P(ImageByPointer, RefusesAnotherFile) {
  mapFile(0, image);
  mapFile(50, image);
  EXPECT_THAT(measure(memory), HasSubstr("runs past"));
}

TEST_P(ImageByPointer, RefusesPagesPastTheEndOfTheFile) {
  constexpr int populateRead = 22;
  if (madvise(memory, page, populateRead) != 0)
    GTEST_SKIP() << "needs Linux 5.14";
  mapFile(0, StringRef(image).take_front(3 * page));
  EXPECT_THAT(measure(memory), HasSubstr("runs past"));
}

INSTANTIATE_TEST_SUITE_P(Sources, ImageByPointer,
                         testing::Values(MappingSource::Query,
                                         MappingSource::Text));
