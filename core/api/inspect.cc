#include "skiff/inspect.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>

#include "core/api/errors.h"
#include "core/api/namesakes.h"
#include "core/backends/backends.h"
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

}  // namespace

ModelSummary Inspect(const std::filesystem::path& path, std::string_view function) {
  return Guarded([&] {
    const ModelFiles files = ValueOrThrow(OpenUnambiguousModel(path));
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
      OpUse& use = summary.ops.emplace_back(key.first, std::string(key.second), tally.count);
      use.refusal = tally.refusal.message();
      if (!use.schema.empty()) use.devices = DevicesOf(use.schema);
    }
    return summary;
  });
}

}  // namespace skiff
