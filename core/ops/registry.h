#ifndef SKIFF_CORE_OPS_REGISTRY_H_
#define SKIFF_CORE_OPS_REGISTRY_H_

#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "core/ops/op_spec.h"

namespace skiff {

// Defined by generated code. The ops are sorted by name.
absl::Span<const OpSpec* const> BuiltInOps();
// The schema of each of those, as protobuf text, without its examples.
NameList BuiltInOpDefs();
NameList BookkeepingNames();
NameList BookkeepingSuffixes();

// Null if there is no such op.
const OpSpec* FindOp(std::string_view name);

struct SpelledOp {
  const OpSpec* op;
  const SpellingSpec* spelling;
};

// The ops that `format` may store as `type`. Where there are several, their `when`s choose.
absl::Span<const SpelledOp> FindSpellings(Format format, std::string_view type);

// Whether any op may carry this attribute, to no effect.
bool IsBookkeeping(std::string_view attribute);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_REGISTRY_H_
