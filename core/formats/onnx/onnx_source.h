#ifndef SKIFF_CORE_FORMATS_ONNX_ONNX_SOURCE_H_
#define SKIFF_CORE_FORMATS_ONNX_ONNX_SOURCE_H_

#include "core/formats/common/constant_folder.h"
#include "core/formats/common/model_source.h"
#include "core/formats/onnx/onnx_file.h"

namespace skiff::onnx {

// Checks that every op is known, and then reads each weight that an op needs. `file` is left with
// what its reader has opened.
absl::StatusOr<ModelSource::Loaded> Load(OnnxFile& file, bool keep_source, ConstantFolder fold);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_ONNX_SOURCE_H_
