#ifndef SKIFF_TOOLS_CLI_DRAW_H_
#define SKIFF_TOOLS_CLI_DRAW_H_

#include <filesystem>
#include <vector>

#include "skiff/document.h"
#include "skiff/tasks.h"

namespace skiff::cli {

// These draw on an image from ReadImage, and write it as a PNG, through WriteOutput.

// Outlines the lines, with a dot where each begins, and the blocks, with their numbers in order.
void Draw(Tensor image, const DocumentPage& page, const std::filesystem::path& path);
// Outlines the objects, in a colour for each class.
void Draw(Tensor image, const std::vector<Detection>& objects, const std::filesystem::path& path);
// Tints the pixels of every class but the first, in those colours.
void Draw(Tensor image, const Tensor& mask, const std::filesystem::path& path);

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_DRAW_H_
