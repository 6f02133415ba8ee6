// An image file of any kind.
#include "tests/fuzz/exercise.h"

namespace skiff::fuzz {

void Try(std::string_view input) {
  MayFail([&] { Touch(DecodeImage(BytesOf(input))); });
}

}  // namespace skiff::fuzz
