#ifndef SKIFF_CORE_API_OPEN_MODEL_H_
#define SKIFF_CORE_API_OPEN_MODEL_H_

#include <filesystem>
#include <variant>

#include "core/formats/onnx/onnx_file.h"
#include "core/formats/paddle/model_files.h"

namespace skiff {

using OpenedModel = std::variant<ModelFiles, onnx::OnnxFile>;

// `path` is as for Model::Load. A folder or a prefix that has a model in both formats means
// Paddle's.
absl::StatusOr<OpenedModel> OpenAnyModel(const std::filesystem::path& path);

// The same for the contents of a model's files.
absl::StatusOr<OpenedModel> OpenAnyModel(const ByteReader& program, ByteReader weights);

}  // namespace skiff

#endif  // SKIFF_CORE_API_OPEN_MODEL_H_
