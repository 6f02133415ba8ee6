#include "core/api/access.h"
#include "core/api/errors.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using Script = std::vector<std::string>;
using Sessions = std::vector<std::shared_ptr<const Session>>;

class SharedWeights : public ::testing::Test {
 protected:
  // Checks that each function computes what it does as a model of its own.
  Sessions Functions(const std::vector<Script>& scripts) {
    std::vector<Graph> graphs;
    graphs.reserve(scripts.size());
    for (const Script& script : scripts) graphs.push_back(ScriptedGraph(script, inputs_, weights_));
    Sessions sessions = ValueOrThrow(Session::CreateAll(std::move(graphs), {}));
    for (size_t i = 0; i < scripts.size(); ++i) {
      EXPECT_TRUE(IsSame(RunSession(*sessions[i], {inputs_.at("x")}, {})[0],
                         ScriptedModel(scripts[i], inputs_, weights_).Run(InputsOf(inputs_))[0]));
    }
    return sessions;
  }

  NamedTensors inputs_ = {{"x", Random({2, 8, 8, 8})}};
  NamedTensors weights_ = {{"filter", Random({8, 8, 3, 3})},
                           {"matrix", Random({8, 8})},
                           {"half", ops::Cast(Random({8, 8}), DataType::kFloat16)},
                           {"mean", Random({8})},
                           {"positive", ops::Exp(Random({8}))}};
};

std::vector<const PackedWeights*> Packed(const Session& session) {
  std::vector<const PackedWeights*> all;
  for (size_t i = 0; i < session.graph().nodes.size(); ++i) {
    if (const auto& packed = session.plan().steps[i].packed) all.push_back(packed.get());
  }
  EXPECT_FALSE(all.empty());
  return all;
}

TEST_F(SharedWeights, ArePackedOnceThoughPassesDeriveThem) {
  for (const std::string layer :
       {"y = matmul(x, matrix)", "y = matmul(x, cast(half, dtype = 'float32'))",
        "y = batch_norm(conv2d(x, filter), mean, positive, mean, mean)"}) {
    const Sessions sessions =
        Functions({{layer, "out = softmax(y)"}, {"x = exp(x)", layer, "out = cumsum(y)"}});
    EXPECT_EQ(Packed(*sessions[0]), Packed(*sessions[1])) << layer;
  }
}

TEST_F(SharedWeights, ArePackedOnceWithinAGraph) {
  const auto packed = Packed(*Functions({{"out = matmul(matmul(x, matrix), matrix)"}})[0]);
  EXPECT_THAT(packed, ElementsAre(packed[0], packed[0]));
}

TEST_F(SharedWeights, ThatAreReadAsTheyAreExistOnce) {
  const Script script = {"out = add(x, cast(half, dtype = 'float32'))"};
  const Sessions sessions = Functions({script, script});
  const auto addend = [](const Graph& graph) {
    return graph.constant(graph.nodes[0].input(1)[0])->bytes();
  };
  EXPECT_EQ(addend(sessions[0]->graph()), addend(sessions[1]->graph()));
}

TEST_F(SharedWeights, MayBeUsedInDifferentWays) {
  Functions({{"out = matmul(x, matrix)"},
             {"out = matmul(x, matrix, transpose_y = true)"},
             {"out = relu(matmul(x, matrix))"},
             {"out = add(matmul(x, matrix), mean)"},
             {"out = multiply(matmul(x, matrix), mean)"},
             {"out = add(x, matrix)"},
             {"out = add(x, reshape(matrix, shape = [8, 8, 1]))"}});
}

TEST_F(SharedWeights, LoseTheirOriginalsOncePacked) {
  const Script script = {"out = matmul(x, matrix)"};
  const Sessions sessions = Functions({script, script});
  const std::weak_ptr<void> original = TensorAccess::Dense(weights_.at("matrix")).owner();
  weights_.clear();
  EXPECT_TRUE(original.expired());
}

}  // namespace
}  // namespace skiff::testing
