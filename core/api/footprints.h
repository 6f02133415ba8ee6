// Estimates of what the public classes hold apart from the blocks that Skiff allocates for
// elements.
#ifndef SKIFF_CORE_API_FOOTPRINTS_H_
#define SKIFF_CORE_API_FOOTPRINTS_H_

#include "core/formats/onnx/onnx_file.h"
#include "core/formats/paddle/model_files.h"
#include "skiff/operator.h"
#include "skiff/resources.h"
#include "skiff/variable.h"

namespace skiff {

// An object with no contents, together with the handle by which another language owns it.
inline constexpr int64_t kObjectBytes = 512;

Resources FootprintOf(const Lod& lod);
Resources FootprintOf(const Variable& variable);
Resources FootprintOf(const OpDesc& desc);
// What a model keeps of its files, once it has loaded from them.
Resources FootprintOf(const ModelFiles& files, bool keep_source);
Resources FootprintOf(const onnx::OnnxFile& file, bool keep_source);

}  // namespace skiff

#endif  // SKIFF_CORE_API_FOOTPRINTS_H_
