#include <thread>

#include "google/protobuf/text_format.h"
#include "schema/op_def.pb.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using enum ErrorCode;
using Names = std::vector<std::string>;

Scope ScopeOf(const std::map<std::string, Variable>& variables) {
  Scope scope;
  for (const auto& [name, value] : variables) scope.Set(name, value);
  return scope;
}

// Runs the op, and holds what it wrote against what it said that it would.
void InferAndRun(const OpDesc& desc, Scope& scope) {
  const Operator op(desc);
  const Names before = scope.names();
  const std::vector<TensorInfo> infos = op.InferShapes(scope);
  EXPECT_EQ(scope.names(), before);
  op.Run(scope);
  for (const TensorInfo& info : infos) {
    const Tensor tensor = scope.GetTensor(info.name);
    EXPECT_EQ(info.dtype, tensor.dtype());
    EXPECT_EQ(info.shape, ShapeOf(tensor));
    EXPECT_EQ(info.lod_level, std::ssize(tensor.lod()));
  }
}

::testing::AssertionResult IsRefused(const OpDesc& desc, const Names& parts) {
  return Fails([&] { const Operator op(desc); }, kInvalidArgument, parts);
}

void OnFourThreads(const std::function<void(int thread)>& work) {
  std::vector<std::jthread> threads(4);
  for (int i = 0; i < 4; ++i) threads[i] = std::jthread(work, i);
}

TEST(Scope, ReadsItsAncestorsAndWritesItself) {
  Scope child =
      ScopeOf({{"a", ops::Full({}, 1)}, {"words", Vocabulary{{"a", 1}}}}).NewChild().NewChild();
  EXPECT_TRUE(IsSame(child.GetTensor("a"), ops::Full({}, 1)));
  EXPECT_EQ(child.GetVocabulary("words").at("a"), 1);
  EXPECT_FALSE(child.Erase("a"));

  child.Set("a", ops::Full({}, 2));
  const Tensor kept = child.GetTensor("a");
  EXPECT_THAT(child.names(), ElementsAre("a"));
  EXPECT_TRUE(IsSame(child.parent().value_or(Scope()).GetTensor("a"), ops::Full({}, 1)));
  EXPECT_TRUE(child.Erase("a"));
  EXPECT_TRUE(child.Contains("a"));
  EXPECT_TRUE(IsSame(kept, ops::Full({}, 2)));
  EXPECT_FALSE(Scope().parent().has_value());
}

TEST(Scope, RefusesWhatItCannotDo) {
  Scope scope = ScopeOf({{"words", Vocabulary()}});
  EXPECT_FALSE(scope.Find("b").has_value());
  EXPECT_TRUE(Fails([&] { scope.GetTensor("b"); }, kNotFound, {"'b'"}));
  EXPECT_TRUE(Fails([&] { scope.GetTensor("words"); }, kInvalidArgument, {"not a tensor"}));
  EXPECT_TRUE(Fails([&] { scope.Set("", Tensor()); }, kInvalidArgument, {"name"}));
  const Tensor symbolic = GraphBuilder().Input("x", DataType::kFloat32, {});
  EXPECT_TRUE(Fails([&] { scope.Set("x", symbolic); }, kInvalidArgument, {"symbolic"}));
  for (int depth = 0; depth < 1000; ++depth) scope = scope.NewChild();
  EXPECT_TRUE(Fails([&] { scope.NewChild(); }, kResourceExhausted, {"1000"}));
}

TEST(Operator, TakesCanonicalNamesAndPaddles) {
  const Tensor a = Random({2, 3});
  const Tensor b = Random({2});
  Scope scope = ScopeOf({{"a", a}, {"b", b}}).NewChild();
  InferAndRun({"sum", {{"x", {"a"}}}, {{"out", {"rows"}}}, {{"axis", Dims{1}}}}, scope);
  EXPECT_TRUE(IsSame(scope.GetTensor("rows"), ops::Sum(a, {.axis = {1}})));
  // In .pdmodel files this name means another op.
  const OpDesc sum = {"sum", {{"X", {"a", "a"}}}, {{"Out", {"twice"}}}};
  InferAndRun(sum, scope);
  EXPECT_EQ(Operator(sum).name(), "add_n");
  EXPECT_TRUE(IsSame(scope.GetTensor("twice"), ops::Add(a, a)));
  InferAndRun({"elementwise_add", {{"X", {"a"}}, {"Y", {"b"}}}, {{"Out", {"a"}}}, {{"axis", 0}}},
              scope);
  EXPECT_TRUE(IsSame(scope.GetTensor("a"), ops::Add(a, ops::Reshape(b, {2, 1}))));
  EXPECT_TRUE(IsSame(scope.parent().value_or(Scope()).GetTensor("a"), a));
  InferAndRun({"cast", {{"X", {"b"}}}, {{"Out", {"c"}}}, {{"in_dtype", 5}, {"out_dtype", 3}}},
              scope);
  EXPECT_EQ(scope.GetTensor("c").dtype(), DataType::kInt64);
  InferAndRun({"reshape2",
               {{"X", {"b"}}},
               {{"Out", {"d"}}, {"XShape", {"unused"}}},
               {{"shape", Dims{1, 2}}}},
              scope);
  EXPECT_THAT(scope.names(), ElementsAre("a", "c", "d", "rows", "twice"));
}

TEST(Operator, IsCheckedWhenItIsCreated) {
  const OpDesc::Slots x = {{"x", {"a"}}};
  const OpDesc::Slots out = {{"out", {"b"}}};
  EXPECT_TRUE(Fails([] { const Operator op({"nope"}); }, kNotFound, {"'nope'"}));
  EXPECT_TRUE(IsRefused({"softmax", x, out, {{"axes", 1}}}, {"softmax", "'axes'", "'axis'"}));
  EXPECT_TRUE(IsRefused({"softmax", x, out, {{"axis", 0.5}}}, {"softmax", "'axis'", "0.5"}));
  EXPECT_TRUE(IsRefused({"softmax", {{"x", {"a"}}, {"axis", {"a"}}}, out}, {"'axis'", "tensor"}));
  EXPECT_TRUE(IsRefused({"cast", x, out}, {"cast", "'dtype' is missing"}));
  EXPECT_TRUE(IsRefused({"add", x, out}, {"add", "'y' is missing"}));
  EXPECT_TRUE(IsRefused({"exp", {{"x", {"a", "b"}}}, out}, {"exp", "'x'", "one variable"}));
  EXPECT_TRUE(IsRefused({"exp", x, {{"y", {"b"}}}}, {"exp", "output 'y'"}));
  EXPECT_TRUE(IsRefused({"exp", x, {{"out", {""}}}}, {"exp", "name"}));

  const OpDesc::Slots capital_x = {{"X", {"a"}}};
  const OpDesc::Slots capital_out = {{"Out", {"b"}}};
  EXPECT_TRUE(IsRefused({"elementwise_add", capital_x, capital_out},
                        {"elementwise_add", "'Y' is missing"}));
  EXPECT_TRUE(
      IsRefused({"reduce_sum", capital_x, capital_out, {{"dim", "all"}}}, {"reduce_sum", "'dim'"}));
  EXPECT_TRUE(IsRefused({"relu", capital_x, capital_out, {{"slope", 1}}}, {"relu", "'slope'"}));
  EXPECT_TRUE(IsRefused({"relu", capital_x, {{"Y", {"b"}}}}, {"relu", "'Out' is missing"}));
}

TEST(Operator, ServesInputsOfAnyDtypeAndShapeInTurn) {
  const Operator op({"add", {{"x", {"a"}}, {"y", {"a"}}}, {{"out", {"b"}}}});
  Scope scope;
  for (const Tensor& a : {Random({2}), Random({3}), Tensor::Of({1, 2}, {2, 1}), Random({2})}) {
    scope.Set("a", a);
    op.Run(scope);
    EXPECT_TRUE(IsSame(scope.GetTensor("b"), ops::Add(a, a)));
  }
}

TEST(Operator, ARunThatFailsSetsNothing) {
  const Operator op({"matmul", {{"x", {"a"}}, {"y", {"b"}}}, {{"out", {"c"}}}});
  Scope scope = ScopeOf({{"a", Random({2, 3})}});
  EXPECT_TRUE(Fails([&] { op.Run(scope); }, kNotFound, {"matmul", "'b'"}));
  scope.Set("b", Vocabulary());
  EXPECT_TRUE(Fails([&] { op.Run(scope); }, kInvalidArgument, {"matmul", "'b' is not a tensor"}));
  scope.Set("b", Random({4, 5}));
  EXPECT_TRUE(Fails([&] { op.Run(scope); }, kInvalidArgument, {"matmul", "[4, 5]"}));
  EXPECT_TRUE(Fails([&] { op.InferShapes(scope); }, kInvalidArgument, {"matmul", "[4, 5]"}));
  EXPECT_FALSE(scope.Contains("c"));
}

TEST(Operator, InfersShapesWithoutComputing) {
  const Scope scope = ScopeOf({{"a", Random({1 << 20, 1})}, {"b", Random({1, 1 << 20})}});
  const Operator op({"matmul", {{"x", {"a"}}, {"y", {"b"}}}, {{"out", {"terabytes"}}}});
  EXPECT_THAT(op.InferShapes(scope).at(0).shape, ElementsAre(1 << 20, 1 << 20));
}

TEST(Operator, InfersShapesThatDependOnData) {
  Scope scope =
      ScopeOf({{"a", Tensor::Of({0, 4, 0, 5, 6, 0}, {6})}, {"sizes", Tensor::Of({2, 4}, {2})}});
  InferAndRun({"nonzero", {{"x", {"a"}}}, {{"out", {"found"}}}}, scope);
  EXPECT_THAT(ShapeOf(scope.GetTensor("found")), ElementsAre(3, 1));
  InferAndRun({"split", {{"x", {"a"}}, {"sections", {"sizes"}}}, {{"out", {"left", "right"}}}},
              scope);
  EXPECT_THAT(scope.GetTensor("right").ToVector<int32_t>(), ElementsAre(0, 5, 6, 0));
  const Operator three(
      {"split", {{"x", {"a"}}}, {{"out", {"p", "q", "r"}}}, {{"sections", Dims{2, 4}}}});
  EXPECT_TRUE(Fails([&] { three.Run(scope); }, kInvalidArgument, {"split"}));
}

TEST(Operator, CarriesLod) {
  Scope scope = ScopeOf({{"a", Tensor::Of({1.0F, 2.0F, 4.0F}, {3, 1}).WithLod({{0, 2, 3}})}});
  InferAndRun({"relu", {{"x", {"a"}}}, {{"out", {"b"}}}}, scope);
  InferAndRun({"sequence_pool", {{"X", {"b"}}}, {{"Out", {"c"}}}, {{"pooltype", "SUM"}}}, scope);
  EXPECT_THAT(scope.GetTensor("c").ToVector<float>(), ElementsAre(3, 4));
  InferAndRun({"mean", {{"x", {"a"}}}, {{"out", {"d"}}}}, scope);
  EXPECT_TRUE(scope.GetTensor("d").lod().empty());
}

TEST(Operator, DescribesItself) {
  const Operator op({"concat", {{"x", {"a", "b"}}}, {{"out", {"c"}}}, {{"axis", 1}}});
  EXPECT_EQ(op.DebugString(), "concat(x = [a, b]; axis = 1) -> (out = c)");
  EXPECT_EQ(
      op.DebugString(ScopeOf({{"a", Random({2, 3})}, {"b", Vocabulary{{"a", 1}}}})),
      "concat(x = [a: float32[2, 3], b: vocabulary of 1 token]; axis = 1) -> (out = c: unset)");
}

TEST(Operator, SavesAndLoadsVariablesOfEveryKind) {
  const TempDir folder;
  const std::string path = (folder.path() / "all").string();
  const Vocabulary words = {{"skiff", 3}};
  const Tensor rows = Tensor::Of({1.0F, 2.0F, 1e9F}, {3}).WithLod({{0, 1, 3}});
  Scope saved = ScopeOf({{"rows", rows}, {"words", words}});
  const Names both = {"words", "rows"};
  InferAndRun({"save_combine", {{"X", both}}, {}, {{"file_path", path}}}, saved);
  InferAndRun({"save_combine", {{"x", both}}, {{"out", {"bytes"}}}, {{"save_to_memory", true}}},
              saved);

  const std::vector<OpDesc> loads = {
      {"load_combine", {}, {{"Out", both}}, {{"file_path", path}}},
      {"load_combine",
       {},
       {{"Out", both}},
       {{"file_path", ReadAll(path)}, {"model_from_memory", true}}},
      {"load_combine", {{"bytes", {"bytes"}}}, {{"out", both}}, {{"vocabularies", Dims{0}}}}};
  for (const OpDesc& load : loads) {
    Scope loaded = ScopeOf({{"bytes", saved.GetTensor("bytes")}});
    if (!load.attributes.contains("vocabularies")) loaded.Set("words", Vocabulary());
    InferAndRun(load, loaded);
    EXPECT_EQ(loaded.GetVocabulary("words"), words);
    EXPECT_TRUE(IsSame(loaded.GetTensor("rows"), rows));
    EXPECT_EQ(loaded.GetTensor("rows").lod(), rows.lod());
  }

  const Operator narrow(
      {"save_combine", {{"X", both}}, {}, {{"file_path", path}, {"save_as_fp16", true}}});
  EXPECT_TRUE(Fails([&] { narrow.Run(saved); }, kInvalidArgument, {"'rows'", "1e+09"}));
  EXPECT_TRUE(IsRefused({"save_combine", {{"X", both}}, {}, {{"save_to_memory", true}}},
                        {"needs an output"}));
}

TEST(OperatorConcurrency, ThreadsShareAnOperatorAndAParentScope) {
  Scope parent = ScopeOf({{"step", Tensor::Of({1}, {})}});
  const Operator add({"add", {{"x", {"total"}}, {"y", {"step"}}}, {{"out", {"total"}}}});
  OnFourThreads([&](int thread) {
    Scope scope = parent.NewChild();
    scope.Set("total", Tensor::Allocate(DataType::kInt32, Dims(thread % 2, 1)));
    for (int i = 0; i < 100; ++i) {
      parent.Set("step", Tensor::Of({1}, {}));
      EXPECT_EQ(std::ssize(add.InferShapes(scope).at(0).shape), thread % 2);
      add.Run(scope);
    }
    EXPECT_THAT(scope.GetTensor("total").ToVector<int32_t>(), ElementsAre(100));
  });
}

TEST(OpDefConcurrency, EveryOpsTextParses) {
  OnFourThreads([](int /*thread*/) {
    for (const OpInfo& op : ListOps()) {
      schema::OpDef def;
      ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(OpDefText(op.name), &def));
      EXPECT_EQ(def.type(), op.name);
    }
  });
  EXPECT_TRUE(Fails([] { OpDefText("elementwise_add"); }, kNotFound, {"'add'"}));
}

}  // namespace
}  // namespace skiff::testing
