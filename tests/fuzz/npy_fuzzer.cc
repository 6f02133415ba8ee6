// A .npy file, which goes on to be an input.
#include "tests/fuzz/exercise.h"

namespace skiff::fuzz {

void Try(std::string_view input) {
  static const Model model = Model::FromBytes(BytesOf(DemoFile("digits.pdmodel")),
                                              BytesOf(DemoFile("digits.pdiparams")), kOptions);
  MayFail([&] {
    const Tensor tensor = Tensor::Load(WriteFile("input.npy", input));
    Touch(model.Run({ops::Cast(tensor, DataType::kFloat32)})[0]);
  });
}

}  // namespace skiff::fuzz
