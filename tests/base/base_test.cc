#include <cmath>
#include <limits>

#include "core/base/arithmetic.h"
#include "core/base/text.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

TEST(Text, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Quoted("模型 😀"), "'模型 😀'");
  EXPECT_EQ(Printable("a\n\x1B[2J"), "a\\x0A\\x1B[2J");
  EXPECT_EQ(Printable("\xE6\xA8"), "\\xE6\\xA8");
  EXPECT_EQ(Printable("\xC0\x80\xED\xA0\x80"), "\\xC0\\x80\\xED\\xA0\\x80");
}

TEST(Arithmetic, ProductsSaturate) {
  EXPECT_EQ(SaturatingProduct({2, 3, 7}), 42);
  EXPECT_EQ(SaturatingProduct({int64_t{1} << 40, int64_t{1} << 40, 2}),
            std::numeric_limits<int64_t>::max());
}

TEST(Float16, EveryValueSurvivesARoundTrip) {
  for (uint32_t bits = 0; bits < 0x10000; ++bits) {
    const auto value = static_cast<float>(std::bit_cast<Float16>(static_cast<uint16_t>(bits)));
    ASSERT_EQ(std::isnan(value), (bits & 0x7FFF) > 0x7C00);
    if (std::isnan(value)) continue;
    ASSERT_EQ(std::bit_cast<uint16_t>(Float16(value)), bits);
  }
}

TEST(Float16, RoundsToNearestEven) {
  const auto rounded = [](float value) { return static_cast<float>(Float16(value)); };
  EXPECT_EQ(rounded(2049), 2048);
  EXPECT_EQ(rounded(2051), 2052);
  EXPECT_EQ(rounded(65519), 65504);
  EXPECT_EQ(rounded(65520), std::numeric_limits<float>::infinity());
  EXPECT_EQ(rounded(0x1p-25F), 0);
  EXPECT_EQ(rounded(-0x1.8p-24F), -0x1p-23F);
  EXPECT_EQ(static_cast<float>(Bfloat16(257)), 256);
  EXPECT_EQ(static_cast<float>(Bfloat16(259)), 260);
}

}  // namespace
}  // namespace skiff::testing
