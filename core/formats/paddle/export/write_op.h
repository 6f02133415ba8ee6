#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITE_OP_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITE_OP_H_

#include "core/formats/paddle/export/draft.h"

namespace skiff {

// Appends `node` to the draft in one spelling, after any ops that its fields need. It may have
// appended some of those when it fails.
absl::StatusOr<Results> WriteOp(Draft& draft, const Node& node, const SpellingSpec& spelling);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITE_OP_H_
