#include "skiff/inspect.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>

#include "core/api/errors.h"
#include "core/api/open_model.h"
#include "core/backends/backends.h"
#include "core/formats/onnx/op_set.h"
#include "core/formats/onnx/types.h"
#include "core/formats/paddle/spelling.h"

namespace skiff {
namespace {

std::vector<TensorInfo> InfosOf(const std::vector<StoredPort>& ports) {
  std::vector<TensorInfo> infos;
  infos.reserve(ports.size());
  for (const StoredPort& port : ports) infos.push_back(port.info);
  return infos;
}

// Those that were read, and those that go with them.
std::vector<std::filesystem::path> PathsOf(const ModelFiles& files) {
  std::set<std::filesystem::path> paths(files.paths.begin(), files.paths.end());
  for (const auto& [name, function] : files.functions) {
    std::ranges::copy(NamesakesOf(function.path), std::inserter(paths, paths.end()));
    for (const std::filesystem::path& prefix : PrefixesOf(function.path)) {
      paths.insert(WithSuffix(prefix, ".pdiparams.info"));
    }
  }
  std::erase_if(paths, std::not_fn(FileExists));
  return {paths.begin(), paths.end()};
}

OpUse UseOf(std::string name, std::string_view schema, int64_t count, const absl::Status& refusal) {
  return {.name = std::move(name),
          .schema = std::string(schema),
          .count = count,
          .devices = schema.empty() ? Strings() : DevicesOf(schema),
          .refusal = std::string(refusal.message())};
}

ModelSummary Summarize(const ModelFiles& files, std::string_view function) {
  Strings names;
  for (const auto& [name, file] : files.functions) names.push_back(name);
  const std::string& chosen = names[ValueOrThrow(FindFunction(
      names, files.left_out, function.empty() ? std::string_view(files.selected) : function))];
  const StoredProgram& program = files.functions.at(chosen).program;
  ModelSummary summary{
      .format = program.format == Format::kPir ? ModelFormat::kJson : ModelFormat::kPdmodel,
      .inputs = InfosOf(program.inputs),
      .outputs = InfosOf(program.outputs),
      .weights = InfosOf(program.weights),
      .ops = {},
      .function = chosen,
      .functions = names,
      .properties = files.properties,
      .files = PathsOf(files)};
  for (const auto& [key, tally] : CountOps(program)) {
    summary.ops.push_back(UseOf(key.first, key.second, tally.count, tally.refusal));
  }
  return summary;
}

// An input or an output that Skiff cannot hold is left out. Loading says why.
ModelSummary Summarize(const onnx::OnnxFile& file, std::string_view function) {
  ModelSummary summary{.format = ModelFormat::kOnnx,
                       .inputs = {},
                       .outputs = {},
                       .weights = file.Weights(),
                       .ops = {},
                       .function = std::string(kForward),
                       .functions = {std::string(kForward)},
                       .properties = file.Metadata(),
                       .files = file.Paths()};
  if (!function.empty()) ThrowIfError(FindFunction(summary.functions, {}, function).status());
  const auto add = [](const onnx::Variable& variable, std::vector<TensorInfo>& infos) {
    if (auto info = InfoOf(variable); info.ok()) infos.push_back(*std::move(info));
  };
  for (const onnx::Variable* input : InputsOf(file.model.graph())) add(*input, summary.inputs);
  for (const onnx::Variable& output : file.model.graph().outputs()) add(output, summary.outputs);
  for (const auto& [key, tally] : ValueOrThrow(CountOps(file.model))) {
    summary.ops.push_back(UseOf(key.first, tally.schema, tally.count, tally.refusal));
    summary.ops.back().opset = key.second;
  }
  return summary;
}

}  // namespace

ModelSummary Inspect(const std::filesystem::path& path, std::string_view function) {
  return Guarded([&] {
    return std::visit([&](const auto& files) { return Summarize(files, function); },
                      ValueOrThrow(OpenAnyModel(path)));
  });
}

}  // namespace skiff
