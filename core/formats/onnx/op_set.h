// Says what each op of an ONNX model is.
#ifndef SKIFF_CORE_FORMATS_ONNX_OP_SET_H_
#define SKIFF_CORE_FORMATS_ONNX_OP_SET_H_

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/ops/registry.h"
#include "schema/onnx_model.pb.h"

namespace skiff::onnx {

// The newest version of ONNX's own domain. A later one may change what an op means.
inline constexpr int64_t kNewestOpset = 29;

enum class ControlFlow { kNone, kIf, kLoop, kScan };

// At most one of the last three is set, and none if Skiff lacks the op.
struct Meaning {
  // As the schemas write it.
  std::string type;
  int64_t opset = 1;
  const Function* function = nullptr;
  ControlFlow control_flow = ControlFlow::kNone;
  const OnnxSpelledOp* spelled = nullptr;
};

// The ops that one model can use: its own functions, and the spellings in the opsets that it
// imports.
class OpSet {
 public:
  explicit OpSet(const Model& model);

  // `within` is the function that the op stands in, if any.
  Meaning MeaningOf(const Op& op, const Function* within) const;
  // The version of a domain, which is empty for ONNX's own.
  int64_t VersionOf(std::string_view domain, const Function* within) const;

 private:
  using FunctionKey = std::tuple<std::string_view, std::string_view, std::string_view>;

  absl::flat_hash_map<FunctionKey, const Function*> functions_;
  absl::flat_hash_map<std::pair<const Function*, std::string_view>, int64_t> versions_;
};

// Fails on an operand or an attribute that the spelling does not account for.
absl::Status CheckAllIsKnown(const Op& op, const OnnxSpellingSpec& spelling);

struct OpTally {
  int64_t count = 0;
  // The name of the op of Skiff's that it loads as; empty if there is none.
  std::string_view schema;
  // The first failure of CheckAllIsKnown.
  absl::Status refusal;
};

// By type and opset. The ops of a function count once, however often it is called.
using OpCensus = std::map<std::pair<std::string, int64_t>, OpTally>;

// Fails if the model would pass a limit once its functions are inlined.
absl::StatusOr<OpCensus> CountOps(const Model& model);

// Fails with kUnimplemented, listing every op of the model that Skiff lacks.
absl::Status CheckOpsAreKnown(const Model& model);

}  // namespace skiff::onnx

#endif  // SKIFF_CORE_FORMATS_ONNX_OP_SET_H_
