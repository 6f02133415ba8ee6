#include "core/ops/attribute_checker.h"
#include "core/ops/evaluate.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

std::string Show(const absl::StatusOr<Argument>& result) {
  return result.ok() ? ToString(*result) : std::string(result.status().message());
}

TEST(Expression, Evaluates) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 + 2 * 3 - 4", "3"},
      {"-7 % 3", "2"},
      {"1e-1 * 10", "1.0"},
      {"9007199254740993 + 0", "9007199254740993"},
      {"1 < 2 && 'a' == 'a' ? 'it\\'s' : 0", "'it\\'s'"},
      {"none || [] || [1, 2.5]", "[1.0, 2.5]"},
      {"([1] + [2, 3])[-1]", "3"},
      {"false ? unknown : !0", "true"},
      {"-inf", "-inf"},
      {"1 / 0", "cannot compute 1 / 0"},
      {"[1][1]", "[1] has no member 1"},
      {"x + 1", "unknown name 'x'"},
      {"(1 + ", "expected a value at column 6"},
      {"1 2", "expected an operator or the end at column 3"},
  };
  for (const auto& [text, wanted] : cases) EXPECT_EQ(Show(EvaluateConstant(text)), wanted) << text;
}

TEST(Expression, DepthIsLimited) {
  for (const char* repeated : {"(", "-", "1+", "[", "1?1:"}) {
    std::string text;
    for (int i = 0; i < 100'000; ++i) text += repeated;
    EXPECT_THAT(Show(EvaluateConstant(text + "1")), HasSubstr("too deeply nested"));
  }
}

TEST(AttributeChecker, ConvertsWhatLosesNothing) {
  const AttrSpec ints{.name = "n", .kind = AttrKind::kInts, .default_value = "[1, 1]"};
  EXPECT_EQ(Show(CheckAttribute(ints, {})), "[1, 1]");
  EXPECT_EQ(Show(CheckAttribute(ints, Floats{2, 3})), "[2, 3]");
  EXPECT_EQ(Show(CheckAttribute(ints, int64_t{4})), "[4]");
  const AttrSpec scalar{.name = "n", .kind = AttrKind::kScalar};
  EXPECT_EQ(Show(CheckAttribute(scalar, std::string("9007199254740993"))), "9007199254740993");
}

TEST(AttributeChecker, SaysWhatItFoundAndWhatItWants) {
  const Ints lengths = {2, 4};
  const AttrSpec attr{.name = "pads", .kind = AttrKind::kInts, .min = 0, .lengths = lengths};
  EXPECT_EQ(Show(CheckAttribute(attr, Ints{1, -1})),
            "attribute 'pads' is [1, -1], but takes: list of 2 or 4 ints, at least 0");
  EXPECT_THAT(Show(CheckAttribute(attr, Ints{1, 1, 1})), HasSubstr("is [1, 1, 1]"));
  EXPECT_THAT(Show(CheckAttribute(attr, Floats{1, 1.5})), HasSubstr("is [1.0, 1.5]"));
  EXPECT_EQ(Show(CheckAttribute(attr, {})), "attribute 'pads' is missing");
  EXPECT_EQ(Show(CheckAttribute(attr, ValueList{0})), "attribute 'pads' cannot be a tensor");
}

}  // namespace
}  // namespace skiff::testing
