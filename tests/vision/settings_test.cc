#include "core/vision/settings.h"

#include "absl/strings/substitute.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using enum ErrorCode;
using ::testing::IsEmpty;
using vision::Setting;

Setting Parsed(std::string_view yaml) {
  const TempDir folder;
  return Setting::Read(folder.Write("deploy.yaml", yaml));
}

constexpr std::string_view kSteps = R"(
Prepare:
  steps:
  - Resize: {size: [160, 80], keep_ratio: no}
  - Normalize: {scale: 1./255., mean: [0.5, 0.25, x]}
  - Permute: null
  - Resize: {size: 0}
labels: [cat, null, '']
)";

TEST(Settings, KeepsTheOrderOfListsAndMaps) {
  const std::vector<Setting> steps = Parsed(kSteps)["Prepare"]["steps"].Members();
  std::vector<std::string> keys;
  for (const Setting& step : steps) {
    for (const auto& [name, arguments] : step.Entries()) {
      keys.push_back(name);
      for (const auto& entry : arguments.Entries()) keys.push_back(entry.first);
    }
  }
  EXPECT_THAT(keys, ElementsAre("Resize", "size", "keep_ratio", "Normalize", "scale", "mean",
                                "Permute", "Resize", "size"));
}

TEST(Settings, ReadsScalarsAsTheTypeThatIsAskedFor) {
  const Setting settings = Parsed(kSteps);
  EXPECT_THAT(settings.Find("Resize")["size"].Sizes(2), ElementsAre(160, 80));
  EXPECT_EQ(settings.Find("keep_ratio").Text(), "no");
  EXPECT_EQ(settings.Find("scale").Number(), 1.0 / 255);
  EXPECT_THAT(settings["labels"].Texts(), ElementsAre("cat", "null", ""));
  EXPECT_TRUE(settings.Find("cat").is_absent());
}

TEST(Settings, WhatIsMissingOrNullIsAbsent) {
  for (const Setting& absent : {Parsed(kSteps)["none"]["deeper"], Parsed(kSteps).Find("Permute"),
                                Parsed(""), Setting::Read("nowhere.yaml")}) {
    EXPECT_TRUE(absent.is_absent());
    EXPECT_EQ(absent["key"].Number(), std::nullopt);
    EXPECT_THAT(absent.Members(), IsEmpty());
    EXPECT_THAT(absent.Texts(), IsEmpty());
  }
}

TEST(Settings, AWrongValueIsRefusedWithItsFileAndKey) {
  const Setting settings = Parsed(kSteps);
  const std::vector<Setting> steps = settings["Prepare"]["steps"].Members();
  EXPECT_TRUE(Fails([&] { steps[1]["Normalize"]["mean"].Numbers(3); }, kDataLoss,
                    {"deploy.yaml': Prepare.steps[1].Normalize.mean must be 3 numbers"}));
  EXPECT_TRUE(Fails([&] { steps[0]["Resize"]["size"].Size(); }, kDataLoss, {"be a number"}));
  EXPECT_TRUE(Fails([&] { steps[3]["Resize"]["size"].Size(); }, kDataLoss, {"from 1 to 32768"}));
  EXPECT_TRUE(Fails([&] { settings["labels"]["cat"]; }, kDataLoss, {"labels must be a map"}));
  EXPECT_TRUE(Fails([&] { settings["labels"].Text(); }, kDataLoss, {"labels must be text"}));
  EXPECT_TRUE(Fails([&] { settings.Members(); }, kDataLoss, {"it must be a list"}));
  EXPECT_TRUE(Fails([&] { settings.Find("steps").Texts(); }, kDataLoss, {"list of texts"}));
}

TEST(Settings, FollowsAliasesAndMerges) {
  const Setting settings = Parsed(R"(
side: &side 320
usual: &usual {size: [*side, 80], keep_ratio: yes}
step: {<<: [*usual, {extra: 1}], keep_ratio: False}
same: *usual
)");
  EXPECT_THAT(settings["step"]["size"].Sizes(2), ElementsAre(320, 80));
  EXPECT_EQ(settings["step"]["keep_ratio"].Flag(), false);
  EXPECT_EQ(settings.Find("same")["keep_ratio"].Flag(), true);
  EXPECT_EQ(settings["step"].Entries().size(), 3);
  EXPECT_TRUE(Fails([&] { settings["same"]["size"].Flag(); }, kDataLoss, {"(line 3)"}));
  EXPECT_TRUE(Fails([] { Parsed("a: 1\nb: &b [*b]"); }, kDataLoss, {"line 2", "no anchor"}));
}

TEST(Settings, AliasesOfAliasesTakeNoTime) {
  std::string yaml = "a0: &a0 {key: 1}\n";
  for (int i = 1; i < 2000; ++i) {
    absl::SubstituteAndAppend(&yaml, "a$0: &a$0 {<<: [*a$1, *a$1], list: [*a$1]}\n", i, i - 1);
  }
  EXPECT_TRUE(Parsed(yaml).Find("missing").is_absent());
  EXPECT_EQ(Parsed(yaml)["a1999"]["key"].Number(), 1);
}

TEST(Settings, HasLimitsOnDepthAndSize) {
  const auto nested = [](size_t depth) { return std::string(depth, '[').append(depth, ']'); };
  EXPECT_FALSE(Parsed(nested(32)).is_absent());
  EXPECT_TRUE(Fails([&] { Parsed(nested(33)); }, kDataLoss, {"deploy.yaml", "nested too deeply"}));
  std::string large;
  large.resize(16'000'001, '#');
  EXPECT_TRUE(Fails([&] { Parsed(large); }, kResourceExhausted, {"16 MB"}));
}

}  // namespace
}  // namespace skiff::testing
