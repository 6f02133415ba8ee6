#ifndef SKIFF_TOOLS_CLI_DRAW_H_
#define SKIFF_TOOLS_CLI_DRAW_H_

#include <filesystem>
#include <vector>

#include "skiff/ocr.h"

namespace skiff::cli {

// Outlines the lines on an image from ReadImage, with a dot where each begins, and writes it as a
// PNG, through WriteOutput.
void Draw(Tensor image, const std::vector<TextLine>& lines, const std::filesystem::path& path);

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_DRAW_H_
