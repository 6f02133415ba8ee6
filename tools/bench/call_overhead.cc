// What the Java and C# benchmarks of the same name are compared with: a model that does next to
// nothing, on a small input and on a huge one.
#include <vector>

#include "benchmark/benchmark.h"
#include "skiff/skiff.h"

namespace skiff {
namespace {

Model ShapeModel() {
  GraphBuilder graph;
  const Tensor x = graph.Input("x", DataType::kFloat32, {-1});
  return graph.Build({{"shape", ops::Shape(x)}}, {.threads = 1});
}

void Run(benchmark::State& state) {
  const Model model = ShapeModel();
  std::vector<float> memory(state.range(0));
  const Tensor x = Tensor::Wrap(std::span(memory), {state.range(0)});
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(model.Run({x}));
}

void WrapAndRun(benchmark::State& state) {
  const Model model = ShapeModel();
  std::vector<float> memory(state.range(0));
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(model.Run({Tensor::Wrap(std::span(memory), {state.range(0)})}));
  }
}

BENCHMARK(Run)->Arg(1)->Arg(1 << 24);
BENCHMARK(WrapAndRun)->Arg(1)->Arg(1 << 24);

}  // namespace

}  // namespace skiff
