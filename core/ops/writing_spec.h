// How a spelling is written. schema/op_def.proto explains each field; here the defaults are filled
// in, so these hold all that the stored op has.
#ifndef SKIFF_CORE_OPS_WRITING_SPEC_H_
#define SKIFF_CORE_OPS_WRITING_SPEC_H_

#include <string_view>

#include "core/ops/op_spec.h"

namespace skiff {

// The type of a stored attribute, numbered as in AttrDef.Type and in .pdmodel files.
enum class StoredType {
  kInt,
  kFloat,
  kString,
  kInts,
  kFloats,
  kStrings,
  kBoolean,
  kBooleans,
  kBlock,
  kLong,
  kBlocks,
  kLongs,
  kFloat64s,
  kVar,
  kVars,
  kFloat64,
  kScalar,
  kScalars,
  kDataType = 100,
  kIntArray,
  kPlace,
};

// An input or an attribute of the stored op.
struct FieldSpec {
  std::string_view value;
  std::string_view attr = {};
  StoredType type = StoredType::kInt;
  std::string_view slot = {};
  std::string_view list_slot = {};
  std::string_view dtype = {};
};

struct ResultSpec {
  std::string_view name;
  // The op's output that it is, or kAbsent.
  int output = kAbsent;
  std::string_view dtype = {};
  std::string_view count = {};
  std::string_view is_array = {};
  std::string_view overwrites = {};
};

struct WritingSpec {
  std::string_view when = {};
  // In PIR, those with a slot are in the order of the operands.
  absl::Span<const FieldSpec> fields = {};
  absl::Span<const ResultSpec> results = {};
  NameList lacks = {};
  bool custom = false;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_WRITING_SPEC_H_
