#ifndef SKIFF_CORE_FORMATS_ONNX_IMPORTER_H_
#define SKIFF_CORE_FORMATS_ONNX_IMPORTER_H_

#include <map>
#include <string>

#include "core/formats/common/constant_folder.h"
#include "core/formats/onnx/tensor_reader.h"

namespace skiff::onnx {

// Turns a model, all of whose ops are known, into a graph of checked nodes. `replacements` take the
// place of the weights of their names.
absl::StatusOr<Graph> ImportModel(const Model& model, TensorReader& reader,
                                  const std::map<std::string, DenseTensor>& replacements,
                                  ConstantFolder fold);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_IMPORTER_H_
