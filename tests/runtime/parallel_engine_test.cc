#include <algorithm>
#include <latch>
#include <random>
#include <thread>

#include "absl/strings/str_replace.h"
#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/device/processor.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using Script = std::vector<std::string>;

LoadOptions With(Engine engine, LoadOptions options = {}) {
  options.engine = engine;
  return options;
}

std::string Bits(const auto& outputs) {
  std::string bits;
  for (const Tensor& output : outputs) {
    absl::StrAppend(&bits, ToString(IntList(output.shape())));
    bits.append(reinterpret_cast<const char*>(output.bytes().data()), output.bytes().size());
  }
  return bits;
}

// The results of a run, or its error.
std::string Outcome(const Model& model, const Inputs& inputs) {
  try {
    return Bits(model.Run(inputs));
  } catch (const Error& error) {
    return error.what();
  }
}

// Views, ops that work in place, ops with several results, data-dependent shapes and large loops.
Script RandomScript(std::mt19937& random) {
  const Script steps = {"tanh($0)",
                        "add($0, $1)",
                        "multiply(sigmoid($0), $1)",
                        "matmul($0, w)",
                        "softmax(add(matmul($0, w), $1))",
                        "reshape(flatten($0), shape = shape64($1))",
                        "concat(split_with_num($0, num = 2, axis = 1), axis = 1)",
                        "add($0, sum(masked_select($1, greater_than($0, $1))))",
                        "add($0, uniform(shape = shape64($1), seed = 7))"};
  Script script = {"v0 = assign(x)"};
  for (int i = 1; i < 40; ++i) {
    const auto earlier = [&] { return absl::StrCat("v", i - 1 - random() % std::min(i, 6)); };
    const std::string step =
        absl::StrReplaceAll(steps[random() % steps.size()], {{"$0", earlier()}, {"$1", earlier()}});
    script.push_back(absl::StrCat("v", i, " = ", step));
    if (i == 39 || random() % 6 == 0) script.push_back(absl::StrCat("out", i, " = v", i));
  }
  return script;
}

std::optional<Schedule> ScheduleOf(const Script& script) {
  const Graph graph = ScriptedGraph(script, {{"x", Random({4})}}, {});
  return Schedule::Of(ValueOrThrow(Session::Create(graph, {}))->plan());
}

TEST(Schedule, IsNotMadeForAChainWithShortcuts) {
  EXPECT_FALSE(ScheduleOf({"y = exp(x)", "z = add(tanh(sin(y)), y)", "out = add(cos(z), y)"}));
}

TEST(Schedule, CutsOnlyWhereBranchesPartAndMeet) {
  const std::optional<Schedule> schedule = ScheduleOf(
      {"y = exp(cos(x))", "a = sin(y)", "b = cos(y)", "out = exp(add(tanh(a), tanh(b)))"});
  ASSERT_TRUE(schedule);
  std::vector<std::vector<int>> positions;
  for (const Strand& strand : schedule->strands) positions.push_back(strand.positions);
  EXPECT_THAT(positions, ElementsAre(ElementsAre(0, 1), ElementsAre(2, 4), ElementsAre(3, 5),
                                     ElementsAre(6, 7)));
}

TEST(BlockPool, ReusesBlocksAndChargesOnlyForThoseThatItKeeps) {
  MemoryBudget budget(1000);
  BlockPool pool(budget);
  const void* first = ValueOrThrow(pool.Lend(600)).get();
  EXPECT_EQ(ValueOrThrow(pool.Lend(100)).get(), first);
  const std::shared_ptr<void> larger = ValueOrThrow(pool.Lend(900));
  EXPECT_EQ(pool.Lend(200).status().code(), absl::StatusCode::kResourceExhausted);
}

TEST(TeamConcurrency, IdleMembersHelpWithTheLoopsOfAnyOther) {
  ThreadPool pool(3);
  Team team(pool, 3);
  for (int busy = 0; busy < 3; ++busy) {
    std::atomic<bool> done = false;
    team.Run([&](int member) {
      if (member != busy || done) return team.HelpUntil(member, [&] { return done.load(); });
      // The loop ends only if all three threads are in it at once.
      std::latch all(3);
      pool.Run(3, 3, [&](int64_t, int) { all.arrive_and_wait(); });
      done = true;
      team.Announce();
    });
    EXPECT_TRUE(done);
  }
}

class ParallelEngineConcurrency : public ::testing::Test {
 protected:
  void SetUp() override {
    if (SharedThreadPool().threads() < 2) GTEST_SKIP() << "there is one core";
  }

  Model Scripted(const Script& script, Engine engine, const LoadOptions& options = {}) const {
    return ScriptedModel(script, inputs_, weights_, With(engine, options));
  }

  void ExpectSameResults(const Script& script, const LoadOptions& options = {}) const {
    const Outputs wanted = Scripted(script, Engine::kSequential, options).Run(InputsOf(inputs_));
    const Model model = Scripted(script, Engine::kParallel, options);
    for (int run = 0; run < 3; ++run)
      EXPECT_TRUE(Outcome(model, InputsOf(inputs_)) == Bits(wanted));

    // With four threads, however many cores there are.
    ThreadPool pool(4);
    const auto session =
        ValueOrThrow(Session::Create(ScriptedGraph(script, inputs_, weights_),
                                     With(Engine::kParallel, options), {&pool, 1 << 20}));
    ASSERT_TRUE(Schedule::Of(session->plan()));
    EXPECT_TRUE(Bits(RunSession(*session, {inputs_.at("x")}, {})) == Bits(wanted));
  }

  NamedTensors inputs_ = {{"x", Random({3, 64})}};
  NamedTensors weights_ = {{"w", Random({64, 64})}};
};

TEST_F(ParallelEngineConcurrency, GivesTheSameBitsOnRandomGraphs) {
  std::mt19937 random;
  for (int graph = 0; graph < 40; ++graph) {
    SCOPED_TRACE(graph);
    inputs_ = {{"x", Random({graph % 4 == 0 ? 500 : 3, 64})}};
    ExpectSameResults(RandomScript(random), {.optimize = graph % 3 != 0});
  }
}

TEST_F(ParallelEngineConcurrency, ReturnsInputsConstantsAndViewsAsResults) {
  ExpectSameResults({"y = exp(x)", "out0 = x", "out1 = w", "out2 = y", "out3 = flatten(y)",
                     "out4 = y", "out5 = flatten(x)", "out6 = sin(y)"});
}

TEST_F(ParallelEngineConcurrency, SharesTensorArraysBetweenStrands) {
  ExpectSameResults(
      {"empty = create_array(dtype = 'float32')", "one = array_write(empty, exp(x), i = 0)",
       "left = array_write(one, sin(x), i = 1)", "right = array_write(one, cos(x), i = 1)",
       "out0 = tanh(array_read(left, i = 1))", "out1 = tanh(array_read(right, i = 1))",
       "out2 = array_read(right, i = 0)"});
}

TEST_F(ParallelEngineConcurrency, ServesSimultaneousRuns) {
  std::mt19937 random;
  const Script script = RandomScript(random);
  const std::string wanted = Outcome(Scripted(script, Engine::kSequential), InputsOf(inputs_));
  const Model model = Scripted(script, Engine::kParallel);
  std::vector<std::jthread> callers(3);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int run = 0; run < 20; ++run) EXPECT_TRUE(Outcome(model, InputsOf(inputs_)) == wanted);
    });
  }
}

TEST_F(ParallelEngineConcurrency, CallsModelsOfEitherEngine) {
  std::mt19937 random;
  const Script script = RandomScript(random);
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1, 64});
  const Model parallel = Scripted(script, Engine::kParallel);
  const std::vector<std::pair<std::string, Tensor>> outputs = {
      {"a", parallel.Run({x})[0]},
      {"b", parallel.Run({ops::Sin(x)})[0]},
      {"c", Scripted(script, Engine::kSequential).Run({ops::Cos(x)})[0]}};
  const Inputs inputs = {Random({300, 64})};
  const std::string wanted = Bits(graph.Build(outputs).Run(inputs));
  const Model model = graph.Build(outputs, With(Engine::kParallel));
  for (int run = 0; run < 5; ++run) EXPECT_TRUE(Outcome(model, inputs) == wanted);
}

TEST_F(ParallelEngineConcurrency, ProfilesEachOpOnceStrandByStrand) {
  const Model model =
      Scripted({"a = exp(x)", "b = sin(x)", "out0 = tanh(a)", "out1 = cos(b)"}, Engine::kParallel);
  EXPECT_THAT(OpsRun(model, inputs_), ::testing::AnyOf(ElementsAre("exp", "tanh", "sin", "cos"),
                                                       ElementsAre("sin", "cos", "exp", "tanh")));
}

TEST_F(ParallelEngineConcurrency, ReportsTheErrorThatComesFirstInTheProgram) {
  // The first strand meets the later error.
  const Script script = {"a = exp(x)", "out0 = reshape(softmax(x), shape = [3, 64])",
                         "out1 = reshape(a, shape = [192])"};
  const Model model = Scripted(script, Engine::kParallel);
  const Inputs wrong = {Random({500, 64})};
  const std::string wanted = Outcome(Scripted(script, Engine::kSequential), wrong);
  EXPECT_THAT(wanted, HasSubstr("[3, 64]"));
  for (int run = 0; run < 20; ++run) EXPECT_EQ(Outcome(model, wrong), wanted);
  EXPECT_EQ(model.Run(InputsOf(inputs_)).size(), 2);
}

TEST_F(ParallelEngineConcurrency, ReportsPassingTheMemoryLimitAndStaysUsable) {
  const Script script = {"y = exp(x)", "out = sum(add(sin(y), cos(y)))"};
  const Model model = Scripted(script, Engine::kParallel, {.memory_limit = 600'000});
  // One op at a time, two tensors of this size are held at once. Here `y` outlives both its
  // readers.
  const Inputs large = {Random({256, 256})};
  EXPECT_NO_THROW(Scripted(script, Engine::kSequential, {.memory_limit = 600'000}).Run(large));
  EXPECT_TRUE(Fails([&] { model.Run(large); }, ErrorCode::kResourceExhausted, {"limit is 600000"}));
  EXPECT_EQ(Outcome(model, InputsOf(inputs_)),
            Outcome(Scripted(script, Engine::kSequential), InputsOf(inputs_)));
}

// A reshape to three elements, and after it two loops that run for as long as `go` holds.
class ParallelLoopsConcurrency : public ParallelEngineConcurrency {
 protected:
  static Model Build() {
    const Model loop = PirLoop(R"(
        {"#": "1.sin", "I": [{"%": -1}], "A": [], "O": [{"%": 5, "TT": VECTOR}]},
        {"#": "2.yield", "I": [{"%": 1}, {"%": 5}], "A": [], "O": []})",
                               {});
    GraphBuilder graph;
    const Tensor go = graph.Input("go", DataType::kBool, {});
    const Tensor x = graph.Input("x", DataType::kFloat32, {-1});
    const Tensor y = ops::Exp(x);
    return graph.Build({{"a", ops::Reshape(ops::Cos(x), {3})},
                        {"b", loop.Run({go, y})[0]},
                        {"c", loop.Run({go, x})[0]}},
                       With(Engine::kParallel));
  }

  void Run(bool go, int64_t size, const RunOptions& options = {}) const {
    model_.Run({ops::Full({}, go, {.dtype = DataType::kBool}), Random({size})}, options);
  }

  Model model_ = Build();
};

TEST_F(ParallelEngineConcurrency, ResultsOutliveTheModelThoughALoopPassesThemOn) {
  const Tensor x = Random({100'000});
  const Outputs outputs = [&] {
    Graph graph = ScriptedGraph({"out0 = exp(x)", "out1 = sin(x)"}, {{"x", x}}, {});
    // out0 goes through a loop that never runs.
    const ValueId never = graph.AddConstant(ValueOrThrow(DenseTensor::Zeros(DataType::kBool, {})));
    Graph body;
    body.inputs = {{"x", {}, body.AddValue(DataType::kFloat32, 1)}};
    body.outputs = {{"go", {}, body.AddConstant(*graph.constant(never))}, body.inputs[0]};
    Node& loop = graph.nodes.emplace_back();
    loop.op = &kWhileOp;
    loop.arguments = {ValueList{never}, ValueList{graph.outputs[0].value}, ValueList{}};
    loop.outputs = {{graph.AddValue(DataType::kFloat32, 1)}};
    loop.bodies = {body};
    graph.outputs[0].value = loop.output();
    return ModelAccess::Compile(graph, With(Engine::kParallel)).Run({x});
  }();
  EXPECT_TRUE(IsSame(outputs[0], ops::Exp(x)));
}

TEST_F(ParallelLoopsConcurrency, EndWhenAnotherStrandFails) {
  EXPECT_TRUE(Fails([&] { Run(true, 4); }, ErrorCode::kInvalidArgument, {"reshape"}));
  Run(false, 3);
}

TEST_F(ParallelLoopsConcurrency, EndAtADeadline) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
  EXPECT_TRUE(Fails([&] { Run(true, 3, {.deadline = deadline}); }, ErrorCode::kDeadlineExceeded,
                    {"deadline"}));
  Run(false, 3);
}

TEST_F(ParallelLoopsConcurrency, EndWhenCancelled) {
  std::stop_source stop;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    stop.request_stop();
  });
  EXPECT_TRUE(Fails([&] { Run(true, 3, {.stop_token = stop.get_token()}); }, ErrorCode::kCancelled,
                    {"cancelled"}));
  Run(false, 3);
}

}  // namespace
}  // namespace skiff::testing
