#include "core/api/open_model.h"

#include <utility>

#include "core/api/namesakes.h"
#include "core/formats/common/file_kind.h"

namespace skiff {

absl::StatusOr<OpenedModel> OpenAnyModel(const std::filesystem::path& path) {
  if (onnx::IsOnnxFile(path)) return onnx::OnnxFile::Open(path);
  absl::StatusOr<ModelFiles> paddle = OpenUnambiguousModel(path);
  if (!absl::IsNotFound(paddle.status())) return paddle;
  SKIFF_ASSIGN_OR_RETURN(const auto file, onnx::FindOnnxFile(path));
  if (!file) return paddle.status();
  return onnx::OnnxFile::Open(*file);
}

absl::StatusOr<OpenedModel> OpenAnyModel(const ByteReader& program, ByteReader weights) {
  if (Identify(program) == FileKind::kOnnx)
    return onnx::OnnxFile::Open(program, std::move(weights));
  return OpenModel(program, std::move(weights));
}

}  // namespace skiff
