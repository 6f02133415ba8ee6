#ifndef SKIFF_CORE_FORMATS_ONNX_TENSOR_READER_H_
#define SKIFF_CORE_FORMATS_ONNX_TENSOR_READER_H_

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "core/formats/common/byte_reader.h"
#include "core/tensor/dense_tensor.h"
#include "schema/onnx_model.pb.h"

namespace skiff::onnx {

// Reads the tensors of an outline, from the model's file or from those beside it. A copy notices if
// a tensor that the original has read has since been written to.
class TensorReader {
 public:
  // External data is read from the folder of `path`, which is absolute, and from nowhere else.
  TensorReader(ByteReader model, std::filesystem::path path)
      : model_(std::move(model)), path_(std::move(path)) {}
  // For a model in memory. `external` stands for its one file of external data, if it has one.
  TensorReader(ByteReader model, ByteReader external)
      : model_(std::move(model)), given_(std::move(external)) {}

  absl::StatusOr<DenseTensor> Read(const Tensor& stored);
  // A reader of the same files, which has read nothing yet.
  TensorReader Again() const;

  // The file that a tensor's `location` names. Fails if that is outside the model's folder.
  absl::StatusOr<std::filesystem::path> PathOf(const std::string& location) const;

  // The size of all the files that have been read from, and how many of them are held open.
  int64_t file_bytes() const { return file_bytes_; }
  int64_t open_files() const { return given_ ? 0 : 1 + std::ssize(open_); }

 private:
  // For elements that are stored just as they lie in memory.
  absl::StatusOr<DenseTensor> ReadBytes(const Tensor& stored, DataType dtype, IntList shape);
  absl::StatusOr<ByteReader> OpenExternal(const std::string& location);

  ByteReader model_;
  std::filesystem::path path_;
  std::optional<ByteReader> given_;
  // By location.
  std::map<std::string, ByteReader> open_;
  std::set<std::filesystem::path> paths_;
  // By location, which is empty for the model's own file, and by offset and length.
  std::map<std::tuple<std::string, int64_t, int64_t>, size_t> checksums_;
  int64_t file_bytes_ = model_.size();
  int64_t bytes_read_ = 0;
};

// The `location` of an external tensor; empty for any other.
std::string LocationOf(const Tensor& stored);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_TENSOR_READER_H_
