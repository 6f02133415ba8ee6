// An op's schema, as the library holds it. schema/op_def.proto explains each field.
#ifndef SKIFF_CORE_OPS_OP_SPEC_H_
#define SKIFF_CORE_OPS_OP_SPEC_H_

#include <limits>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/ops/argument.h"
#include "core/tensor/data_type.h"
#include "core/tensor/shape.h"

namespace skiff {

class ForeignKernels;
struct OpCall;
struct WritingSpec;

using NameList = absl::Span<const std::string_view>;

inline constexpr int kUnknownRank = -1;
// An index that refers to nothing.
inline constexpr int kAbsent = -1;

enum class Use { kValues, kHostValues, kShape, kRank };

struct OperandSpec {
  std::string_view name;
  std::string_view doc = {};
  DataTypeSet dtypes = {};
  // Operands with the same type variable have the same dtype.
  int type_var = kAbsent;
  bool list = false;
  int rank = kUnknownRank;

  bool optional = false;
  Use use = Use::kValues;
  bool packed = false;

  std::string_view shape = {};
  std::string_view rank_rule = {};
  std::string_view dtype_rule = {};
  std::string_view count = {};
  std::string_view length_rule = {};
};

enum class AttrKind {
  kBool,
  kInt,
  kFloat,
  kScalar,
  kString,
  kEnum,
  kDataType,
  kInts,
  kFloats,
  kScalars,
  kStrings,
};

template <class Enum>
constexpr Enumerator Allow(Enum value) {
  return {static_cast<int>(value), NameOf(value)};
}

enum class AttrRole { kPlain, kAxis, kLayout, kPermutation };

struct AttrSpec {
  std::string_view name;
  std::string_view doc = {};
  AttrKind kind = AttrKind::kInt;
  // An expression; empty if the attribute must be given.
  std::string_view default_value = {};
  std::string_view enum_name = {};
  absl::Span<const Enumerator> allowed = {};
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  IntList lengths = {};
  bool tensor = false;
  AttrRole role = AttrRole::kPlain;

  bool required() const { return default_value.empty(); }
  bool nullable() const { return default_value == "none"; }
};

enum class Format { kPdmodel, kPir };

struct BindingSpec {
  NameList from = {};
  std::string_view value = {};
  std::string_view default_value = {};
};

// A stored attribute that is not the op's own.
struct ForeignAttrSpec {
  std::string_view name;
  std::string_view default_value = {};
  std::string_view only = {};
};

struct SpellingSpec {
  Format format;
  std::string_view type;
  // One for each input, then each attribute, then each output.
  absl::Span<const BindingSpec> bindings = {};
  absl::Span<const ForeignAttrSpec> foreign_attrs = {};
  NameList operands = {};
  NameList results = {};
  // The stored inputs and attributes that the spelling accounts for.
  NameList known_names = {};
  std::string_view when = {};
  bool declares_scalar_rank = false;
  bool declares_array = false;
  std::string_view lod = {};
  // Null if the spelling is only read.
  const WritingSpec* writing = nullptr;
};

struct CheckSpec {
  std::string_view that;
  std::string_view message;
  bool unimplemented = false;
};

// An input or an output of an op in an ONNX file.
struct OnnxOperandSpec {
  std::string_view name;
  bool optional = false;
  // It stands for all the rest.
  bool list = false;
  bool widens = false;
};

struct OnnxSpellingSpec {
  std::string_view type;
  int since = 1;
  // kAbsent if the spelling holds in the newest opset.
  int until = kAbsent;
  absl::Span<const OnnxOperandSpec> inputs = {};
  absl::Span<const OnnxOperandSpec> outputs = {};
  absl::Span<const ForeignAttrSpec> attrs = {};
  absl::Span<const CheckSpec> checks = {};
  NameList nodes = {};

  bool HoldsIn(int64_t opset) const {
    return opset >= since && (until == kAbsent || opset <= until);
  }
};

enum class RewriteStage { kRecognise, kOptimise, kLowered };

struct RewriteSpec {
  std::string_view name;
  RewriteStage stage = RewriteStage::kRecognise;
  NameList match = {};
  std::string_view when = {};
  std::string_view replace = {};
  bool despite_readers = false;
};

enum class Body { kElementwise, kComposite, kKernel };

struct OpSpec {
  std::string_view name;
  std::string_view family;
  std::string_view summary;
  std::string_view description = {};
  absl::Span<const OperandSpec> inputs = {};
  absl::Span<const AttrSpec> attrs = {};
  absl::Span<const OperandSpec> outputs = {};
  absl::Span<const CheckSpec> checks = {};
  absl::Span<const SpellingSpec> spellings = {};
  absl::Span<const OnnxSpellingSpec> onnx = {};

  Body body = Body::kKernel;
  std::string_view formula = {};
  // Those of a composite. An op with a kernel body may have them too.
  NameList nodes = {};
  NameList stand_in = {};
  NameList gradient = {};
  absl::Span<const RewriteSpec> rewrites = {};

  // Indices of inputs.
  int divisor = kAbsent;
  int view_of = kAbsent;
  int in_place = kAbsent;
  int class_scores = kAbsent;

  bool data_dependent_shape = false;
  bool random = false;
  bool side_effects = false;
  bool uses_arrays = false;
  bool internal = false;
  std::string_view epilogue_channels = {};
  std::string_view shape_only = {};
  std::string_view level_step = {};

  // For a kernel body: checks the inputs' shapes and sets the outputs'.
  absl::Status (*infer_shapes)(const OpCall& call) = nullptr;
  // In the place of that, and of the generated kernels, if the op was not built in.
  const ForeignKernels* foreign = nullptr;
};

// The position of the operand or attribute called `name`, or kAbsent.
template <class Spec>
int IndexOf(absl::Span<const Spec> specs, std::string_view name) {
  for (size_t i = 0; i < specs.size(); ++i) {
    if (specs[i].name == name) return static_cast<int>(i);
  }
  return kAbsent;
}

// What an operand or an attribute takes, in words: "list of 2 or 4 ints, at least 0".
std::string TypeText(const OperandSpec& operand);
std::string TypeText(const AttrSpec& attr);

// The types under which `format` stores the op, without repeats.
std::vector<std::string> SpellingNames(const OpSpec& op, Format format);

// The same for ONNX, each with its opsets: "Relu (6+)", "Upsample (7-9)".
std::vector<std::string> OnnxNames(const OpSpec& op);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_OP_SPEC_H_
