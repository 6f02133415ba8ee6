// What models and tensors hold on a card, and when they give it back.
#include <dlfcn.h>

#include <random>
#include <thread>

#include "core/backends/cuda/graph_cache.h"
#include "tests/cuda/on_each_gpu.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

Model DigitsOnCard(int64_t memory_limit = 0) {
  return Model::Load(SourcePath("tools/demo/pir"),
                     {.device = HostCheckDevice(), .memory_limit = memory_limit});
}

Tensor DigitsOnCpu(const Tensor& images) {
  return Model::Load(SourcePath("tools/demo/pir")).Run({images})[0];
}

TEST(HostCheck, NewShapesReuseMemory) {
  const Model model = DigitsOnCard();
  for (const int64_t batch : {64, 4}) model.Run({Random({batch, 1, 8, 8})});
  EXPECT_LE(Growth(&DriverCounts::allocations,
                   [&] {
                     for (int64_t batch = 63; batch > 4; batch -= 3)
                       model.Run({Random({batch, 1, 8, 8})});
                   }),
            2);
  EXPECT_LT(Growth(&DriverCounts::live_bytes, [&] { model.ReleaseIdleMemory(); }), -64 * 64 * 4);
}

TEST(HostCheck, RunningOutOfMemoryLeavesTheModelUsable) {
  const Model limited = DigitsOnCard(1 << 20);
  EXPECT_TRUE(Fails([&] { limited.Run({Random({2000, 1, 8, 8})}); }, ErrorCode::kResourceExhausted,
                    {"limit is 1048576"}));
  const Tensor image = Random({1, 1, 8, 8});
  EXPECT_TRUE(IsNear(limited.Run({image})[0], DigitsOnCpu(image)));

  const auto sizes = [](int64_t rows) {
    return NamedTensors{{"size", Tensor::Of<int64_t>({rows, 1024}, {2})}, {"x", Random({1, 1})}};
  };
  const Model model = ScriptedModel({"out = sum(expand(x, shape = size))"}, sizes(1), {},
                                    {.device = HostCheckDevice()});
  EXPECT_TRUE(Fails([&] { model.Run(InputsOf(sizes(kHostCheckMemory / 4000))); },
                    ErrorCode::kResourceExhausted, {"expand", "the GPU cannot give"}));
  EXPECT_EQ(model.Run(InputsOf(sizes(2)))[0].size(), 1);
}

TEST(HostCheck, AFullCardTakesBackTheIdleMemoryOfEveryModel) {
  const NamedTensors inputs = {{"x", Random({1, 1})}};
  const Model idle = ScriptedModel(
      {"out = slice(expand(x, shape = [1024, 2]), axes = [0], starts = [0], ends = [1])"}, inputs,
      {}, {.device = HostCheckDevice()});
  idle.Run(InputsOf(inputs));
  const Backend& gpu = **BackendAt(HostCheckDevice());
  EXPECT_LT(
      Growth(&DriverCounts::live_bytes,
             [&] { EXPECT_FALSE(gpu.Allocate(DataType::kInt8, {2 * kHostCheckMemory}).ok()); }),
      -8191);
}

TEST(HostCheck, BlocksAreFreedOnlyOnceTheirWorkIsDone) {
  const Model limited = DigitsOnCard(900'000);
  for (const int64_t batch : {3, 40, 9, 50, 2}) {
    const Tensor images = Random({batch, 1, 8, 8});
    EXPECT_TRUE(IsNear(limited.Run({images})[0], DigitsOnCpu(images)));
  }
}

TEST(HostCheck, AFullCardFreesIdleMemoryForAStream) {
  const NamedTensors inputs = {{"x", Tensor::Of({2.0F}, {1, 1})}};
  const auto summing = [&](const std::string& shape) {
    return ScriptedModel({"out = sum(expand(x, shape = " + shape + "))"}, inputs, {},
                         {.device = HostCheckDevice()});
  };
  const Model first = summing("[1024, 1024]");
  const Model second = summing("[2, 3]");
  first.Run(InputsOf(inputs));
  const Backend& gpu = **BackendAt(HostCheckDevice());
  gpu.ReleaseIdleMemory();
  std::vector<DenseTensor> filling;
  for (int64_t bytes = kHostCheckMemory; bytes >= kHostCheckQueueBytes; bytes /= 2) {
    if (HostCheckCounts().live_bytes + bytes <= kHostCheckMemory)
      filling.push_back(*gpu.Allocate(DataType::kInt8, {bytes}));
  }
  ASSERT_GT(HostCheckCounts().live_bytes + kHostCheckQueueBytes, kHostCheckMemory);
  EXPECT_TRUE(IsNear(second.Run(InputsOf(inputs))[0], Tensor::Of({12.0F}, {})));
}

TEST(HostCheck, ABurstOfCallersLeavesNoStreamsBehind) {
  const Model model = DigitsOnCard();
  model.ReleaseIdleMemory();
  const DriverCounts before = HostCheckCounts();
  {
    const Tensor images = Random({200, 1, 8, 8});
    constexpr int kCallers = 6;
    std::jthread callers[kCallers];
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        while (HostCheckCounts().live_queues < before.live_queues + kCallers)
          model.Run({images.CopyTo(HostCheckDevice())});
      });
    }
  }
  EXPECT_GT(HostCheckCounts().live_pinned_bytes, before.live_pinned_bytes);
  model.ReleaseIdleMemory();
  for (const auto count : {&DriverCounts::live_queues, &DriverCounts::live_pinned_bytes,
                           &DriverCounts::live_graphs, &DriverCounts::live_bytes}) {
    EXPECT_EQ(HostCheckCounts().*count, before.*count);
  }
}

using CudaMemory = OnEachGpu;

TEST_P(CudaMemory, StaysBoundedOverTwoThousandShapes) {
  const NamedTensors weights = {{"w", Random({4, 4, 3, 3})}};
  const NamedTensors inputs = {{"x", Random({1, 4, 2, 2})}};
  const std::vector<std::string> script = {
      "y = pool2d(conv2d(sin(x), w, paddings = [1, 1]), kernel_size = [2, 2], paddings = [1, 1])",
      "out = cos(nearest_interp(y, scale = [2, 2]))"};
  const Model model = ScriptedModel(script, inputs, weights, {.device = device_});
  const Model on_cpu = ScriptedModel(script, inputs, weights);
  const int64_t before = ResourcesHeld().bytes;
  const int64_t graphs_before = HostCheckCounts().live_graphs;
  std::minstd_rand dice;
  for (int shape = 0; shape < 2000; ++shape) {
    const auto side = [&] { return 1 + static_cast<int64_t>(dice() % 30); };
    const Tensor x = Random({1 + shape % 2, 4, side(), side()});
    // Each comes often enough to get a graph.
    const std::vector<Outputs> results = model.RunEach(std::vector(4, Inputs{x}));
    ASSERT_TRUE(IsNear(results.back()[0], on_cpu.Run({x})[0], 1e-4));
  }
  // cuBLAS's workspace is 32 MB of this, the staging memory 16, and tables up to 4.
  EXPECT_LT(ResourcesHeld().bytes - before, 56 << 20);
  if (!GetParam()) {
    EXPECT_EQ(HostCheckCounts().live_graphs - graphs_before, GraphCache::kMostGraphs);
  }
}

INSTANTIATE_TEST_SUITE_P(HostCheck, CudaMemory, ::testing::Values(false));
INSTANTIATE_TEST_SUITE_P(OnGpu, CudaMemory, ::testing::Values(true));

// What only the real driver does.
using CudaDriver = OnEachGpu;

TEST_P(CudaDriver, LeavesTheThreadsContextAsItWas) {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  ASSERT_NE(library, nullptr);
  const auto current = reinterpret_cast<int (*)(void**)>(dlsym(library, "cuCtxGetCurrent"));
  std::jthread([&] {
    ops::Exp(Random({3}).CopyTo(device_)).CopyTo({});
    void* context = this;
    EXPECT_EQ(current(&context), 0);
    EXPECT_EQ(context, nullptr);
  });
}

INSTANTIATE_TEST_SUITE_P(OnGpu, CudaDriver, ::testing::Values(true));

}  // namespace
}  // namespace skiff::testing
