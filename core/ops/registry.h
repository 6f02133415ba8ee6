// The ops of the process: those that are built in, and those that were added. Thread-safe. An op
// never changes or goes, so what these functions return stays valid.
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

// Sorted by name. An added op takes the place of a built-in one of its name.
absl::Span<const OpSpec* const> AllOps();

// Null if there is no such op.
const OpSpec* FindOp(std::string_view name);
const OpSpec* FindBuiltInOp(std::string_view name);
// The op that the schema of `caller` means by that name. A built-in one means only others.
const OpSpec* FindCallee(const OpSpec& caller, std::string_view name);

bool IsBuiltIn(const OpSpec& op);
// For an op that FindOp finds: its schema as protobuf text, without its examples.
std::string_view DefinitionOf(const OpSpec& op);

struct SpelledOp {
  const OpSpec* op;
  const SpellingSpec* spelling;
};

// The ops that `format` may store as `type`. Where there are several, their `when`s choose the
// first that suits. Added ops come before built-in ones.
absl::Span<const SpelledOp> FindSpellings(Format format, std::string_view type);

struct OnnxSpelledOp {
  const OpSpec* op;
  const OnnxSpellingSpec* spelling;
};

// The spellings of an ONNX op. The first that holds in an opset counts.
absl::Span<const OnnxSpelledOp> FindOnnxSpellings(std::string_view type);

// Whether any op may carry this attribute, to no effect.
bool IsBookkeeping(std::string_view attribute);

struct DefinedOp {
  const OpSpec* op;
  std::string_view definition;
};

// Other threads see all of `ops` or none. The caller has checked them against AllOps, lets no other
// thread add any meanwhile, and never frees them.
void AddOps(absl::Span<const DefinedOp> ops);

// While it lives, this thread alone sees `ops` as if they had been added. The caller is as for
// AddOps, and keeps nothing that the registry returns meanwhile.
class TrialOps {
 public:
  explicit TrialOps(absl::Span<const DefinedOp> ops);
  TrialOps(const TrialOps&) = delete;
  TrialOps& operator=(const TrialOps&) = delete;
  ~TrialOps();
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_REGISTRY_H_
