#ifndef SKIFF_TOOLS_OPGEN_SPELLING_BUILDER_H_
#define SKIFF_TOOLS_OPGEN_SPELLING_BUILDER_H_

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"
#include "schema/op_def.pb.h"
#include "tools/opgen/schema_file.h"
#include "tools/opgen/spec_storage.h"

namespace skiff::opgen {

// The spellings of `op`, legacy ones first, with every binding that the schema leaves to
// convention written out.
absl::StatusOr<absl::Span<const SpellingSpec>> BuildSpellings(const schema::OpDef& def,
                                                              const OpSpec& op, const Location& at,
                                                              SpecStorage& storage);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_SPELLING_BUILDER_H_
