#include "core/formats/onnx/op_set.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/formats/common/limits.h"
#include "core/formats/common/missing_ops.h"
#include "core/graph/graph.h"

namespace skiff::onnx {
namespace {

using Ops = google::protobuf::RepeatedPtrField<Op>;
using StoredNames = google::protobuf::RepeatedPtrField<std::string>;

std::string_view Plain(std::string_view domain) { return domain == "ai.onnx" ? "" : domain; }

ControlFlow ControlFlowOf(std::string_view type, int64_t opset) {
  if (type == "If") return ControlFlow::kIf;
  if (type == "Loop") return ControlFlow::kLoop;
  // In opset 8 it was another op, over batches.
  return type == "Scan" && opset >= 9 ? ControlFlow::kScan : ControlFlow::kNone;
}

absl::Status CheckOperands(const StoredNames& stored, absl::Span<const OnnxOperandSpec> spelled,
                           std::string_view kind) {
  if (!spelled.empty() && spelled.back().list) {
    return CheckLimit(stored.size(), kMaxListLength, absl::StrCat(kind, "s"));
  }
  for (int i = static_cast<int>(spelled.size()); i < stored.size(); ++i) {
    if (!stored[i].empty()) return Unimplemented("unknown ", kind, " ", i);
  }
  return absl::OkStatus();
}

class CensusTaker {
 public:
  explicit CensusTaker(const Model& model) : ops_(model) {}

  // What some ops come to, with their functions inlined.
  struct Extent {
    int64_t ops = 0;
    int64_t depth = 0;
  };

  absl::StatusOr<Extent> Count(const Ops& ops, const Function* within, int64_t depth) {
    // A function that calls itself ends here.
    SKIFF_RETURN_IF_ERROR(CheckDepth(depth));
    Extent total;
    const auto add = [&](const Extent& inner) {
      total = {total.ops + inner.ops, std::max(total.depth, inner.depth + 1)};
    };
    for (const Op& op : ops) {
      total.ops += 1;
      const Meaning meaning = ops_.MeaningOf(op, within);
      if (meaning.function != nullptr) {
        SKIFF_ASSIGN_OR_RETURN(const Extent inner, CountFunction(*meaning.function, depth + 1));
        add(inner);
      } else {
        Tally(op, meaning);
      }
      for (const Attribute& attribute : op.attributes()) {
        if (!attribute.has_body()) continue;
        SKIFF_ASSIGN_OR_RETURN(const Extent inner,
                               Count(attribute.body().ops(), within, depth + 1));
        add(inner);
      }
      SKIFF_RETURN_IF_ERROR(CheckLimit(total.ops, kMaxOps, "ops, with its functions inlined"));
    }
    SKIFF_RETURN_IF_ERROR(CheckDepth(depth + total.depth));
    return total;
  }

  OpCensus& census() { return census_; }

 private:
  static absl::Status CheckDepth(int64_t depth) {
    return CheckLimit(depth, kMaxBlockDepth, "levels of loops, branches and functions");
  }

  absl::StatusOr<Extent> CountFunction(const Function& function, int64_t depth) {
    if (const auto known = extents_.find(&function); known != extents_.end()) return known->second;
    SKIFF_ASSIGN_OR_RETURN(const Extent extent, Count(function.ops(), &function, depth));
    return extents_[&function] = extent;
  }

  void Tally(const Op& op, const Meaning& meaning) {
    OpTally& tally = census_[{meaning.type, meaning.opset}];
    ++tally.count;
    if (meaning.spelled != nullptr) {
      tally.schema = meaning.spelled->op->name;
      tally.refusal.Update(CheckAllIsKnown(op, *meaning.spelled->spelling));
    } else if (meaning.control_flow != ControlFlow::kNone) {
      tally.schema = meaning.control_flow == ControlFlow::kIf ? kIfOp.name : kWhileOp.name;
    }
  }

  OpSet ops_;
  OpCensus census_;
  absl::flat_hash_map<const Function*, Extent> extents_;
};

}  // namespace

OpSet::OpSet(const Model& model) {
  for (const Opset& opset : model.opsets()) {
    versions_[{nullptr, Plain(opset.domain())}] = opset.version();
  }
  for (const Function& function : model.functions()) {
    functions_[{Plain(function.domain()), function.name(), function.overload()}] = &function;
    for (const Opset& opset : function.opsets()) {
      versions_[{&function, Plain(opset.domain())}] = opset.version();
    }
  }
}

Meaning OpSet::MeaningOf(const Op& op, const Function* within) const {
  const std::string_view domain = Plain(op.domain());
  Meaning meaning{.type = domain.empty() ? op.type() : absl::StrCat(domain, ".", op.type()),
                  .opset = VersionOf(domain, within)};
  if (const auto own = functions_.find({domain, op.type(), op.overload()});
      own != functions_.end()) {
    meaning.function = own->second;
    return meaning;
  }
  meaning.control_flow = ControlFlowOf(meaning.type, meaning.opset);
  if (meaning.control_flow != ControlFlow::kNone) return meaning;
  for (const OnnxSpelledOp& spelled : FindOnnxSpellings(meaning.type)) {
    if (!spelled.spelling->HoldsIn(meaning.opset)) continue;
    meaning.spelled = &spelled;
    break;
  }
  return meaning;
}

int64_t OpSet::VersionOf(std::string_view domain, const Function* within) const {
  const auto version = versions_.find({within, domain});
  if (version != versions_.end()) return version->second;
  return within != nullptr ? VersionOf(domain, nullptr) : 1;
}

absl::Status CheckAllIsKnown(const Op& op, const OnnxSpellingSpec& spelling) {
  SKIFF_RETURN_IF_ERROR(CheckOperands(op.inputs(), spelling.inputs, "input"));
  SKIFF_RETURN_IF_ERROR(CheckOperands(op.outputs(), spelling.outputs, "output"));
  for (const Attribute& attribute : op.attributes()) {
    // ONNX leaves names that start so to the notes of tools.
    if (attribute.name().starts_with("__")) continue;
    if (IndexOf(spelling.attrs, attribute.name()) == kAbsent) {
      return Unimplemented("unknown attribute ", Quoted(attribute.name()));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<OpCensus> CountOps(const Model& model) {
  CensusTaker taker(model);
  SKIFF_RETURN_IF_ERROR(taker.Count(model.graph().ops(), nullptr, 0).status());
  return std::move(taker.census());
}

absl::Status CheckOpsAreKnown(const Model& model) {
  if (const int64_t opset = OpSet(model).VersionOf("", nullptr); opset > kNewestOpset) {
    return Unimplemented("the model uses opset ", opset, ", and Skiff knows those up to ",
                         kNewestOpset, "; export it for one of those, or upgrade Skiff");
  }
  SKIFF_ASSIGN_OR_RETURN(const OpCensus census, CountOps(model));
  Strings missing;
  for (const auto& [key, tally] : census) {
    if (!tally.schema.empty()) continue;
    missing.push_back(absl::StrCat(Printable(key.first), " (opset ", key.second, ")"));
  }
  return CheckNoneIsMissing(missing);
}

}  // namespace skiff::onnx
