// A test that needs a plug-in to be refused, or absent, runs in a process of its own.
#include <cstdlib>
#include <thread>

#include "core/tensor/dense_tensor.h"
#include "my_ops.h"
#include "test_ops.h"
#include "tests/support/gradients.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using test_ops::Misdeed;

Tensor Floats(const std::vector<float>& values) { return Tensor::Of(values, {std::ssize(values)}); }
Tensor Integer(int64_t value) { return Tensor::Of(std::vector{value}, {}); }

std::string TextOf(const Tensor& bytes) {
  const std::vector<uint8_t> text = bytes.ToVector<uint8_t>();
  return {text.begin(), text.end()};
}

void InNewProcess(const std::function<void()>& test) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((test(), std::_Exit(::testing::Test::HasFailure())), ::testing::ExitedWithCode(0),
              "");
}

class Plugin : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"my_ops", "test_ops", "plain_c"}) LoadOpLibrary(PluginPath(name));
  }
};

TEST_F(Plugin, RunsThroughItsTypedFunction) {
  EXPECT_TRUE(IsSame(my_ops::DecayedSum(Floats({4, 0, 1}), {.decay = 0.5}), Floats({4, 2, 2})));
  EXPECT_TRUE(Fails([] { my_ops::DecayedSum(Floats({1}), {.decay = 2}); },
                    ErrorCode::kInvalidArgument, {"decayed_sum", "'decay'"}));
  EXPECT_TRUE(
      Fails([] { my_ops::DecayedSum(Integer(1)); }, ErrorCode::kInvalidArgument, {"int64"}));
}

TEST_F(Plugin, InPlainCRuns) {
  const Tensor x = Random({1000});
  EXPECT_TRUE(
      IsSame(CallOp("repeat_rows", {{"x", x}, {"times", 50}})[0], ops::Expand(x, {50, 1000})));
  EXPECT_TRUE(IsSame(CallOp("twice", {{"x", Integer(4)}})[0], Integer(8)));
  EXPECT_TRUE(Fails([] { CallOp("repeat_rows", {{"x", Floats({})}}); }, ErrorCode::kInvalidArgument,
                    {"repeat_rows", "plug-in 'plain': there is nothing to repeat"}));
}

TEST_F(Plugin, IsGivenEveryKindOfArgument) {
  const Tensor one = Floats({1});
  const Tensor two = Floats({1, 2});
  EXPECT_EQ(
      TextOf(test_ops::Switch(one, {two}).class_),
      "size 1;size 2,;none;;1;-9223372036854775808;-inf;9007199254740993;\"*/\\u000a\t<é>;new;"
      "dtype 7;1,5000000000,;0.5,1e-05,;1,2,;a,\\,;none;none;none;none;none;none;none;");
  const test_ops::SwitchResult result = test_ops::Switch(one, {one, two},
                                                         {.native = two,
                                                          .options_ = {two},
                                                          .bool_ = false,
                                                          .long_ = 3,
                                                          .double_ = 0.25,
                                                          .call = 2.5,
                                                          .string = "",
                                                          .enum_value = test_ops::Word::kNull,
                                                          .typeof_ = DataType::kUint8,
                                                          .ints = {},
                                                          .floats = {1.5},
                                                          .scalars = {1, 0.5},
                                                          .strings = {"", "b"},
                                                          .maybe_bool = false,
                                                          .maybe_int = 0,
                                                          .maybe_float = 0,
                                                          .maybe_scalar = 0,
                                                          .maybe_string = "c",
                                                          .maybe_enum = test_ops::Word::kNew,
                                                          .maybe_dtype = DataType::kBool});
  EXPECT_EQ(
      TextOf(result.class_),
      "size 1;size 1,size 2,;size 2;size 2,;0;3;0.25;2.5;;NULL;dtype 2;;1.5,;1,0.5,;,b,;0;0;0;0;c;"
      "new;dtype 0;");
  EXPECT_THAT(ShapeOf(result.out.at(0)), ElementsAre(0, 2));
}

TEST_F(Plugin, SizesAnOutputByItsData) {
  EXPECT_TRUE(IsSame(test_ops::Positives(Floats({-1, 2, 0, 3})), Floats({2, 3})));
  EXPECT_TRUE(IsSame(test_ops::Positives(Floats({-1})), Floats({})));
}

TEST_F(Plugin, KeepsItsTraits) {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1});
  const auto first = test_ops::AddSizes(x, {x, Integer(0)}, Integer(10));
  const auto second = test_ops::AddSizes(ops::Exp(ops::Scale(x, {.scale = 0})), {x}, Integer(1));
  const Outputs outputs = graph
                              .Build({{"first", first.out},
                                      {"first in place", first.in_place},
                                      {"second", ops::Abs(second.out)},
                                      {"second in place", second.in_place}})
                              .Run({Floats({1, 2})});
  EXPECT_TRUE(IsSame(outputs["first"], Floats({31, 32})));
  EXPECT_TRUE(IsSame(outputs["second"], Floats({3, 3})));
  EXPECT_THAT(AsDoubles(outputs["first in place"]), ElementsAre(0));
  EXPECT_THAT(AsDoubles(outputs["second in place"]), ElementsAre(kPackTemporaries));
}

TEST_F(Plugin, InfersShapesForAnOperator) {
  Scope scope;
  scope.Set("a", Floats({1, 2, 3}));
  const Operator op({"repeat_rows", {{"x", {"a"}}}, {{"out", {"b"}}}, {{"times", int64_t{4}}}});
  EXPECT_THAT(op.InferShapes(scope).at(0).shape, ElementsAre(4, 3));
}

TEST_F(Plugin, HasItsGradient) {
  const auto decayed = [](const Tensors& x) {
    return Tensors{my_ops::DecayedSum(x[0], {.decay = 0.7})};
  };
  const auto repeated = [](const Tensors& x) { return CallOp("repeat_rows", {{"x", x[0]}}); };
  EXPECT_TRUE(AgreesWithDifferences(decayed, {Random({2, 5})}));
  EXPECT_TRUE(AgreesWithDifferences(repeated, {Random({5})}));
}

TEST_F(Plugin, IsListedAndSaved) {
  EXPECT_EQ(DescribeOp("decayed_sum").family, "my_ops");
  EXPECT_THAT(DescribeOp("add_sizes").devices, ElementsAre("cpu", "cuda"));
  EXPECT_THAT(DescribeOp("decayed_sum").devices, ElementsAre("cpu"));
  EXPECT_THAT(OpDefText("twice"), HasSubstr("x + x"));
  GraphBuilder graph;
  const Model model =
      graph.Build({{"y", my_ops::DecayedSum(graph.Input("x", DataType::kFloat32, {-1}))}});
  for (const ModelFormat format : {ModelFormat::kPdmodel, ModelFormat::kJson}) {
    const TempDir folder;
    model.Save(folder.path() / "m", {.format = format});
    EXPECT_TRUE(IsNear(Model::Load(folder.path()).Run({Floats({1, 1})})[0], Floats({1, 1.9})));
  }
}

TEST_F(Plugin, ThatFailsIsNamed) {
  using enum ErrorCode;
  const struct {
    Misdeed how;
    ErrorCode code;
    std::string cause;
  } failures[] = {
      {Misdeed::kInvalid, kInvalidArgument, "x is \\x1B wrong"},
      {Misdeed::kLogic, kInternal, "out of order"},
      {Misdeed::kInteger, kInternal, "other than a std::exception"},
      {Misdeed::kInTask, kInternal, "task 63 failed"},
      {Misdeed::kWrongDtype, kInternal, "another dtype"},
      {Misdeed::kGreedy, kResourceExhausted, "its limit"},
      {Misdeed::kLateShape, kInternal, "cannot set the shape of 'out' here"},
      {Misdeed::kNoShape, kInternal, "gave output 'out' no shape"},
      {Misdeed::kWrongRank, kInternal, "cannot have rank 2"},
      {Misdeed::kNegativeSize, kInvalidArgument, "-3"},
      {Misdeed::kEarlyRead, kInternal, "cannot read these elements here"},
  };
  for (const auto& failure : failures) {
    EXPECT_TRUE(Fails([&] { test_ops::Misbehave(Floats({1}), failure.how); }, failure.code,
                      {"misbehave on float32[1]", "plug-in 'test_ops'", failure.cause}));
  }
  EXPECT_TRUE(IsSame(test_ops::Misbehave(Floats({1}), Misdeed::kNever), Floats({1})));
}

TEST_F(Plugin, LoadsTwiceButNotUnderTakenNames) {
  EXPECT_THAT(LoadOpLibrary(PluginPath("plain_c")), ElementsAre("repeat_rows", "twice"));
  const TempDir folder;
  const auto copy = folder.Write("libcopy.so", ReadAll(PluginPath("my_ops")));
  EXPECT_TRUE(Fails([&] { LoadOpLibrary(copy); }, ErrorCode::kInvalidArgument,
                    {"libcopy.so", "already an op 'decayed_sum', in family 'my_ops'"}));
}

// Windows does not tell such a file from one that is no library.
#if defined(_WIN32)
constexpr ErrorCode kCutLibrary = ErrorCode::kInvalidArgument;
#else
constexpr ErrorCode kCutLibrary = ErrorCode::kDataLoss;
#endif

TEST(FaultyPlugin, AddsNothing) {
  InNewProcess([] {
    using enum ErrorCode;
    const TempDir folder;
    const std::string whole = ReadAll(PluginPath("my_ops"));
    const struct {
      std::filesystem::path path;
      ErrorCode code;
      std::string cause;
    } faults[] = {
        {PluginPath("plain_newer"), kUnimplemented, "version 1000 of the plug-in interface"},
        {PluginPath("plain_no_entry"), kInvalidArgument, "does not export SkiffGetPlugin"},
        {PluginPath("plain_half_taken"), kInvalidArgument,
         "schema 1:1: there is already an op 'relu'"},
        {PluginPath("plain_no_kernel"), kInvalidArgument, "'repeat_rows' has no CPU kernel"},
        {folder.path() / "libabsent.so", kNotFound, kNoSuchFile},
        {folder.Write("libtext.so", "type: 'a'"), kInvalidArgument, "not a shared library"},
        {folder.Write("libcut.so", whole.substr(0, 9000)), kCutLibrary, "cut short"},
    };
    const size_t ops = ListOps().size();
    for (const auto& fault : faults) {
      EXPECT_TRUE(Fails([&] { LoadOpLibrary(fault.path); }, fault.code,
                        {fault.path.filename().string(), fault.cause}));
    }
    EXPECT_EQ(ListOps().size(), ops);
    EXPECT_THAT(LoadOpLibrary(PluginPath("plain_c")), ElementsAre("repeat_rows", "twice"));
  });
}

TEST(PluginConcurrency, ThreadsLoadAndRunAtOnce) {
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([] {
      LoadOpLibrary(PluginPath("my_ops"));
      const Tensor sums = my_ops::DecayedSum(ops::Full({64, 4096}, 1), {.decay = 1});
      EXPECT_EQ(AsDoubles(sums).back(), 4096);
    });
  }
}

}  // namespace
}  // namespace skiff::testing
