// Loops that only the caller can end. The conformance suite checks what loops compute.
#include <chrono>
#include <stop_token>
#include <thread>

#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// Doubles `x` for as long as `go` holds, and never changes `go`.
Model EndlessLoop(const LoadOptions& options = {}, std::string_view step = "1.add") {
  std::string program = R"({"base_code": {"version": 1}, "program": {"regions": [{"blocks": [{
    "args": [], "ops": [
      {"#": "1.data", "I": [], "A": [{"N": "name", "AT": {"#": "0.a_str", "D": "go"}}],
       "O": [{"%": 1, "TT": {"#": "0.t_dtensor", "D": [{"#": "0.t_bool"}, []]}}]},
      {"#": "1.data", "I": [], "A": [{"N": "name", "AT": {"#": "0.a_str", "D": "x"}}],
       "O": [{"%": 2, "TT": VECTOR}]},
      {"#": "1.while", "I": [{"%": 1}, {"%": 2}], "A": [], "O": [{"%": 3, "TT": VECTOR}],
       "regions": [{"blocks": [{"args": [{"#": -1, "TT": VECTOR}], "ops": [
         {"#": "0.combine", "I": [{"%": -1}, {"%": -1}], "A": [], "O": [{"%": 4}]},
         {"#": "STEP", "I": OPERANDS, "A": [], "O": [{"%": 5, "TT": VECTOR}]},
         {"#": "2.yield", "I": [{"%": 1}, {"%": 5}], "A": [], "O": []}]}]}]},
      {"#": "1.fetch", "I": [{"%": 3}], "A": [{"N": "name", "AT": {"#": "0.a_str", "D": "out"}}],
       "O": [{"%": 6, "TT": VECTOR}]}]}]}]}})";
  program = Replaced(program, "STEP", step);
  program = Replaced(program, "OPERANDS",
                     step == "1.add" ? R"([{"%": -1}, {"%": -1}])" : R"([{"%": 4}])");
  while (program.find("VECTOR") != std::string::npos) {
    program = Replaced(program, "VECTOR", R"({"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, [-1]]})");
  }
  return Model::FromBytes(BytesOf(program), {}, options);
}

Inputs Start(bool go) { return {ops::Full({}, go, {.dtype = DataType::kBool}), ops::Full({3}, 1)}; }

TEST(LoopConcurrency, AnotherThreadCancelsIt) {
  const Model model = EndlessLoop();
  std::stop_source stop;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    stop.request_stop();
  });
  EXPECT_TRUE(Fails([&] { model.Run(Start(true), {.stop_token = stop.get_token()}); },
                    ErrorCode::kCancelled, {"cancelled"}));
  EXPECT_TRUE(IsSame(model.Run(Start(false))[0], ops::Full({3}, 1)));
}

TEST(Loop, StopsAtADeadline) {
  const Model model = EndlessLoop();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
  EXPECT_TRUE(Fails([&] { model.Run(Start(true), {.deadline = deadline}); },
                    ErrorCode::kDeadlineExceeded, {"deadline"}));
}

TEST(Loop, StopsAtTheMemoryLimit) {
  const Model model = EndlessLoop({.memory_limit = 1 << 20}, "1.concat");
  EXPECT_TRUE(Fails([&] { model.Run(Start(true)); }, ErrorCode::kResourceExhausted,
                    {"while", "concat", "limit"}));
  EXPECT_TRUE(IsSame(model.Run(Start(false))[0], ops::Full({3}, 1)));
}

}  // namespace
}  // namespace skiff::testing
