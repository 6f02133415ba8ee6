// Usage: bench_runner float32|fast MODEL THREADS SAMPLE OUTPUTS
// Skiff's side of the protocol in runner.py.
#include <chrono>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <string>

#include "skiff/skiff.h"

namespace {

skiff::Inputs ReadSample(const std::filesystem::path& folder) {
  skiff::Inputs inputs;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    inputs.Add(file.path().stem(), skiff::Tensor::Load(file.path()));
  }
  return inputs;
}

double Seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 6) return 2;
  const auto precision =
      std::string(argv[1]) == "fast" ? skiff::Precision::kFast : skiff::Precision::kFloat32;
  const skiff::Model model =
      skiff::Model::Load(argv[2], {.threads = std::stoi(argv[3]), .precision = precision});
  std::string current = argv[4];
  skiff::Inputs inputs = ReadSample(current);
  double finished = 0;
  {
    const skiff::Outputs outputs = model.Run(inputs);
    finished = Seconds();
    for (size_t i = 0; i < outputs.size(); ++i) {
      outputs[i].Save(std::filesystem::path(argv[5]) / (std::to_string(i) + ".npy"));
    }
  }
  std::cout << std::setprecision(15) << "{\"finished\": " << finished << "}\n" << std::flush;

  for (std::string sample; std::getline(std::cin, sample); current = sample) {
    if (sample != current) inputs = ReadSample(sample);
    const double start = Seconds();
    model.Run(inputs);
    std::cout << Seconds() - start << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
