// Loops that only the caller can end. The conformance suite checks what loops compute.
#include <chrono>
#include <stop_token>
#include <thread>

#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// Doubles `x` for as long as `go` holds, and never changes `go`.
Model EndlessLoop() {
  return PirLoop(R"(
      {"#": "1.add", "I": [{"%": -1}, {"%": -1}], "A": [], "O": [{"%": 5, "TT": VECTOR}]},
      {"#": "2.yield", "I": [{"%": 1}, {"%": 5}], "A": [], "O": []})",
                 {});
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
  const Model model = PirLoop(R"(
      {"#": "0.combine", "I": [{"%": -1}, {"%": -1}], "A": [], "O": [{"%": 4}]},
      {"#": "1.concat", "I": [{"%": 4}], "A": [], "O": [{"%": 5, "TT": VECTOR}]},
      {"#": "2.yield", "I": [{"%": 1}, {"%": 5}], "A": [], "O": []})",
                              {.memory_limit = 1 << 20});
  EXPECT_TRUE(Fails([&] { model.Run(Start(true)); }, ErrorCode::kResourceExhausted,
                    {"while", "concat", "limit"}));
  EXPECT_TRUE(IsSame(model.Run(Start(false))[0], ops::Full({3}, 1)));
}

}  // namespace
}  // namespace skiff::testing
