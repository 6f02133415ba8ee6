#ifndef SKIFF_CORE_SCHEMA_ONNX_SPELLING_BUILDER_H_
#define SKIFF_CORE_SCHEMA_ONNX_SPELLING_BUILDER_H_

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"
#include "core/schema/schema_file.h"
#include "core/schema/spec_storage.h"
#include "schema/op_def.pb.h"

namespace skiff {

// The ONNX spellings of `op`, with all that the schema leaves to convention written out.
absl::StatusOr<absl::Span<const OnnxSpellingSpec>> BuildOnnxSpellings(const schema::OpDef& def,
                                                                      const OpSpec& op,
                                                                      const Location& at,
                                                                      SpecStorage& storage);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_ONNX_SPELLING_BUILDER_H_
