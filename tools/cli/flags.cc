#include "tools/cli/flags.h"

#include "absl/strings/str_cat.h"
#include "skiff/error.h"

namespace skiff::cli {

LoadOptions LoadOptionsOf(const ModelFlags& flags) {
  try {
    return {.device = Place::Parse(flags.device),
            .threads = flags.threads,
            .optimize = !flags.no_optimize,
            .allow_tf32 = flags.tf32};
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

std::map<std::string, std::string> NamedValues(const std::vector<std::string>& arguments,
                                               std::string_view flag, std::string_view form) {
  std::map<std::string, std::string> values;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw UsageError(absl::StrCat(flag, " takes ", form, ", not '", argument, "'"));
    }
    const std::string name = argument.substr(0, equals);
    if (!values.emplace(name, argument.substr(equals + 1)).second) {
      throw UsageError(absl::StrCat(flag, " names '", name, "' twice"));
    }
  }
  return values;
}

std::map<std::string, Tensor> ReadInputs(const ModelFlags& flags) {
  std::map<std::string, Tensor> tensors;
  for (const auto& [name, file] : NamedValues(flags.inputs, "--input", "NAME=FILE.npy")) {
    tensors[name] = Tensor::Load(file);
  }
  return tensors;
}

}  // namespace skiff::cli
