// Telling whether the machine has an AMD GPU.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime/DeviceSelection.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <unistd.h>

TEST(Selection, OnlyAmdDisplaysAndAcceleratorsAreGpus) {
  std::filesystem::path bus =
      testing::TempDir() + "pci-" + std::to_string(getpid());
  auto lists = [&](const char *vendor, const char *deviceClass) {
    std::filesystem::create_directories(bus / "0000:03:00.0");
    std::ofstream(bus / "0000:03:00.0/vendor") << vendor << "\n";
    std::ofstream(bus / "0000:03:00.0/class") << deviceClass << "\n";
    return hsaco::listsAmdGpu(bus.string());
  };
  EXPECT_TRUE(lists("0x1002", "0x030000"));
  EXPECT_TRUE(lists("0x1002", "0x120000"));
  EXPECT_FALSE(lists("0x1002", "0x040300")) << "a card's audio function";
  EXPECT_FALSE(lists("0x10de", "0x030000"));
  std::filesystem::remove_all(bus);
  EXPECT_FALSE(hsaco::listsAmdGpu(bus.string()));
}
