#ifndef SKIFF_CORE_FORMATS_COMMON_MISSING_OPS_H_
#define SKIFF_CORE_FORMATS_COMMON_MISSING_OPS_H_

#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {

// Fails with kUnimplemented if there are any `names` of ops that a model uses and Skiff lacks.
absl::Status CheckNoneIsMissing(const auto& names) {
  if (names.empty()) return absl::OkStatus();
  return Unimplemented("the model uses ", Counted(std::ssize(names), "op"),
                       " that Skiff lacks: ", absl::StrJoin(names, ", "),
                       ". To add an op, register its schema (RegisterOps, --ops) or load its "
                       "plug-in (LoadOpLibrary, --plugin): see docs/adding-an-op.md");
}

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_COMMON_MISSING_OPS_H_
