#ifndef SKIFF_CORE_SCHEMA_SPEC_BUILDER_H_
#define SKIFF_CORE_SCHEMA_SPEC_BUILDER_H_

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"
#include "core/schema/catalog.h"
#include "core/schema/schema_file.h"
#include "schema/op_def.pb.h"

namespace skiff {

// Checks all of a schema that can be checked without other ops, and turns it into tables. They
// point into `def`, `enums` and `storage`.
absl::StatusOr<OpSpec> BuildSpec(const schema::OpDef& def, const Location& location,
                                 const Enums& enums, SpecStorage& storage);

// The expression for `literal`, as a list or as a single value.
std::string LiteralText(const schema::Literal& literal, bool is_list);

inline bool IsList(AttrKind kind) { return kind >= AttrKind::kInts; }

// A schema's list of dtypes, where none means all.
DataTypeSet DataTypesOf(absl::Span<const int> listed);

absl::Span<const CheckSpec> BuildChecks(
    const google::protobuf::RepeatedPtrField<schema::Check>& stated, SpecStorage& storage);

}  // namespace skiff

#endif  // SKIFF_CORE_SCHEMA_SPEC_BUILDER_H_
