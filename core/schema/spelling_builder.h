#ifndef SKIFF_CORE_SCHEMA_SPELLING_BUILDER_H_
#define SKIFF_CORE_SCHEMA_SPELLING_BUILDER_H_

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"
#include "core/schema/schema_file.h"
#include "core/schema/spec_storage.h"
#include "schema/op_def.pb.h"

namespace skiff {

// The spellings of `op`, legacy ones first, with every binding that the schema leaves to
// convention written out.
absl::StatusOr<absl::Span<const SpellingSpec>> BuildSpellings(const schema::OpDef& def,
                                                              const OpSpec& op, const Location& at,
                                                              SpecStorage& storage);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_SPELLING_BUILDER_H_
