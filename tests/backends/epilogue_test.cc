#include "core/backends/common/epilogue.h"

#include <cmath>
#include <limits>

#include "core/backends/cpu/gemm/epilogue.h"
#include "core/ops/registry.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// Their numbers are such that no product with the tests' values is rounded.
const Ramp kRamps[] = {
    {},
    {.slope = 2, .offset = -1},
    {.form = RampForm::kClamped, .low = 0, .high = 6},
    {.form = RampForm::kClamped, .low = 0, .at_nan = 0},
    {.form = RampForm::kClamped, .low = -1, .high = 1, .at_nan = 1},
    {.form = RampForm::kClamped, .slope = 0.25, .offset = 0.5, .low = 0, .high = 1},
    {.form = RampForm::kGated, .slope = 0.25, .offset = 0.5, .low = 0, .high = 1, .shift = 3},
};

std::vector<float> Values() { return {-8, -1.5, 0, 0.5, 1, 7, kInfinity, -kInfinity, kNan}; }

Tensor VectorOf(const std::vector<float>& values) {
  return Tensor::Of(values, {std::ssize(values)});
}

Tensor Applied(const Ramp& ramp) {
  std::vector<float> values = Values();
  for (float& value : values) value = ramp.RoundedTo<float>()(value);
  return VectorOf(values);
}

TEST(Epilogue, RampsFollowTheirDefinition) {
  EXPECT_TRUE(IsSame(Applied(kRamps[2]), VectorOf({0, 0, 0, 0.5, 1, 6, 6, 0, kNan})));
  EXPECT_TRUE(IsSame(Applied(kRamps[3]), VectorOf({0, 0, 0, 0.5, 1, 7, kInfinity, 0, 0})));
  EXPECT_TRUE(IsSame(Applied(kRamps[6]),
                     VectorOf({3, 2.8125, 3, 3.3125, 3.75, 10, kInfinity, kNan, kNan})));
}

TEST(Epilogue, SurvivesItsEncoding) {
  for (const Ramp& ramp : kRamps) {
    const Epilogue::Attributes encoded = Epilogue{ramp, FindOp("leaky_relu"), {0.125}}.Encode();
    const Epilogue decoded = Epilogue::Of(encoded).value();
    EXPECT_EQ(decoded.ramp.form, ramp.form);
    EXPECT_TRUE(IsSame(Applied(decoded.ramp), Applied(ramp)));
    EXPECT_EQ(decoded.tail->name, "leaky_relu");
    EXPECT_THAT(decoded.tail_attrs, ElementsAre(0.125));
  }
  EXPECT_TRUE(Epilogue::Of(Epilogue().Encode()).value().IsIdentity());
}

TEST(Epilogue, RefusesWhatIsNoEncoding) {
  EXPECT_THAT(Epilogue::Decode({1, 0}, "", {}).status().message(), HasSubstr("5 or 6 numbers"));
  for (const char* tail : {"no_such_op", "add", "softmax", "leaky_relu"}) {
    EXPECT_THAT(Epilogue::Decode({}, tail, {}).status().message(),
                HasSubstr("cannot end an epilogue"));
  }
}

TEST(Epilogue, VectorCodeMatchesTheDefinition) {
  ForEachInstructionSet([] {
    for (const Ramp& ramp : kRamps) {
      const CpuEpilogue bound = CpuEpilogue::Bind({ramp, nullptr, {}}).value();
      std::vector<float> values = Values();
      ApplyEpilogue(values.data(), std::ssize(values), {values.data(), nullptr, &bound});
      EXPECT_TRUE(IsSame(VectorOf(values), Applied(ramp)));
    }
  });
}

}  // namespace
}  // namespace skiff::testing
