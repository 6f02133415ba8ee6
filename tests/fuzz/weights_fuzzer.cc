// A weights file: alone, as tensors or vocabularies, and as that of the demo model.
#include "tests/fuzz/exercise.h"

namespace skiff::fuzz {

void Try(std::string_view input) {
  using enum VariableKind;
  for (const LoadVariablesOptions& options : {LoadVariablesOptions{},
                                              {.fp16 = true},
                                              {.kinds = {kVocabulary}},
                                              {.kinds = {kTensor, kVocabulary}}}) {
    MayFail([&] { SaveVariablesToBytes(LoadVariablesFromBytes(BytesOf(input), options)); });
  }
  static const std::string program = DemoFile("digits.pdmodel");
  MayFail([&] { Run(Model::FromBytes(BytesOf(program), BytesOf(input), kOptions)); });
}

}  // namespace skiff::fuzz
