#include "skiff/inspect.h"

#include "core/api/errors.h"
#include "core/formats/model_files.h"
#include "core/formats/spelling.h"
#include "core/kernels/cuda/kernel_registry.h"

namespace skiff {
namespace {

std::vector<TensorInfo> InfosOf(const std::vector<StoredPort>& ports) {
  std::vector<TensorInfo> infos;
  infos.reserve(ports.size());
  for (const StoredPort& port : ports) infos.push_back(port.info);
  return infos;
}

}  // namespace

ModelSummary Inspect(const std::filesystem::path& path, std::string_view function) {
  return Guarded([&] {
    const ModelFiles files = ValueOrThrow(OpenModel(path));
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
        .properties = files.properties};
    for (const auto& [key, count] : CountOps(program)) {
      OpUse& use = summary.ops.emplace_back(key.first, std::string(key.second), count);
      if (!use.schema.empty()) use.devices = DevicesOf(use.schema);
    }
    return summary;
  });
}

}  // namespace skiff
