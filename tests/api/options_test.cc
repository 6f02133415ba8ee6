#include <fstream>
#include <sstream>
#include <thread>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

std::filesystem::path DemoFile(const std::string& file) {
  return SourcePath("tools/demo/pdmodel/" + file);
}

TEST(Model, LoadsFromStreams) {
  std::ifstream program(DemoFile("digits.pdmodel"), std::ios::binary);
  program.exceptions(std::ios::failbit);
  std::istringstream weights(ReadAll(DemoFile("digits.pdiparams")));
  const Tensor image = Random({1, 1, 8, 8});
  EXPECT_TRUE(IsSame(Model::FromStreams(program, weights).Run({image})[0],
                     Model::Load(DemoFile("")).Run({image})[0]));
  std::ifstream absent(DemoFile("absent"));
  EXPECT_TRUE(
      Fails([&] { Model::FromStreams(program, absent); }, ErrorCode::kFileAccess, {"weights"}));
}

TEST(Model, ReadsConstMemoryInPlace) {
  const std::vector<float> pixels(64, 0.5F);
  Tensor image = Tensor::Wrap(std::span(pixels), {1, 1, 8, 8});
  EXPECT_EQ(image.values<float>().data(), pixels.data());
  EXPECT_TRUE(
      Fails([&] { image.mutable_values<float>(); }, ErrorCode::kInvalidArgument, {"read-only"}));
  const Model model = Model::Load(DemoFile(""));
  EXPECT_TRUE(IsSame(model.Run({image})[0], model.Run({image.Clone()})[0]));
}

TEST(Model, KeepsToItsMemoryLimit) {
  const Model model = Model::Load(DemoFile(""), {.memory_limit = 1 << 20});
  const Tensor image = Random({1, 1, 8, 8});
  const Tensor wanted = model.Run({image})[0];
  EXPECT_TRUE(Fails([&] { model.Run({Random({2000, 1, 8, 8})}); }, ErrorCode::kResourceExhausted,
                    {"limit is 1048576"}));
  EXPECT_TRUE(IsSame(model.Run({image})[0], wanted));
  model.ReleaseIdleMemory();
  EXPECT_TRUE(IsSame(model.Run({image})[0], wanted));
}

TEST(Model, LogsHowItWasPrepared) {
  std::string warnings;
  std::string news;
  Model::Load(DemoFile(""), {.threads = 1000, .log = [&](LogLevel level, std::string_view message) {
                               (level == LogLevel::kWarning ? warnings : news) += message;
                             }});
  EXPECT_THAT(warnings, HasSubstr("1000 threads"));
  EXPECT_THAT(news, HasSubstr(std::string(CpuInstructionSet())));
}

TEST(Model, StopsAtItsDeadline) {
  const Model model = Model::Load(DemoFile(""));
  const Inputs inputs = {Random({1, 1, 8, 8})};
  const auto now = std::chrono::steady_clock::now();
  EXPECT_TRUE(Fails([&] { model.Run(inputs, {.deadline = now}); }, ErrorCode::kDeadlineExceeded,
                    {"deadline"}));
  EXPECT_EQ(model.Run(inputs, {.deadline = now + std::chrono::hours(1)}).size(), 1);
}

TEST(ModelConcurrency, CancellingAndReleasingMemoryAreSafeDuringRuns) {
  const Model model = Model::Load(DemoFile(""));
  const Inputs inputs = {Random({64, 1, 8, 8})};
  const Tensor wanted = model.Run(inputs)[0];
  std::atomic<int> runs = 0;
  const std::jthread runner([&](const std::stop_token& stop) {
    const auto run_until_stopped = [&] {
      for (;; ++runs) EXPECT_TRUE(IsSame(model.Run(inputs, {.stop_token = stop})[0], wanted));
    };
    EXPECT_TRUE(Fails(run_until_stopped, ErrorCode::kCancelled, {"cancelled"}));
  });
  while (runs < 10) model.ReleaseIdleMemory();
}

}  // namespace
}  // namespace skiff::testing
