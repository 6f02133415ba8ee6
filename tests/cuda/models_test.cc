// Holds every value within a model against the CPU's, to say where a fault begins.
#include <cmath>

#include "core/api/access.h"
#include "tests/cuda/on_each_gpu.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// Empty if the two are within a ten thousandth of the wanted one's largest element.
std::string DifferenceOf(const DenseTensor& got, const DenseTensor& wanted) {
  if (got.shape() != wanted.shape()) return "its shape is " + got.Describe();
  double largest = 0;
  for (int64_t i = 0; IsFloat(wanted.dtype()) && i < wanted.size(); ++i) {
    if (std::isfinite(wanted.at(i).real()))
      largest = std::max(largest, std::abs(wanted.at(i).real()));
  }
  for (int64_t i = 0; i < wanted.size(); ++i) {
    const double a = got.at(i).real();
    const double b = wanted.at(i).real();
    if (a == b || std::abs(a - b) <= 1e-4 * largest || (std::isnan(a) && std::isnan(b))) continue;
    return absl::StrCat("element ", i, " is ", a, ", not ", b);
  }
  return "";
}

// Names the first op whose result on `device` is not the CPU's. Empty if there is none.
std::string FirstFault(const Model& model, const std::vector<Tensor>& inputs, Place device) {
  Graph graph = *ModelAccess::FunctionOf(model).graph_source();
  EXPECT_TRUE(RunStages(graph, {{*BackendAt(device)}}, CompileStage::kOptimise).ok());
  graph.outputs = graph.inputs;
  for (const Node& node : graph.nodes) {
    for (const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) graph.outputs.push_back({absl::StrCat(id), {}, id});
    }
  }
  const auto values_on = [&](Place place) {
    const auto session = Session::Create(graph, {.device = place, .optimize = false});
    const std::vector<Tensor> results = RunSession(**session, inputs, {});
    std::map<ValueId, DenseTensor> values;
    for (size_t i = 0; i < results.size(); ++i)
      values.emplace(graph.outputs[i].value, TensorAccess::Dense(results[i]));
    return values;
  };
  const std::map<ValueId, DenseTensor> got = values_on(device);
  const std::map<ValueId, DenseTensor> wanted = values_on({});
  for (const Node& node : graph.nodes) {
    for (const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) {
        const std::string difference = DifferenceOf(got.at(id), wanted.at(id));
        if (difference.empty()) continue;
        std::string report = absl::StrCat(node.origin.ToString(), ", as ", node.op->name, " of");
        for (const ValueId use : node.Uses())
          report += " " + (graph.constant(use) ? *graph.constant(use) : wanted.at(use)).Describe();
        return absl::StrCat(report, ", gives ", wanted.at(id).Describe(), ": ", difference);
      }
    }
  }
  return "";
}

TEST(HostCheck, AFaultIsTracedToItsOp) {
  const Model model = Model::Load(SourcePath("tools/demo/pir"));
  const Tensor images = Random({2, 1, 8, 8});
  EXPECT_EQ(FirstFault(model, {images}, HostCheckDevice()), "");
  const Mishap mishap(Mishap::kWrongFirstSum);
  EXPECT_THAT(
      FirstFault(model, {images}, HostCheckDevice()),
      ::testing::ContainsRegex(R"(conv2d_nhwc of float32\[2, 8, 8, 1\] .*: element 0 is )"));
}

using CudaModels = OnEachGpu;

// The GPU pack names a model, and a folder with NAME.npy for each of its inputs.
TEST_P(CudaModels, EveryOpOfAGivenModel) {
  const char* path = std::getenv("SKIFF_CHECKED_MODEL");
  const char* folder = std::getenv("SKIFF_CHECKED_INPUTS");
  if (path == nullptr || folder == nullptr) GTEST_SKIP() << "SKIFF_CHECKED_MODEL is not set";
  const Model model = Model::Load(path);
  std::vector<Tensor> inputs;
  for (const TensorInfo& input : model.inputs())
    inputs.push_back(Tensor::Load(std::filesystem::path(folder) / (input.name + ".npy")));
  EXPECT_EQ(FirstFault(model, inputs, device_), "");
}

INSTANTIATE_TEST_SUITE_P(HostCheck, CudaModels, ::testing::Values(false));
INSTANTIATE_TEST_SUITE_P(OnGpu, CudaModels, ::testing::Values(true));

}  // namespace
}  // namespace skiff::testing
