#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <numeric>

#include "absl/strings/str_format.h"
#include "skiff/ops.h"
#include "tools/cli/flags.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

std::string Statistics(const Tensor& tensor) {
  if (tensor.size() == 0) return "empty";
  const Tensor doubles = ops::Cast(tensor, DataType::kFloat64);
  const std::span<const double> values = doubles.values<double>();
  if (const auto count = std::ranges::count_if(values, [](double v) { return std::isnan(v); })) {
    return absl::StrFormat("%d of %d are NaN", count, values.size());
  }
  const auto [least, most] = std::ranges::minmax(values);
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  return absl::StrFormat("min %.6g  mean %.6g  max %.6g", least, mean, most);
}

std::filesystem::path OutputFile(const RunFlags& flags, size_t position) {
  return std::filesystem::path(flags.output_dir) / (std::to_string(position) + ".npy");
}

void CheckMayWriteOutputs(const RunFlags& flags, size_t count, InputFiles& input_files) {
  input_files.AddModel(flags.model.path);
  for (const auto& [name, file] : InputPaths(flags.model)) input_files.Add(file);
  for (size_t i = 0; i < count; ++i)
    input_files.CheckMayWrite("--output-dir", OutputFile(flags, i));
}

}  // namespace

void Run(const RunFlags& flags, InputFiles input_files) {
  Inputs inputs;
  for (const auto& [name, tensor] : ReadInputs(flags.model)) inputs.Add(name, tensor);
  const Model model = LoadModel(flags.model);
  const std::filesystem::path folder = flags.output_dir;
  if (!folder.empty()) CheckMayWriteOutputs(flags, model.outputs().size(), input_files);

  const auto start = std::chrono::steady_clock::now();
  const Outputs outputs = model.Run(inputs);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  if (!folder.empty()) CreateFolder(folder);
  std::vector<std::vector<std::string>> rows;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Tensor& output = outputs[i];
    if (!folder.empty()) output.Save(OutputFile(flags, i));
    rows.push_back({std::to_string(i), outputs.name(i), TypeText(output.dtype(), output.shape()),
                    Statistics(output)});
  }
  std::cout << absl::StrFormat("Ran in %.2f ms. Outputs%s:\n", time.count(),
                               folder.empty() ? "" : ", written to " + folder.string());
  PrintTable(rows);
}

}  // namespace skiff::cli
