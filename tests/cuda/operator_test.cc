#include "tests/cuda/on_each_gpu.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using CudaOperators = OnEachGpu;

TEST_P(CudaOperators, SaveAndLoadTensorsOnTheGpu) {
  const Tensor rows = Random({3, 200'001}).WithLod({{0, 1, 3}});
  const std::vector<std::byte> bytes = SaveVariablesToBytes({rows});
  const auto there = std::get<Tensor>(LoadVariablesFromBytes(bytes, {.device = device_})[0]);
  EXPECT_EQ(there.device(), device_);
  EXPECT_TRUE(SaveVariablesToBytes({there}) == bytes);
  EXPECT_TRUE(SaveVariablesToBytes({there}, {.fp16 = true}) ==
              SaveVariablesToBytes({rows}, {.fp16 = true}));
  const Tensor by_op = ops::SaveCombine({there}, {.save_to_memory = true}).CopyTo({});
  EXPECT_TRUE(IsSame(std::get<Tensor>(LoadVariablesFromBytes(by_op.bytes())[0]), rows));
}

TEST_P(CudaOperators, RunOnAnyPlaceWhereverTheInputsAre) {
  const Tensor a = Random({2, 6});
  Scope scope;
  scope.Set("a", a.CopyTo(device_));
  scope.Set("sizes", Tensor::Of({3, 4}, {2}).CopyTo(device_));
  const Operator op({"reshape", {{"x", {"a"}}, {"shape", {"sizes"}}}, {{"out", {"b"}}}});
  EXPECT_THAT(op.InferShapes(scope).at(0).shape, ElementsAre(3, 4));
  for (const Place place : {device_, Place()}) {
    op.Run(scope, place);
    EXPECT_EQ(scope.GetTensor("b").device(), place);
    EXPECT_TRUE(IsSame(scope.GetTensor("b").CopyTo({}), ops::Reshape(a, {3, 4})));
  }
}

INSTANTIATE_TEST_SUITE_P(HostCheck, CudaOperators, ::testing::Values(false));
INSTANTIATE_TEST_SUITE_P(OnGpu, CudaOperators, ::testing::Values(true));

}  // namespace
}  // namespace skiff::testing
