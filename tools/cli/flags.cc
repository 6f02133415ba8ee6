#include "tools/cli/flags.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace skiff::cli {
namespace {

std::pair<std::string, std::string> NamedValue(const std::string& argument, std::string_view flag,
                                               std::string_view form) {
  const size_t equals = argument.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw UsageError(absl::StrCat(flag, " takes ", form, ", not '", argument, "'"));
  }
  return {argument.substr(0, equals), argument.substr(equals + 1)};
}

std::map<std::string, Lod> ParseLods(const std::vector<std::string>& arguments) {
  std::map<std::string, Lod> lods;
  for (const std::string& argument : arguments) {
    const auto [name, text] = NamedValue(argument, "--lod", "NAME=0,3,5");
    std::vector<int64_t>& level = lods[name].emplace_back();
    for (const std::string_view offset : absl::StrSplit(text, ',')) {
      if (!absl::SimpleAtoi(offset, &level.emplace_back())) {
        throw UsageError(absl::StrCat("--lod takes offsets such as 0,3,5, not '", text, "'"));
      }
    }
  }
  return lods;
}

}  // namespace

Model LoadModel(const ModelFlags& flags) {
  const Model model = Model::Load(flags.path, flags.options);
  return flags.function.empty() ? model : model.Function(flags.function);
}

std::map<std::string, std::string> NamedValues(const std::vector<std::string>& arguments,
                                               std::string_view flag, std::string_view form) {
  std::map<std::string, std::string> values;
  for (const std::string& argument : arguments) {
    const auto [name, value] = NamedValue(argument, flag, form);
    if (!values.emplace(name, value).second) {
      throw UsageError(absl::StrCat(flag, " names '", name, "' twice"));
    }
  }
  return values;
}

std::map<std::string, std::string> InputPaths(const ModelFlags& flags) {
  return NamedValues(flags.inputs, "--input", "NAME=FILE.npy");
}

std::map<std::string, Tensor> ReadInputs(const ModelFlags& flags) {
  std::map<std::string, Tensor> tensors;
  for (const auto& [name, file] : InputPaths(flags)) tensors[name] = Tensor::Load(file);
  for (const auto& [name, lod] : ParseLods(flags.lods)) {
    const auto input = tensors.find(name);
    if (input == tensors.end()) {
      throw UsageError(absl::StrCat("--lod names '", name, "', but no --input does"));
    }
    input->second = input->second.WithLod(lod);
  }
  return tensors;
}

}  // namespace skiff::cli
