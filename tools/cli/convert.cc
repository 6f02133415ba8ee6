#include <iostream>

#include "tools/cli/commands.h"

namespace skiff::cli {

void Convert(const ConvertFlags& flags) {
  // The model is never run, so it needs no tuning, and any files that it names stay untouched.
  const Model model = Model::Load(flags.path, {.optimize = false, .allow_file_access = true});
  SaveOptions options = flags.options;
  options.log = [](LogLevel /*level*/, std::string_view message) {
    std::cerr << "skiff: warning: " << message << '\n';
  };
  model.Save(flags.output, options);
}

}  // namespace skiff::cli
