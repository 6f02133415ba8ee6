#ifndef SKIFF_CORE_SCHEMA_WRITING_BUILDER_H_
#define SKIFF_CORE_SCHEMA_WRITING_BUILDER_H_

#include "absl/status/statusor.h"
#include "core/ops/writing_spec.h"
#include "core/schema/schema_file.h"
#include "core/schema/spec_storage.h"
#include "schema/op_def.pb.h"

namespace skiff {

// How `spelling`, which `spec` was built from, is written, with all that the schema leaves to
// convention written out.
absl::StatusOr<const WritingSpec*> BuildWriting(const schema::Spelling& spelling,
                                                const SpellingSpec& spec, const schema::OpDef& def,
                                                const OpSpec& op, const Location& at,
                                                SpecStorage& storage);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_WRITING_BUILDER_H_
