#ifndef SKIFF_TOOLS_OPGEN_WRITING_BUILDER_H_
#define SKIFF_TOOLS_OPGEN_WRITING_BUILDER_H_

#include "absl/status/statusor.h"
#include "core/ops/writing_spec.h"
#include "schema/op_def.pb.h"
#include "tools/opgen/schema_file.h"
#include "tools/opgen/spec_storage.h"

namespace skiff::opgen {

// How `spelling`, which `spec` was built from, is written, with all that the schema leaves to
// convention written out.
absl::StatusOr<const WritingSpec*> BuildWriting(const schema::Spelling& spelling,
                                                const SpellingSpec& spec, const schema::OpDef& def,
                                                const OpSpec& op, const Location& at,
                                                SpecStorage& storage);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_WRITING_BUILDER_H_
