// Usage: loading FOLDER
// Writes models there, and measures the memory and the time that loading them takes. Each step has
// a process of its own, so that none finds the heap as another left it.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "skiff/skiff.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

constexpr int kRounds = 7;
constexpr std::pair<const char*, ModelFormat> kFormats[] = {{"pdmodel", ModelFormat::kPdmodel},
                                                            {"json", ModelFormat::kJson}};

struct Cost {
  double processor_ms;
  double peak_mb;
};

Cost InChild(const std::function<void()>& step) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    try {
      step();
      _exit(0);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      _exit(1);
    }
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
    throw std::runtime_error("a step failed");
  }
  const auto ms = [](timeval time) { return 1e3 * time.tv_sec + 1e-3 * time.tv_usec; };
  return {ms(usage.ru_utime) + ms(usage.ru_stime), usage.ru_maxrss * 1024 / 1e6};
}

// Unloading is left out.
Cost Load(const fs::path& prefix) {
  return InChild([&] {
    const Model model = Model::Load(prefix);
    _exit(0);
  });
}

// Saves the model as FOLDER/FORMAT/model, for each format.
void Write(const fs::path& folder, int64_t width,
           const std::function<Tensor(const Tensor&)>& body) {
  InChild([&] {
    GraphBuilder graph;
    const Model model =
        graph.Build({{"out", body(graph.Input("x", DataType::kFloat32, {-1, width}))}});
    for (const auto& [name, format] : kFormats) {
      model.Save(folder / name / "model", {.format = format});
    }
  });
}

// Four ops, and two weights.
Tensor Layer(const Tensor& x, int64_t width) {
  const Tensor product = ops::Matmul(x, ops::Uniform({width, width}));
  return ops::Softmax(ops::Relu(ops::Add(product, ops::Uniform({width}))));
}

Tensor Chain(const Tensor& input, int ops, int64_t width) {
  Tensor x = input;
  for (int i = 0; i < ops / 4; ++i) x = Layer(x, width);
  return x;
}

Tensor Fan(const Tensor& x, int ops, int64_t width) {
  std::vector<Tensor> branches;
  while (std::ssize(branches) < ops / 4) branches.push_back(Layer(x, width));
  return ops::Concat(branches);
}

void MeasureMemory(const fs::path& folder) {
  Write(folder, 1024, [](const Tensor& x) { return Chain(x, 4 * 48, 1024); });
  std::puts("| Format | Files, MB | Peak, MB | Peak / files |\n|---|---:|---:|---:|");
  for (const auto& [name, format] : kFormats) {
    double size = 0;
    for (const auto& file : fs::directory_iterator(folder / name)) size += file.file_size() / 1e6;
    const double peak = Load(folder / name / "model").peak_mb;
    std::printf("| %s | %.0f | %.0f | %.2f |\n", name, size, peak, peak / size);
  }
}

void MeasureTime(const fs::path& folder, const char* shape, decltype(Fan) body, int ops) {
  Write(folder / "small", 4, [&](const Tensor& x) { return body(x, ops / 10, 4); });
  Write(folder / "large", 4, [&](const Tensor& x) { return body(x, ops, 4); });
  for (const auto& [name, format] : kFormats) {
    std::vector<double> small;
    std::vector<double> large;
    for (int round = 0; round < kRounds; ++round) {
      small.push_back(Load(folder / "small" / name / "model").processor_ms);
      large.push_back(Load(folder / "large" / name / "model").processor_ms);
    }
    for (auto* times : {&small, &large}) std::ranges::sort(*times);
    std::printf("| %s | %s | %d | %.1f | %.1f | %.1f |\n", shape, name, ops, small[kRounds / 2],
                large[kRounds / 2], large[kRounds / 2] / small[kRounds / 2]);
  }
}

}  // namespace
}  // namespace skiff

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const std::filesystem::path folder = argv[1];
  skiff::MeasureMemory(folder / "memory");
  std::puts("\n| Graph | Format | Ops | A tenth of them, ms | All, ms | Ratio |");
  std::puts("|---|---|---:|---:|---:|---:|");
  for (const int ops : {1'000, 10'000, 50'000}) {
    skiff::MeasureTime(folder, "Chain", skiff::Chain, ops);
    skiff::MeasureTime(folder, "Wide", skiff::Fan, ops);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
