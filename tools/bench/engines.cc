// Usage: engines [THREADS]
// Times the parallel engine against the sequential one, on graphs that it builds.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "skiff/skiff.h"

namespace skiff {
namespace {

constexpr int kRounds = 41;

Tensor Weight(const std::vector<int64_t>& shape) {
  return ops::Uniform(shape, {.min = -0.1, .max = 0.1});
}

Tensor Tower(Tensor x, int layers) {
  for (int i = 0; i < layers; ++i) x = ops::Softmax(ops::Matmul(x, Weight({64, 64})));
  return x;
}

Tensor Towers(const Tensor& x, int count, int layers) {
  std::vector<Tensor> towers;
  while (std::ssize(towers) < count) towers.push_back(Tower(x, layers));
  return ops::AddN(towers);
}

Tensor LongBranches(const Tensor& x) { return Towers(x, 8, 16); }

Tensor ShortBranches(const Tensor& input) {
  Tensor x = input;
  for (int block = 0; block < 16; ++block) x = Towers(x, 4, 2);
  return x;
}

Tensor ResidualBlocks(const Tensor& input) {
  const auto convolve = [](const Tensor& x, int64_t side) {
    return ops::Conv2d(x, Weight({64, 64, side, side}), {.paddings = {side / 2, side / 2}});
  };
  Tensor x = input;
  for (int block = 0; block < 4; ++block) {
    const Tensor shortcut = convolve(x, 1);
    x = ops::Relu(ops::Add(convolve(ops::Relu(convolve(x, 3)), 3), ops::Tanh(shortcut)));
  }
  return x;
}

// The mean over a turn, after a run that fills the caches and wakes the threads.
double Microseconds(const Model& model, const Inputs& inputs) {
  using Clock = std::chrono::steady_clock;
  model.Run(inputs);
  const Clock::time_point start = Clock::now();
  int runs = 0;
  for (; Clock::now() - start < std::chrono::milliseconds(20); ++runs) model.Run(inputs);
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / runs;
}

void Race(const char* name, Tensor (*body)(const Tensor&), const std::vector<int64_t>& shape,
          int threads) {
  GraphBuilder graph;
  const Tensor out = body(graph.Input("x", DataType::kFloat32, shape));
  const Model sequential = graph.Build({{"out", out}}, {.threads = threads});
  const Model parallel =
      graph.Build({{"out", out}}, {.threads = threads, .engine = Engine::kParallel});
  const Inputs inputs = {ops::Uniform(shape)};
  const Tensor wanted = sequential.Run(inputs)[0];
  if (const Tensor got = parallel.Run(inputs)[0];
      !std::ranges::equal(got.bytes(), wanted.bytes())) {
    throw Error(ErrorCode::kInternal, std::string(name) + ": the engines disagree");
  }
  std::vector<double> sequential_times;
  std::vector<double> parallel_times;
  std::vector<double> ratios;
  for (int round = 0; round < kRounds; ++round) {
    sequential_times.push_back(Microseconds(sequential, inputs));
    parallel_times.push_back(Microseconds(parallel, inputs));
    ratios.push_back(parallel_times.back() / sequential_times.back());
  }
  for (auto* values : {&sequential_times, &parallel_times, &ratios}) std::ranges::sort(*values);
  std::printf("| %s | %.0f | %.0f | %.2f (%.2f–%.2f) |\n", name, sequential_times[kRounds / 2],
              parallel_times[kRounds / 2], ratios[kRounds / 2], ratios[kRounds / 4],
              ratios[3 * kRounds / 4]);
}

}  // namespace
}  // namespace skiff

int main(int argc, char** argv) try {
  const int threads = argc > 1 ? std::stoi(argv[1]) : 2;
  std::puts("| Graph | Sequential, µs | Parallel, µs | Parallel / sequential |");
  std::puts("|---|---:|---:|---:|");
  skiff::Race("8 branches of 32 small ops", skiff::LongBranches, {8, 64}, threads);
  skiff::Race("16 blocks, each 4 branches of 4 small ops", skiff::ShortBranches, {8, 64}, threads);
  skiff::Race("4 residual blocks of large convolutions", skiff::ResidualBlocks, {1, 64, 56, 56},
              threads);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
