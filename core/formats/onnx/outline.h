// An outline is an ONNX file without the elements of its large tensors. Those are later read from
// the file straight into place, so no weight is ever held twice.
#ifndef SKIFF_CORE_FORMATS_ONNX_OUTLINE_H_
#define SKIFF_CORE_FORMATS_ONNX_OUTLINE_H_

#include <string>
#include <string_view>

#include "core/formats/common/byte_reader.h"
#include "schema/onnx_model.pb.h"

namespace skiff::onnx {

// Holds the file to the limits, and so bounds the memory that parsing takes.
absl::StatusOr<std::string> OutlineOf(const ByteReader& file);

// Each list of ops in the result has its writers before their readers.
absl::StatusOr<Model> ParseOutline(std::string_view outline);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_OUTLINE_H_
