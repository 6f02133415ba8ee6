// Placement, copies and waits. What needs the stand-in's counts is a host check alone.
#include <thread>

#include "absl/strings/str_cat.h"
#include "core/backends/backends.h"
#include "core/runtime/session.h"
#include "skiff/inspect.h"
#include "tests/cuda/on_each_gpu.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using CudaRuntime = OnEachGpu;
using Lines = std::vector<std::string>;

Model Digits(const LoadOptions& options = {.device = HostCheckDevice()}) {
  return Model::Load(SourcePath("tools/demo/pir"), options);
}

Tensor OnCpu(const Tensor& images) {
  return Model::Load(SourcePath("tools/demo/pir")).Run({images})[0];
}

// "op@cpu" or "op@gpu" for each entry of the profile.
std::vector<std::string> Placements(const Model& model, const Inputs& inputs) {
  std::vector<OpTime> profile;
  model.Run(inputs, {.profile = &profile});
  std::vector<std::string> placements;
  placements.reserve(profile.size());
  for (const OpTime& op : profile)
    placements.push_back(op.op + (op.device == Place() ? "@cpu" : "@gpu"));
  return placements;
}

TEST(HostCheck, WeightsGoUpOnceAndARunWaitsOnce) {
  const Model model = Digits();
  const Tensor images = Random({5, 1, 8, 8});
  EXPECT_TRUE(IsNear(model.Run({images})[0], OnCpu(images)));
  EXPECT_EQ(Growth(&DriverCounts::waits, [&] { model.Run({images}); }), 1);
  EXPECT_LT(Growth(&DriverCounts::uploaded_bytes, [&] { model.Run({images}); }),
            2 * std::ssize(images.bytes()));
}

TEST(HostCheck, APluginQueuesItsKernelOnTheRunsStream) {
  LoadOpLibrary(PluginPath("test_ops"));
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1});
  const Tensor factor = ops::Full({}, 2, {.dtype = DataType::kInt64});
  const Tensor sum =
      CallOp("add_sizes", {{"x", ops::Abs(x)}, {"others", x}, {"factor", factor}})[0];
  const Model model = graph.Build({{"out", ops::Sqrt(sum)}}, {.device = HostCheckDevice()});
  const Tensor values = Random({5});
  EXPECT_TRUE(
      IsNear(model.Run({values})[0], ops::Sqrt(ops::Scale(ops::Abs(values), {.bias = 10}))));
  EXPECT_THAT(Placements(model, {values}), ::testing::Contains("add_sizes@gpu"));
  EXPECT_EQ(Growth(&DriverCounts::waits, [&] { model.Run({values}); }), 1);
}

TEST(HostCheck, FunctionsShareOneUploadOfAWeight) {
  const NamedTensors weights = {{"w", Random({64, 64})}};
  const Graph graph = ScriptedGraph({"out = matmul(x, exp(w))"}, {{"x", Random({2, 64})}}, weights);
  const auto load = [&] {
    EXPECT_TRUE(Session::CreateAll({graph, graph, graph}, {.device = HostCheckDevice()}).ok());
  };
  EXPECT_EQ(Growth(&DriverCounts::uploaded_bytes, load), weights.at("w").bytes().size());
}

TEST(HostCheck, ShapesStayOnTheHostAndOpsWithoutKernelsFallBack) {
  const NamedTensors inputs = {{"x", Random({4, 6})}};
  const std::vector<std::string> script = {
      "rows = slice(shape64(x), axes = [0], starts = [0], ends = [1])",
      "y = reshape(exp(x), shape = [scale(rows, scale = 2), -1])", "out = tanh(cumprod(y))"};
  const Model model = ScriptedModel(script, inputs, {}, {.device = HostCheckDevice()});
  EXPECT_THAT(
      Placements(model, InputsOf(inputs)),
      ElementsAre("shape64@cpu", "slice@cpu", "upload@gpu", "exp@gpu", "scale@cpu", "reshape@cpu",
                  "download@gpu", "cumprod@cpu", "upload@gpu", "tanh@gpu", "download@gpu"));
  EXPECT_TRUE(IsNear(model.Run(InputsOf(inputs))[0],
                     ScriptedModel(script, inputs, {}).Run(InputsOf(inputs))[0]));
  EXPECT_THAT(DescribeOp("cumprod").devices, ElementsAre("cpu"));
  EXPECT_THAT(DescribeOp("conv2d").devices, ElementsAre("cpu", "cuda"));
}

TEST(HostCheck, EachTensorCrossesOnceInAStepOfItsOwn) {
  const NamedTensors inputs = {{"x", Random({4, 6})}};
  const Lines script = {"y = exp(x)", "out0 = tanh(flatten(x))", "out1 = cumprod(y)",
                        "out2 = cumprod(flatten(y))", "out3 = y"};
  const Model model = ScriptedModel(script, inputs, {}, {.device = HostCheckDevice()});
  Lines copies;
  for (const PlanStep& step : PlanOf(model)) {
    if (step.kernel.ends_with("load")) copies.push_back(step.kernel);
  }
  EXPECT_THAT(copies, ElementsAre("upload", "download"));
  const Outputs wanted = ScriptedModel(script, inputs, {}).Run(InputsOf(inputs));
  for (const Place input : {Place(), HostCheckDevice()}) {
    const Outputs got = model.Run({inputs.at("x").CopyTo(input)});
    for (size_t i = 0; i < wanted.size(); ++i) EXPECT_TRUE(IsNear(got[i], wanted[i]));
  }
}

TEST(HostCheck, AttentionStaysOnTheCard) {
  const NamedTensors inputs = {{"x", Random({2, 7, 4})}};
  const Lines script = {
      "out = matmul(softmax(scale(matmul(x, x, transpose_y = true), scale = 0.5)), x)"};
  const Model model = ScriptedModel(script, inputs, {}, {.device = HostCheckDevice()});
  EXPECT_THAT(Placements(model, InputsOf(inputs)), ::testing::Each(::testing::EndsWith("@gpu")));
  EXPECT_TRUE(IsNear(model.Run(InputsOf(inputs))[0],
                     ScriptedModel(script, inputs, {}).Run(InputsOf(inputs))[0]));
}

TEST(HostCheck, ADataTypeWithoutAKernelFallsBack) {
  const NamedTensors inputs = {{"x", Random({2, 3})}};
  const Model model = ScriptedModel({"out = exp(cast(relu(x), dtype = 'float64'))"}, inputs, {},
                                    {.device = HostCheckDevice()});
  EXPECT_THAT(Placements(model, InputsOf(inputs)),
              ElementsAre("upload@gpu", "relu@gpu", "download@gpu", "cast@cpu", "exp@cpu"));
}

TEST_P(CudaRuntime, TensorsMoveBetweenPlaces) {
  const Place gpu = device_;
  const Tensor large = ops::Arange(0, 5'000'000);  // More than the staging memory holds.
  const Tensor there = large.CopyTo(gpu);
  EXPECT_EQ(there.device(), gpu);
  EXPECT_EQ(there.ToString(), "int64[5000000] on " + gpu.ToString());
  EXPECT_TRUE(ops::EqualAll(there.Clone().CopyTo({}), large).ToVector<bool>()[0]);
  EXPECT_TRUE(Fails([&] { there.ToVector<int64_t>(); }, ErrorCode::kInvalidArgument,
                    {gpu.ToString(), "copy it"}));
  EXPECT_TRUE(IsSame(Tensor::Allocate(DataType::kInt32, {2, 3}, gpu).CopyTo({}),
                     Tensor::Allocate(DataType::kInt32, {2, 3})));
}

TEST_P(CudaRuntime, InputsAndResultsMayBeOnEitherSide) {
  const Tensor images = Random({3, 1, 8, 8});
  for (const Place model : {Place(), device_}) {
    for (const Place input : {Place(), device_}) {
      for (const Place output : {Place(), device_}) {
        const Tensor scores =
            Digits({.device = model}).Run({images.CopyTo(input)}, {.output_device = output})[0];
        EXPECT_EQ(scores.device(), output);
        EXPECT_TRUE(IsNear(scores.CopyTo({}), OnCpu(images)));
      }
    }
  }
  const Tensor sum = ops::Add(images, images.CopyTo(device_));
  EXPECT_EQ(sum.device(), device_);
  EXPECT_TRUE(IsSame(sum.CopyTo({}), ops::Add(images, images)));
}

TEST_P(CudaRuntime, AModelRunsWithinAnother) {
  GraphBuilder graph;
  const Tensor scores =
      Digits({.device = device_})
          .Run({ops::Abs(graph.Input("x", DataType::kFloat32, {-1, 1, 8, 8}))})[0];
  const Model outer = graph.Build({{"roots", ops::Sqrt(scores)}}, {.device = device_});
  const Tensor images = Random({3, 1, 8, 8});
  EXPECT_TRUE(IsNear(outer.Run({images}, {.output_device = device_})[0].CopyTo({}),
                     ops::Sqrt(OnCpu(ops::Abs(images)))));
}

TEST_P(CudaRuntime, ALoopTestsItsConditionOnTheHost) {
  const Model model = PirLoop(R"(
      {"#": "1.add", "I": [{"%": -1}, {"%": 2}], "A": [], "O": [{"%": 5, "TT": VECTOR}]},
      {"#": "1.multiply", "I": [{"%": 2}, {"%": 2}], "A": [], "O": [{"%": 7, "TT": VECTOR}]},
      {"#": "1.less_than", "I": [{"%": 5}, {"%": 7}], "A": [], "O": [{"%": 8, "TT": VECTOR}]},
      {"#": "2.yield", "I": [{"%": 8}, {"%": 5}], "A": [], "O": []})",
                              {.device = device_});
  const Inputs inputs = {Tensor::Of({true}, {}), Tensor::Of({4.5F}, {1})};
  EXPECT_TRUE(IsSame(model.Run(inputs)[0], Tensor::Of({22.5F}, {1})));
  EXPECT_THAT(Placements(model, inputs), ::testing::Contains("less_than@gpu").Times(4));
}

TEST_P(CudaRuntime, ConcurrencyGivesTheSerialResults) {
  const Model model = Digits({.device = device_});
  const Tensor images = Random({8, 1, 8, 8});
  const Tensor wanted = model.Run({images})[0];
  std::jthread threads[4];
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int run = 0; run < 10; ++run) EXPECT_TRUE(IsSame(model.Run({images})[0], wanted));
    });
  }
}

TEST_P(CudaRuntime, ARepeatedShapeTakesFewLaunchesAndSeesNewInputs) {
  const NamedTensors inputs = {{"x", Random({1, 4, 6, 6})}};
  Lines script = {"y0 = x"};
  for (int i = 0; i < 40; ++i) {
    script.push_back(
        absl::StrCat("y", i + 1, " = sin(add(x, pool2d(y", i,
                     ", kernel_size = [3, 3], strides = [1, 1], paddings = [1, 1])))"));
  }
  script.emplace_back("out = y40");
  const Model model = ScriptedModel(script, inputs, {}, {.device = device_});
  const Model on_cpu = ScriptedModel(script, inputs, {});
  DeviceCounts before;
  for (int run = 0; run < 8; ++run) {
    const Tensor x = Random({1, 4, 6, 6});
    before = DeviceCountsOf(device_);
    EXPECT_TRUE(IsNear(model.Run({x})[0], on_cpu.Run({x})[0], 1e-4));
  }
  const DeviceCounts after = DeviceCountsOf(device_);
  EXPECT_GE(after.kernels - before.kernels, 120);
  EXPECT_LE(after.launches - before.launches, 7);
  EXPECT_EQ(after.waits - before.waits, 1);
  EXPECT_EQ(after.allocations, before.allocations);
}

INSTANTIATE_TEST_SUITE_P(HostCheck, CudaRuntime, ::testing::Values(false));
INSTANTIATE_TEST_SUITE_P(OnGpu, CudaRuntime, ::testing::Values(true));

TEST(HostCheck, Tf32IsUsedOnlyWhenAllowed) {
  const Tensor image = Random({1, 1, 8, 8});
  EXPECT_EQ(Growth(&DriverCounts::tf32_products, [&] { Digits().Run({image}); }), 0);
  EXPECT_GT(
      Growth(&DriverCounts::tf32_products,
             [&] {
               Digits({.device = HostCheckDevice(), .precision = Precision::kTf32}).Run({image});
             }),
      0);
}

TEST(HostCheck, AModelWithinAnotherMakesNoTrip) {
  const Tensor images = Random({3, 1, 8, 8});
  const auto waits_with = [&](const LoadOptions& inner) {
    GraphBuilder graph;
    const Tensor x = ops::Abs(graph.Input("x", DataType::kFloat32, {-1, 1, 8, 8}));
    const Model outer = graph.Build({{"roots", ops::Sqrt(Digits(inner).Run({x})[0])}},
                                    {.device = HostCheckDevice()});
    const Tensor wanted = ops::Sqrt(OnCpu(ops::Abs(images)));
    return Growth(&DriverCounts::waits,
                  [&] { EXPECT_TRUE(IsNear(outer.Run({images})[0], wanted)); });
  };
  EXPECT_EQ(waits_with({.device = HostCheckDevice()}), 1);
  EXPECT_EQ(waits_with({}), 2);
  EXPECT_TRUE(Fails([&] { waits_with({.device = HostCheckDevice(), .memory_limit = 1000}); },
                    ErrorCode::kResourceExhausted, {"limit is 1000"}));
}

TEST(HostCheck, WhatALoopDoesNotChangeGoesUpOnce) {
  const Model model = PirLoop(R"(
      {"#": "1.add", "I": [{"%": -1}, {"%": 2}], "A": [], "O": [{"%": 5, "TT": VECTOR}]},
      {"#": "1.multiply", "I": [{"%": 2}, {"%": 2}], "A": [], "O": [{"%": 7, "TT": VECTOR}]},
      {"#": "1.less_than", "I": [{"%": 5}, {"%": 7}], "A": [], "O": [{"%": 8, "TT": VECTOR}]},
      {"#": "2.yield", "I": [{"%": 8}, {"%": 5}], "A": [], "O": []})",
                              {.device = HostCheckDevice()});
  const auto uploaded_for = [&](float step) {
    return Growth(&DriverCounts::uploaded_bytes,
                  [&] { model.Run({Tensor::Of({true}, {}), Tensor::Of({step}, {1})}); });
  };
  EXPECT_EQ(uploaded_for(30), uploaded_for(3));
}

TEST(HostCheck, SeveralRunsWaitOnce) {
  const Model model = Digits();
  const std::vector<Tensor> images = {Random({5, 1, 8, 8}), Random({1, 1, 8, 8}),
                                      Random({5, 1, 8, 8})};
  std::vector<Inputs> runs = {{images[0]}, {images[1]}, {images[2]}};
  std::vector<Outputs> results;
  EXPECT_EQ(Growth(&DriverCounts::waits, [&] { results = model.RunEach(runs); }), 1);
  ASSERT_EQ(results.size(), 3);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(IsNear(results[i][0], OnCpu(images[i])));
  EXPECT_TRUE(IsSame(Digits({}).RunEach(runs)[1][0], OnCpu(images[1])));
  EXPECT_TRUE(model.RunEach({}).empty());

  runs.push_back({Random({1, 2, 8, 8})});
  EXPECT_TRUE(Fails([&] { model.RunEach(runs); }, ErrorCode::kInvalidArgument, {"conv2d"}));
  EXPECT_TRUE(IsNear(model.Run({images[0]})[0], OnCpu(images[0])));
}

TEST(HostCheck, ASpoiltCaptureCostsNoResult) {
  const Model model = Digits();
  const Tensor images = Random({2, 1, 8, 8});
  const auto graphs_after_runs = [&] {
    return Growth(&DriverCounts::live_graphs, [&] {
      for (int run = 0; run < 6; ++run) EXPECT_TRUE(IsNear(model.Run({images})[0], OnCpu(images)));
    });
  };
  {
    const Mishap mishap(Mishap::kSpoiltCapture);
    EXPECT_EQ(graphs_after_runs(), 0);
  }
  EXPECT_GT(graphs_after_runs(), 0);
}

TEST(HostCheck, ThePublicCountsAreTheDrivers) {
  const DeviceCounts ours = DeviceCountsOf(HostCheckDevice());
  const DriverCounts theirs = HostCheckCounts();
  const Model model = Digits();
  for (int run = 0; run < 6; ++run) model.Run({Random({2, 1, 8, 8})});
  for (const auto& [our, their] :
       {std::pair(&DeviceCounts::launches, &DriverCounts::launches),
        std::pair(&DeviceCounts::waits, &DriverCounts::waits),
        std::pair(&DeviceCounts::allocations, &DriverCounts::allocations),
        std::pair(&DeviceCounts::uploaded_bytes, &DriverCounts::uploaded_bytes),
        std::pair(&DeviceCounts::downloaded_bytes, &DriverCounts::downloaded_bytes)}) {
    EXPECT_GT(HostCheckCounts().*their, theirs.*their);
    EXPECT_EQ(DeviceCountsOf(HostCheckDevice()).*our - ours.*our,
              HostCheckCounts().*their - theirs.*their);
  }
  EXPECT_EQ(DeviceCountsOf(Place()).launches, 0);
}

TEST(HostCheck, PublishedModelsNeverComeBackToTheHostMidway) {
  if (!ZooPath("")) GTEST_SKIP() << "SKIFF_MODEL_ZOO is not set";
  const std::pair<const char*, Dims> models[] = {{"ppocrv3_det_ch", {1, 3, 32, 64}},
                                                 {"ppocr_v2.0_rec_en_number", {2, 3, 32, 24}},
                                                 {"pplcnet_x0_25_textline_ori", {1, 3, 80, 160}}};
  for (const auto& [name, shape] : models) {
    const std::filesystem::path path = *ZooPath("trained") / name;
    const Tensor x = Random(shape);
    const Model model = Model::Load(path, {.device = HostCheckDevice()});
    const Tensor wanted = Model::Load(path).Run({x})[0];
    EXPECT_EQ(Growth(&DriverCounts::waits,
                     [&] { EXPECT_TRUE(IsNear(model.Run({x})[0], wanted, 1e-4)) << name; }),
              1)
        << name;
  }
}

TEST(HostCheck, EveryOpOfTheCommonModelsHasAKernel) {
  if (!ZooPath("")) GTEST_SKIP() << "SKIFF_MODEL_ZOO is not set";
  for (const char* name :
       {"trained/ppocr_v2.0_det", "trained/ppocrv3_det_ch", "trained/ppocr_v2.0_rec_japan",
        "graphs/ppocrv3_rec_ch", "graphs/ppocrv4_mobile_det", "graphs/ppocrv4_mobile_rec",
        "graphs/ppocrv4_server_det", "graphs/pir_ppocrv4_mobile_rec",
        "graphs/pir_ppocrv5_mobile_det", "graphs/pir_ppocrv5_mobile_rec",
        "graphs/pir_ppocrv5_server_det", "graphs/resnet50", "graphs/mobilenetv2", "graphs/slanet",
        "graphs/pir_slanet", "graphs/picodet_layout", "graphs/pir_ppdoclayout_plus_l",
        "trained/ppyolo_tiny_coco"}) {
    for (const OpUse& op : Inspect(*ZooPath(name)).ops) {
      if (op.name == "multiclass_nms3") continue;
      EXPECT_THAT(op.devices, ElementsAre("cpu", "cuda")) << name << ": " << op.name;
    }
  }
}

}  // namespace

}  // namespace skiff::testing
