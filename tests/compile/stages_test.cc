#include "skiff/inspect.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

Model Layer(const LoadOptions& options = {}) {
  return ScriptedModel(
      {"y = conv2d(x, exp(w), strides = [2, 2])", "out = flatten(relu(y), start_axis = 1)"},
      {{"x", Random({1, 3, 8, 8})}}, {{"w", Random({16, 3, 1, 1})}}, options);
}

TEST(Stages, CanEachBePrinted) {
  EXPECT_EQ(GraphAfter(Layer(), CompileStage::kImport),
            "v0 = input('x')  # float32 of rank 4\n"
            "v1 = exp(float32[16, 3, 1, 1])  # exp\n"
            "v2 = conv2d(v0, v1, strides = [2, 2])  # conv2d\n"
            "v3 = relu(v2)  # relu\n"
            "v4 = flatten(v3, start_axis = 1)  # flatten\n"
            "output('out', v4)\n");
  EXPECT_EQ(GraphAfter(Layer(), CompileStage::kRecognise),
            GraphAfter(Layer(), CompileStage::kImport));
  EXPECT_THAT(
      GraphAfter(Layer(), CompileStage::kLower),
      AllOf(HasSubstr("v2 = conv2d_nhwc(v1, float32[16, 3, 1, 1], strides = [2, 2])  # conv2d\n"),
            HasSubstr("= relu("), ::testing::Not(HasSubstr("exp"))));
  EXPECT_THAT(GraphAfter(Layer(), CompileStage::kOptimise), HasSubstr("# conv2d+relu\n"));
}

TEST(Stages, FollowTheModelsOptions) {
  EXPECT_EQ(GraphAfter(Layer({.optimize = false}), CompileStage::kPlace),
            GraphAfter(Layer(), CompileStage::kLower));
  EXPECT_TRUE(Fails([] { GraphAfter(Layer({.keep_source = false}), CompileStage::kLower); },
                    ErrorCode::kInvalidArgument, {"keep_source"}));
}

TEST(Stages, FindNoFaultWithAnOpThatNeverRuns) {
  const std::string unsupported = "pool2d(x, kernel_size = [2, 2], adaptive = true)";
  const NamedTensors inputs = {{"x", Random({1, 1, 4, 4})}};
  EXPECT_TRUE(Fails([&] { ScriptedModel({"out = " + unsupported}, inputs, {}); },
                    ErrorCode::kUnimplemented, {"adaptive"}));
  for (const bool optimize : {false, true}) {
    const Model model = ScriptedModel({"unused = " + unsupported, "out = exp(x)"}, inputs, {},
                                      {.optimize = optimize});
    EXPECT_THAT(OpsRun(model, inputs), ElementsAre("exp"));
  }
}

TEST(Plan, SaysWhatEachStepRuns) {
  const std::vector<PlanStep> steps = PlanOf(Layer());
  ASSERT_EQ(steps.size(), 4);
  EXPECT_EQ(steps[0].kernel, "transpose<float32>");
  EXPECT_EQ(steps[0].weight_bytes, 0);
  EXPECT_EQ(steps[1].kernel, "conv2d_nhwc<float32>");
  EXPECT_EQ(steps[1].ops, "conv2d+relu");
  EXPECT_TRUE(steps[1].channels_last);
  EXPECT_THAT(steps[1].weight_layout, HasSubstr("panels"));
  EXPECT_GE(steps[1].weight_bytes, 16 * 3 * sizeof(float));
  EXPECT_EQ(steps[3].kernel, "view");
}

TEST(Plan, ListsABodyAfterItsLoop) {
  const std::vector<PlanStep> steps = PlanOf(PirLoop(R"(
      {"#": "1.sin", "I": [{"%": -1}], "A": [], "O": [{"%": 5, "TT": VECTOR}]},
      {"#": "2.yield", "I": [{"%": 1}, {"%": 5}], "A": [], "O": []})",
                                                     {}));
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(std::pair(steps[0].kernel, steps[0].depth), std::pair(std::string("while"), 0));
  EXPECT_EQ(std::pair(steps[1].ops, steps[1].depth), std::pair(std::string("sin"), 1));
}

}  // namespace
}  // namespace skiff::testing
