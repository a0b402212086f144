// Tests of the cache's entries, and of folders that misbehave.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include "hsaco/Backend/Cache.h"

#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

using namespace hsaco;
using namespace hsaco::test;

namespace {
class CacheTest : public testing::Test {
protected:
  std::vector<std::string> entries() const {
    std::vector<std::string> paths;
    std::error_code error;
    for (llvm::sys::fs::directory_iterator entry(folder.path(), error), end;
         entry != end; entry.increment(error))
      if (llvm::StringRef(entry->path()).contains("llvmcache-"))
        paths.push_back(entry->path());
    return paths;
  }

  /// Stores in a process whose files cannot grow past 1000 bytes.
  void storeWithLittleSpace(sighandler_t onLimit) const {
    rlimit limit{1000, 1000}, noCore{0, 0};
    setrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(SIGXFSZ, onLimit);
    cache.store(key, result);
    _exit(0);
  }

  TemporaryFolder folder;
  Cache cache{folder.path()};
  std::string key = Cache::makeKey({"module"});
  BackendResult result{
      std::string(5000, 'x'),
      {{BackendDiagnostic::Severity::Warning, "careful", "k", "a.mlir", 3, 7}}};
};
} // namespace

TEST_F(CacheTest, KeysKeepTheirPartsApart) {
  EXPECT_NE(Cache::makeKey({"ab", "c"}), Cache::makeKey({"a", "bc"}));
}

TEST_F(CacheTest, ReturnsBytesAndDiagnostics) {
  EXPECT_FALSE(cache.find(key));
  cache.store(key, result);
  std::optional<BackendResult> found = cache.find(key);
  ASSERT_TRUE(found);
  EXPECT_EQ(found->bytes, result.bytes);
  EXPECT_THAT(found->diagnostics, testing::ElementsAre(testing::FieldsAre(
                                      BackendDiagnostic::Severity::Warning,
                                      "careful", "k", "a.mlir", 3u, 7u)));
}

TEST_F(CacheTest, DamageIsAMiss) {
  cache.store(key, result);
  std::string path = entries().at(0),
              whole = (*llvm::MemoryBuffer::getFile(path))->getBuffer().str();
  for (size_t offset = 0; offset < whole.size(); offset += 61) {
    std::string flipped = whole;
    flipped[offset] ^= 1;
    for (const std::string &damaged : {flipped, whole.substr(0, offset)}) {
      llvm::cantFail(writeFile(path, damaged));
      EXPECT_FALSE(cache.find(key)) << offset;
    }
  }
  cache.store(key, result);
  EXPECT_TRUE(cache.find(key));
}

TEST_F(CacheTest, AnEntryUnderAnotherNameIsAMiss) {
  cache.store(key, result);
  std::string other = Cache::makeKey({"other"}), path = entries().at(0);
  ASSERT_FALSE(llvm::sys::fs::rename(
      path, path.substr(0, path.size() - key.size()) + other));
  EXPECT_FALSE(cache.find(other));
}

TEST_F(CacheTest, AFullDiskLeavesNothing) {
  EXPECT_EXIT(storeWithLittleSpace(SIG_IGN), testing::ExitedWithCode(0), "");
  EXPECT_THAT(entries(), testing::IsEmpty());
}

TEST_F(CacheTest, AKilledWriterLeavesNoEntry) {
  EXPECT_EXIT(storeWithLittleSpace(SIG_DFL), testing::KilledBySignal(SIGXFSZ),
              "");
  EXPECT_FALSE(cache.find(key));
  cache.store(key, result);
  EXPECT_TRUE(cache.find(key));
}

TEST_F(CacheTest, AReadOnlyFolderStillServes) {
  cache.store(key, result);
  ASSERT_FALSE(llvm::sys::fs::setPermissions(
      folder.path(), llvm::sys::fs::all_read | llvm::sys::fs::all_exe));
  auto useAsPlainUser = [&] {
    // Permissions do not bind root. Others may be unable to follow its path.
    if (llvm::sys::fs::set_current_path(folder.path()) ||
        (geteuid() == 0 && setuid(65534) != 0))
      _exit(2);
    Cache here(".");
    here.store("other", result);
    here.prune();
    _exit(here.find(key) && !here.find("other") ? 0 : 1);
  };
  EXPECT_EXIT(useAsPlainUser(), testing::ExitedWithCode(0), "");
  EXPECT_FALSE(
      llvm::sys::fs::setPermissions(folder.path(), llvm::sys::fs::owner_all));
}

TEST_F(CacheTest, ReadersNeverSeeHalfAnEntry) {
  cache.store(key, result);
  auto useRepeatedly = [&] {
    for (int round = 0; round < 200; ++round) {
      cache.store(key, result);
      ASSERT_TRUE(cache.find(key));
    }
  };
  std::thread other(useRepeatedly);
  useRepeatedly();
  other.join();
}

TEST_F(CacheTest, PruningBoundsTheSizeAndSparesOtherFiles) {
  for (int index = 0; index < 20; ++index)
    cache.store(std::to_string(index), result);
  std::string notes = folder.write("notes.txt", std::string(50000, 'n'));
  setenv("HSACO_CACHE_POLICY", "cache_size_bytes=20k", /*overwrite=*/1);
  cache.prune();
  unsetenv("HSACO_CACHE_POLICY");
  EXPECT_EQ(entries().size(), 3u);
  EXPECT_TRUE(llvm::sys::fs::exists(notes));
}
