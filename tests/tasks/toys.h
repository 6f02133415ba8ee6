// Toy models that know red, green and blue, with their toolkits' settings. The classifier says
// which colour there is most of. The detector gives the box around a rectangle of each. The
// segmenter gives 0 for white, and 1 to 3 for the colours.
#ifndef SKIFF_TESTS_TASKS_TOYS_H_
#define SKIFF_TESTS_TASKS_TOYS_H_

#include <filesystem>

namespace skiff::testing {

// Writes classifier/, detector/ and segmenter/, and a photo.bmp of 192 x 96 with a red box from
// (24, 48) to (96, 72), and a blue one from (144, 24) to (168, 48).
void WriteTaskToys(const std::filesystem::path& folder);

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_TASKS_TOYS_H_
