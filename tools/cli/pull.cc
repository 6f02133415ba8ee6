#include <iostream>

#include "tools/cli/commands.h"

namespace skiff::cli {

void PullModels(const PullFlags& flags) {
  std::vector<std::string> names = {flags.request.name};
  if (names[0] == "ocr") {
    names = {DefaultModels::Detector(), flags.defaults.Recognizer(), flags.defaults.Draft()};
    std::erase(names, "");
  } else if (!flags.defaults.language.empty()) {
    throw UsageError("--lang is only for `skiff pull ocr`");
  }
  for (const std::string& name : names)
    std::cout << PullModel({name, flags.request.files, flags.request.revision}).string() << '\n'
              << std::flush;
}

}  // namespace skiff::cli
