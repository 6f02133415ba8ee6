// Gives each rewrite in the schemas a test: in every spelling that it matches, it applies, and the
// graph gives the same results before and after.
#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/api/examples.h"
#include "core/compile/rewrites.h"
#include "core/graph/inline_nodes.h"
#include "core/graph/print.h"
#include "core/ops/pattern.h"
#include "core/ops/registry.h"
#include "core/schema/schema_file.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

struct Stated {
  const OpSpec* op;
  int index;
};

std::vector<Stated> AllRewrites() {
  std::vector<Stated> all;
  for (const OpSpec* op : BuiltInOps()) {
    for (int index = 0; index < std::ssize(op->rewrites); ++index) all.push_back({op, index});
  }
  return all;
}

// The arguments that `others` stands for then have their defaults.
void DropOthers(Expression& pattern) {
  std::erase_if(pattern.operands,
                [](const Expression& operand) { return operand.keyword == kOtherArguments; });
  for (Expression& operand : pattern.operands) DropOthers(operand);
}

// The graph that a pattern without alternatives spells. Random `inputs` for it are appended.
Graph GraphOf(const Expression& pattern, const schema::Rewrite& trial, Inputs& inputs) {
  Graph graph;
  GraphEnvironment scope(graph, [&](const OpSpec& op, Arguments arguments) {
    return AppendRankedNode(graph, op, std::move(arguments), {std::string(op.name)});
  });
  const auto random = [](const auto& value) {
    return Random({value.shape().begin(), value.shape().end()});
  };
  for (const auto& value : trial.try_input()) {
    inputs.Add(random(value));
    graph.inputs.push_back(
        {value.name(), {}, graph.AddValue(DataType::kFloat32, value.shape_size())});
    scope.Define(value.name(), ValueList{graph.inputs.back().value});
  }
  for (const auto& value : trial.try_constant()) {
    const std::vector<float> given(value.f().begin(), value.f().end());
    const Tensor tensor = !value.i().empty() ? TensorOf(value)
                          : given.empty()
                              ? random(value)
                              : Tensor::Of(given, Ints(value.shape().begin(), value.shape().end()));
    scope.Define(value.name(), ValueList{graph.AddConstant(TensorAccess::Dense(tensor))});
  }
  for (const auto& value : trial.try_attr()) {
    const auto define = [&]<class T>(const T& plain) {
      if constexpr (std::is_constructible_v<Argument, T>) scope.Define(value.name(), plain);
    };
    std::visit(define, AttributeOf(value));
  }
  graph.outputs.push_back(
      {"out", {}, std::get<ValueList>(ValueOrThrow(Evaluate(pattern, scope)))[0]});
  return graph;
}

class SchemaRewrites : public ::testing::TestWithParam<Stated> {};

TEST_P(SchemaRewrites, ApplyAndKeepTheResults) {
  const auto [op, index] = GetParam();
  const auto path = SourcePath(absl::StrCat("schema/ops/", op->family, "/", op->name, ".pbtxt"));
  schema::OpDef def;
  google::protobuf::TextFormat::ParseInfoTree tree;
  ASSERT_TRUE(ParseSchema(path.string(), ReadAll(path), def, tree).ok());
  const Rewrite rewrite{&op->rewrites[index],
                        ValueOrThrow(ParsePattern(op->rewrites[index].match))};

  for (Expression& spelling : AlternativesOf(rewrite.pattern)) {
    DropOthers(spelling);
    Inputs inputs;
    const Graph before = GraphOf(spelling, def.rewrite(index), inputs);
    SCOPED_TRACE(PrintGraph(before));
    Graph after = before;
    Rewriter rewriter(after);
    ASSERT_EQ(ApplyRewrites(rewriter, {rewrite}), absl::OkStatus());
    ASSERT_NE(PrintGraph(after), PrintGraph(before));
    ForEachInstructionSet([&] {
      const auto run = [&](const Graph& graph) {
        return ModelAccess::Compile(graph, {.optimize = false}).Run(inputs)[0];
      };
      EXPECT_TRUE(IsNear(run(after), run(before), 5e-5));
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Each, SchemaRewrites, ::testing::ValuesIn(AllRewrites()),
                         [](const auto& info) {
                           return std::string(info.param.op->rewrites[info.param.index].name);
                         });

}  // namespace
}  // namespace skiff::testing
