// The properties beside the demo model.
#include "tests/fuzz/exercise.h"

namespace skiff::fuzz {

void Try(std::string_view input) {
  static const std::filesystem::path program = [] {
    WriteFile("digits.pdiparams", DemoFile("digits.pdiparams"));
    return WriteFile("digits.pdmodel", DemoFile("digits.pdmodel"));
  }();
  WriteFile("digits.meta", input);
  MayFail([&] { Run(Model::Load(program, kOptions)); });
}

}  // namespace skiff::fuzz
