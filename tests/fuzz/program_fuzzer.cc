// A program in any format, and its weights. The seeds decide which format is explored.
#include "tests/fuzz/exercise.h"

namespace skiff::fuzz {

void Try(std::string_view input) { LoadAndRun(input); }

}  // namespace skiff::fuzz
