#include "../Environment.h"
#include "Spirv/Run/Api.h"

#include "llvm/Support/FileSystem.h"

#include <cstdlib>
#include <gtest/gtest.h>

using namespace llvm;

// Processes that start together would race to make one, and the loser crash.
TEST(Vulkan, LavapipeNeedsToMakeNoFolder) {
  dxc::setVariable("XDG_RUNTIME_DIR", nullptr);
  auto Vk = dxc::vulkan::Api::open(/*WaveSize=*/0);
  ASSERT_TRUE(bool(Vk)) << toString(Vk.takeError());
  const char *Folder = getenv("XDG_RUNTIME_DIR");
  ASSERT_NE(Folder, nullptr);
  EXPECT_TRUE(sys::fs::is_directory(Folder));
}
