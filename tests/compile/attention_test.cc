// Attention in the spellings that models use. The truth is the same graph, run op by op.
#include <cmath>
#include <limits>

#include "skiff/inspect.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using Lines = std::vector<std::string>;

NamedTensors Heads(int64_t queries, int64_t keys) {
  return {{"q", Random({2, 3, queries, 15})},
          {"k", Random({2, 3, keys, 15})},
          {"v", Random({2, 3, keys, 9})},
          {"mask", Random({2, 1, 1, keys})}};
}

const Lines kMasked = {"s = scale(matmul(q, k, transpose_y = true), scale = 0.25)",
                       "out = matmul(softmax(add(s, mask)), v)"};

// Checks that optimising keeps the results, and that threads change no bit of them. Returns whether
// it found attention.
bool IsFused(const Lines& nodes, const NamedTensors& inputs = Heads(50, 37),
             const NamedTensors& weights = {}) {
  ForEachInstructionSet([&] {
    const auto run = [&](const LoadOptions& options) {
      return ScriptedModel(nodes, inputs, weights, options).Run(InputsOf(inputs));
    };
    const Outputs wanted = run({.optimize = false});
    const Outputs alone = run({.threads = 1});
    const Outputs shared = run({.threads = 2});
    for (size_t i = 0; i < wanted.size(); ++i) {
      EXPECT_TRUE(IsNear(alone[i], wanted[i], 2e-6)) << nodes.back();
      EXPECT_TRUE(IsSame(shared[i], alone[i])) << nodes.back();
    }
  });
  return std::ranges::count(PlanOf(ScriptedModel(nodes, inputs, weights)),
                            "attention_fused<float32>", &PlanStep::kernel) > 0;
}

TEST(Attention, IsFoundInsideCompositesAndPastOpsThatChangeNothing) {
  EXPECT_TRUE(IsFused({"s = legacy_matmul(q, k, transpose_y = true, alpha = 0.3)",
                       "out = legacy_matmul(dropout(softmax(assign(add(s, mask)))), v)"}));
  EXPECT_TRUE(IsFused({"s = matmul(scale(q, scale = 0.3), transpose(k, perm = [0, 1, 3, 2]))",
                       "out = matmul(softmax(s, axis = 3), v)"}));
}

TEST(Attention, IsFoundWhereAttributesAreTensors) {
  EXPECT_TRUE(IsFused(
      {"s = scale(matmul(q, k, transpose_y = true), scale = full(shape = [1], value = 0.3))",
       "out = matmul(dropout(softmax(s), p = full(shape = [1], value = 0.1)), v)"}));
  EXPECT_TRUE(IsFused({"s = scale(matmul(q, k, transpose_y = true), scale = mean(mask))",
                       "out = matmul(softmax(s), v)"}));
}

TEST(Attention, TakesInTheTransposesAndTheScaleAroundIt) {
  const Lines nodes = {"left = scale(transpose(q, perm = [0, 2, 1, 3]), scale = 0.3)",
                       "s = matmul(left, transpose(k, perm = [0, 2, 1, 3]), transpose_y = true)",
                       "mixed = matmul(softmax(add(s, mask)), transpose(v, perm = [0, 2, 1, 3]))",
                       "out = transpose(mixed, perm = [0, 2, 1, 3])"};
  for (const auto& [queries, key_heads] : {std::pair<int64_t, int64_t>(50, 1), {50, 3}, {800, 3}}) {
    const NamedTensors inputs = {{"q", Random({2, queries, 3, 15})},
                                 {"k", Random({2, 37, key_heads, 15})},
                                 {"v", Random({2, 37, key_heads, 9})},
                                 {"mask", Random({3, queries, 37})}};
    EXPECT_TRUE(IsFused(nodes, inputs));
    EXPECT_EQ(PlanOf(ScriptedModel(nodes, inputs, {})).size(), 1);
  }
}

TEST(Attention, IsNotFoundInLookalikes) {
  const std::string scores = "s = matmul(q, k, transpose_y = true)";
  EXPECT_FALSE(IsFused({scores, "out = matmul(softmax(s, axis = 2), v)"}));
  EXPECT_FALSE(IsFused({scores, "out = matmul(softmax(scale(s, scale = 2, bias = 100)), v)"}));
  EXPECT_FALSE(
      IsFused({scores, "out = matmul(dropout(softmax(s), mode = 'downscale_in_infer'), v)"}));
  EXPECT_FALSE(IsFused({scores, "out = matmul(softmax(s), q, transpose_x = true)"}));
  // The mask adds an axis, so the softmax is over the queries.
  NamedTensors inputs = Heads(5, 4);
  inputs.at("mask") = Random({2, 1, 1, 1, 4});
  EXPECT_FALSE(IsFused({scores, "out = matmul(softmax(add(s, mask), axis = 3), v)"}, inputs));
  inputs.at("v") = Random({4});
  EXPECT_FALSE(IsFused({scores, "out = matmul(softmax(s), v)"}, inputs));
}

TEST(Attention, LeavesWeightsThatAreWantedAndKeysThatArePacked) {
  EXPECT_FALSE(
      IsFused({"out0 = softmax(matmul(q, k, transpose_y = true))", "out1 = matmul(out0, v)"}));
  EXPECT_FALSE(IsFused({"out = matmul(softmax(matmul(q, a)), b)"}, Heads(5, 4),
                       {{"a", Random({15, 7})}, {"b", Random({7, 3})}}));
}

TEST(Attention, TakesAnySizes) {
  for (const int64_t queries : {0, 1, 13, 23, 40, 97}) {
    for (const int64_t keys : {0, 1, 15, 300}) EXPECT_TRUE(IsFused(kMasked, Heads(queries, keys)));
  }
}

TEST(Attention, BroadcastsAsItsOpsDo) {
  const std::vector<std::array<Dims, 4>> cases = {{{{4, 6, 5}, {7, 5}, {3, 1, 7, 2}, {6, 7}}},
                                                  {{{1, 5}, {2, 1, 5}, {7, 2}, {3, 1, 6, 7}}},
                                                  {{{30, 5}, {7, 5}, {7, 1}, {30, 1}}},
                                                  {{{6, 0}, {7, 0}, {7, 3}, {7}}},
                                                  {{{6, 1}, {7, 1}, {7, 3}, {}}}};
  for (const auto& [q, k, v, mask] : cases) {
    EXPECT_TRUE(IsFused(
        kMasked, {{"q", Random(q)}, {"k", Random(k)}, {"v", Random(v)}, {"mask", Random(mask)}}));
  }
}

TEST(Attention, TreatsNonFiniteScoresAsSoftmaxDoes) {
  NamedTensors inputs = Heads(4, 11);
  std::vector<float> mask(44);
  mask[3] = -kInfinity;
  mask[11 + 2] = mask[22 + 9] = std::nanf("");
  std::fill_n(&mask[33], 11, -kInfinity);
  inputs.at("mask") = Tensor::Of(mask, {4, 11});
  EXPECT_TRUE(IsFused(kMasked, inputs));
}

// With the identity for values, the result is the weights themselves.
TEST(Attention, HasWeightsAsExactAsFloat32Allows) {
  constexpr int64_t kKeys = 301;
  const Tensor scores = ops::Scale(Random({64, kKeys}), {.scale = 25});
  const NamedTensors inputs = {{"x", scores}, {"eye", ops::Eye(kKeys)}};
  const std::vector<double> wanted = AsDoubles(ops::Softmax(ops::Cast(scores, DataType::kFloat64)));
  ForEachInstructionSet([&] {
    const Model model = ScriptedModel({"out = matmul(softmax(matmul(x, eye)), eye)"}, inputs, {});
    ASSERT_EQ(PlanOf(model).size(), 1);
    const std::vector<double> got = AsDoubles(model.Run(InputsOf(inputs))[0]);
    // The distance from the largest score is itself rounded, by up to 2e-6.
    for (size_t i = 0; i < got.size(); ++i) ASSERT_NEAR(got[i] / wanted[i], 1, 1e-5) << i;
  });
}

TEST(Attention, DoesNotOverflowOnValuesWhoseMeanIsFinite) {
  NamedTensors inputs = Heads(30, 4);
  inputs.at("v") = ops::Full({4, 2}, 3e38);
  EXPECT_TRUE(IsFused(kMasked, inputs));
}

TEST(Attention, GivesAQueryTheSameBitsBesideAnyOthers) {
  NamedTensors inputs = Heads(70, 37);
  ForEachInstructionSet([&] {
    const Model model = ScriptedModel(kMasked, inputs, {});
    const auto last = [](const Tensor& x) { return ops::Slice(x, {2}, {-1}, {1000}); };
    NamedTensors changed = inputs;
    changed.at("q") = last(inputs.at("q"));
    const Tensor alone = model.Run(InputsOf(changed))[0];
    EXPECT_TRUE(IsSame(last(model.Run(InputsOf(inputs))[0]), alone));
    changed.at("q") =
        ops::Concat({ops::Full({2, 3, 1, 15}, std::nan("")), changed.at("q")}, {.axis = 2});
    EXPECT_TRUE(IsSame(last(model.Run(InputsOf(changed))[0]), alone));
  });
}

TEST(Attention, StopsAtADeadline) {
  const Tensor line = Random({1'000'000, 1});
  const NamedTensors inputs = {{"q", line}, {"k", line}, {"v", line}, {"mask", Random({})}};
  const Model model = ScriptedModel(kMasked, inputs, {}, {.threads = 2});
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
  EXPECT_TRUE(Fails([&] { model.Run(InputsOf(inputs), {.deadline = deadline}); },
                    ErrorCode::kDeadlineExceeded, {"deadline"}));
}

TEST(Attention, IsNotFoldedWholeAtLoad) {
  const Model model =
      ScriptedModel({"c = full(shape = [1000000, 1], value = 1)",
                     "out = add(x, matmul(softmax(matmul(c, c, transpose_y = true)), c))"},
                    {{"x", Random({1})}}, {});
  EXPECT_TRUE(Fails([&] { model.Run({Random({1})}); }, ErrorCode::kResourceExhausted, {}));
}

TEST(Attention, RunsAsItsPartsWhereItHasNoKernel) {
  NamedTensors inputs = Heads(5, 4);
  for (auto& [name, tensor] : inputs) tensor = ops::Cast(tensor, DataType::kFloat64);
  EXPECT_THAT(GraphAfter(ScriptedModel(kMasked, inputs, {}), CompileStage::kRecognise),
              HasSubstr("attention_fused("));
  EXPECT_FALSE(IsFused(kMasked, inputs));
}

TEST(Attention, NeverHoldsAllTheScores) {
  constexpr int64_t kTokens = 2048;
  const NamedTensors inputs = {{"q", Random({kTokens, 8})},
                               {"k", Random({kTokens, 8})},
                               {"v", Random({kTokens, 8})},
                               {"mask", Random({kTokens})}};
  LoadOptions options{.threads = 2, .memory_limit = kTokens * kTokens * sizeof(float) / 16};
  EXPECT_NO_THROW(ScriptedModel(kMasked, inputs, {}, options).Run(InputsOf(inputs)));
  options.optimize = false;
  EXPECT_TRUE(Fails([&] { ScriptedModel(kMasked, inputs, {}, options).Run(InputsOf(inputs)); },
                    ErrorCode::kResourceExhausted, {}));
}

TEST(Attention, NamesItsOpsInAnError) {
  NamedTensors inputs = Heads(5, 4);
  const Model model = ScriptedModel(kMasked, inputs, {});
  inputs.at("mask") = Random({1, 1, 1, 6});
  EXPECT_TRUE(Fails([&] { model.Run(InputsOf(inputs)); }, ErrorCode::kInvalidArgument,
                    {"matmul+scale+add+softmax+matmul", "[1, 1, 1, 6]"}));
}

}  // namespace
}  // namespace skiff::testing
