// Finds, opens and describes an ONNX model.
#ifndef SKIFF_CORE_FORMATS_ONNX_ONNX_FILE_H_
#define SKIFF_CORE_FORMATS_ONNX_ONNX_FILE_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/formats/common/model_source.h"
#include "core/formats/onnx/tensor_reader.h"

namespace skiff::onnx {

// A model that is parsed, and whose weights are not read.
struct OnnxFile {
  // `path` is a file for which IsOnnxFile holds. Errors name it.
  static absl::StatusOr<OnnxFile> Open(const std::filesystem::path& path);
  // `external` is the contents of the model's file of external data, or empty.
  static absl::StatusOr<OnnxFile> Open(const ByteReader& bytes, ByteReader external);

  // Those of the model's own program that Skiff can hold, sorted by name.
  std::vector<TensorInfo> Weights() const;
  Properties Metadata() const;
  // The model's own file, and those of its external data that are there.
  std::vector<std::filesystem::path> Paths() const;

  // Empty for bytes in memory.
  std::filesystem::path path;
  std::string outline;
  Model model;
  TensorReader reader;
};

// Whether the file starts as an ONNX model does, or is named as one and is no Paddle program.
bool IsOnnxFile(const std::filesystem::path& path);

// The one .onnx file in the folder `path`, or the one with that prefix. Nothing if there is none.
absl::StatusOr<std::optional<std::filesystem::path>> FindOnnxFile(
    const std::filesystem::path& path);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_ONNX_FILE_H_
