// Paddle 2.6 exports a layer's functions in order of their names, and writes `forward` not to
// PREFIX.pdmodel but over the files of the function before it, if there is one.
#ifndef SKIFF_CORE_FORMATS_PADDLE_OVERWRITTEN_FUNCTION_H_
#define SKIFF_CORE_FORMATS_PADDLE_OVERWRITTEN_FUNCTION_H_

#include <filesystem>

#include "core/formats/paddle/model_files.h"

namespace skiff {

// If that has happened to the model at `prefix`, makes those files its "forward", and leaves out
// the function that they are named after.
void RenameOverwrittenFunction(const std::filesystem::path& prefix, ModelFiles& model);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_OVERWRITTEN_FUNCTION_H_
