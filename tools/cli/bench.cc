#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "skiff/device_counts.h"
#include "skiff/ops.h"
#include "skiff/version.h"
#include "tools/cli/flags.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;
using Shapes = std::map<std::string, std::vector<int64_t>>;

double MillisecondsSince(Clock::time_point start) {
  return Milliseconds(Clock::now() - start).count();
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Shapes ParseShapes(const std::vector<std::string>& arguments) {
  Shapes shapes;
  for (const auto& [name, text] : NamedValues(arguments, "--shape", "NAME=1,3,640,640")) {
    std::vector<int64_t>& shape = shapes[name];
    for (const std::string_view size :
         absl::StrSplit(text, absl::ByAnyChar(",x"), absl::SkipEmpty())) {
      if (!absl::SimpleAtoi(size, &shape.emplace_back()) || shape.back() < 0) {
        throw UsageError("--shape takes sizes such as 1,3,640,640, not '" + text + "'");
      }
    }
  }
  return shapes;
}

// The declared shape, with a batch of one. No other size can be guessed.
std::vector<int64_t> DefaultShape(const TensorInfo& input) {
  std::vector<int64_t> shape = input.shape;
  if (!shape.empty() && shape[0] < 0) shape[0] = 1;
  if (std::ranges::all_of(shape, [](int64_t size) { return size >= 0; })) return shape;
  throw UsageError("input '" + input.name + "' is " + TypeText(input.dtype, input.shape) +
                   "; give its sizes with --shape " + input.name + "=...");
}

// Floats are uniform in [0, 1). Integers, which may be indices or lengths, are ones.
Tensor MakeInput(DataType dtype, const std::vector<int64_t>& shape) {
  if (dtype < DataType::kFloat16) return ops::Full(shape, 1, {.dtype = dtype});
  Tensor tensor = Tensor::Allocate(DataType::kFloat32, shape);
  std::minstd_rand
      random;  // NOLINT(bugprone-random-generator-seed): every run gets the same input.
  std::uniform_real_distribution<float> uniform;
  std::ranges::generate(tensor.mutable_values<float>(), [&] { return uniform(random); });
  return dtype == DataType::kFloat32 ? tensor : ops::Cast(tensor, dtype);
}

std::map<std::string, Tensor> MakeInputs(const Model& model, const BenchFlags& flags,
                                         const Shapes& shapes) {
  std::map<std::string, Tensor> tensors = ReadInputs(flags.model);
  // The model reports a name that it lacks.
  for (const auto& [name, shape] : shapes) {
    if (std::ranges::count(model.inputs(), name, &TensorInfo::name) == 0)
      model.Run({{name, Tensor()}});
  }
  for (const TensorInfo& input : model.inputs()) {
    if (tensors.contains(input.name)) continue;
    const auto given = shapes.find(input.name);
    tensors[input.name] =
        MakeInput(input.dtype, given != shapes.end() ? given->second : DefaultShape(input));
  }
  return tensors;
}

// Calls `run` as often as the flags ask.
template <class Run>
void Repeat(const BenchFlags& flags, const Run& run) {
  constexpr double kDefaultMilliseconds = 2000;
  const Clock::time_point start = Clock::now();
  const auto wants_more = [&](int done) {
    if (flags.runs > 0) return done < flags.runs;
    return done < 5 || (done < 10'000 && MillisecondsSince(start) < kDefaultMilliseconds);
  };
  for (int done = 0; wants_more(done); ++done) run();
}

// Each op's median time, from runs of their own: profiling costs a little.
Json Profile(const Model& model, const Inputs& inputs, const BenchFlags& flags) {
  std::vector<OpTime> ops;
  std::vector<std::vector<double>> times;
  Repeat(flags, [&] {
    model.Run(inputs, {.profile = &ops});
    times.resize(ops.size());
    for (size_t i = 0; i < ops.size(); ++i) times[i].push_back(Milliseconds(ops[i].time).count());
  });
  Json profile = Json::array();
  for (size_t i = 0; i < ops.size(); ++i) {
    profile.push_back({{"op", ops[i].op},
                       {"origin", ops[i].origin},
                       {"shapes", ops[i].shapes},
                       {"device", ops[i].device.ToString()},
                       {"ms", Median(times[i])}});
  }
  return profile;
}

// What one run asks of its GPU. A profiled run would not show that, since it waits after each op.
Json CountOneRun(const Model& model, const Inputs& inputs, Place device) {
  const DeviceCounts before = DeviceCountsOf(device);
  model.Run(inputs);
  const DeviceCounts after = DeviceCountsOf(device);
  Json counts;
  for (const auto& [name, count] :
       {std::pair("launches", &DeviceCounts::launches),
        std::pair("kernels", &DeviceCounts::kernels), std::pair("waits", &DeviceCounts::waits),
        std::pair("allocations", &DeviceCounts::allocations),
        std::pair("uploaded_bytes", &DeviceCounts::uploaded_bytes),
        std::pair("downloaded_bytes", &DeviceCounts::downloaded_bytes)}) {
    counts[name] = after.*count - before.*count;
  }
  return counts;
}

void PrintCounts(const Json& counts) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, count] : counts.items())
    rows.push_back({absl::StrReplaceAll(name, {{"_", " "}}), count.dump()});
  std::cout << "\nAsked of the GPU in one run:\n";
  PrintTable(rows);
}

void PrintProfile(const Json& profile) {
  std::vector<std::vector<std::string>> rows;
  std::map<std::string, std::pair<double, int>> by_op;
  double total = 0;
  for (const Json& entry : profile) {
    const double time = entry["ms"];
    const std::string op = entry["op"];
    rows.push_back({absl::StrFormat("%8.3f ms", time), entry["device"], op, entry["shapes"]});
    auto& [sum, count] = by_op[op.substr(0, op.find('+'))];
    sum += time;
    ++count;
    total += time;
  }
  std::cout << "\nEach op, in order:\n";
  PrintTable(rows);
  rows.clear();
  for (const auto& [op, use] : by_op) {
    rows.push_back({absl::StrFormat("%8.3f ms", use.first),
                    absl::StrFormat("%5.1f%%", 100 * use.first / total),
                    absl::StrFormat("%4d x", use.second), op});
  }
  std::ranges::sort(rows, std::greater());
  std::cout << "\nBy kind of op:\n";
  PrintTable(rows);
}

void PrintReport(const Json& report) {
  std::cout << absl::StrFormat("%.3f ms, the median of %d runs on %s\n",
                               report["median_ms"].get<double>(), report["runs"].get<int>(),
                               report["device"] == "cpu" ? std::string(CpuInstructionSet())
                                                         : report["device"].get<std::string>());
  const auto row = [&](const char* label, const char* key) {
    return std::vector<std::string>{label, absl::StrFormat("%9.3f ms", report[key].get<double>())};
  };
  PrintTable({row("fastest", "min_ms"), row("slowest", "max_ms"), row("first run", "first_run_ms"),
              row("load", "load_ms")});
  if (report.contains("profile")) PrintProfile(report["profile"]);
  if (report.contains("counts")) PrintCounts(report["counts"]);
}

}  // namespace

void Bench(const BenchFlags& flags) {
  const Shapes shapes = ParseShapes(flags.shapes);
  const Clock::time_point load_start = Clock::now();
  const Model model = LoadModel(flags.model);
  Json report = {{"median_ms", 0}, {"load_ms", MillisecondsSince(load_start)}};

  Inputs inputs;
  for (const auto& [name, tensor] : MakeInputs(model, flags, shapes)) {
    inputs.Add(name, tensor);
    report["shapes"][name] = std::vector(tensor.shape().begin(), tensor.shape().end());
  }
  const auto time_one_run = [&] {
    const Clock::time_point start = Clock::now();
    model.Run(inputs);
    return MillisecondsSince(start);
  };
  report["first_run_ms"] = time_one_run();
  for (int i = 0; i < flags.warmup; ++i) time_one_run();
  std::vector<double> times;
  Repeat(flags, [&] { times.push_back(time_one_run()); });

  report["median_ms"] = Median(times);
  report["min_ms"] = std::ranges::min(times);
  report["max_ms"] = std::ranges::max(times);
  report["runs"] = times.size();
  report["device"] = flags.model.options.device.ToString();
  report["instruction_set"] = CpuInstructionSet();
  if (const Place device = flags.model.options.device; flags.profile && device != Place())
    report["counts"] = CountOneRun(model, inputs, device);
  if (flags.profile) report["profile"] = Profile(model, inputs, flags);
  flags.json ? PrintJson(report) : PrintReport(report);
}

}  // namespace skiff::cli
