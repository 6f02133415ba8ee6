#include "core/formats/onnx/scope.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/formats/onnx/types.h"

namespace skiff::onnx {
namespace {

enum AttributeType { kReal = 1, kInteger, kText, kTensor, kBody, kReals, kIntegers, kTexts };

}  // namespace

absl::StatusOr<DenseTensor> Import::Read(const Tensor& stored) {
  if (const auto known = tensors.find(&stored); known != tensors.end()) return known->second;
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, reader.Read(stored));
  folding_budget += FoldingBudgetFor(tensor.byte_size()) - FoldingBudgetFor(0);
  return tensors.emplace(&stored, std::move(tensor)).first->second;
}

absl::Status Scope::AddWeights(const Program& program) {
  if (!program.sparse_weights().empty()) return Unimplemented("sparse weights are not supported");
  for (const Tensor& weight : program.weights()) names_[weight.name()] = {.weight = &weight};
  return absl::OkStatus();
}

void Scope::Write(std::string_view name, ValueId id) {
  if (!name.empty()) names_[name] = {id};
}

absl::StatusOr<ValueId> Scope::Read(std::string_view name, bool widens) {
  if (name.empty()) return kAbsent;
  const auto found = names_.find(name);
  if (found == names_.end()) {
    if (outer_ == nullptr) return DataLoss("nothing gives ", Quoted(name), " before it is read");
    SKIFF_ASSIGN_OR_RETURN(const ValueId id, outer_->Read(name, widens));
    return id == kAbsent || &outer_->maker_ == &maker_ ? id
                                                       : maker_.Capture(outer_->maker_.graph(), id);
  }
  auto& [id, weight] = found->second;
  if (weight == nullptr) return id;
  const std::string context = "weight " + Quoted(name);
  if (!widens) SKIFF_RETURN_IF_ERROR(WithContext(DataTypeOf(weight->dtype()).status(), context));
  if (id != kAbsent) return id;
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, WithContext(import_.Read(*weight), context));
  id = maker_.graph().AddConstant(std::move(tensor));
  // Only the weights of the model's own program are its parameters.
  if (outer_ == nullptr) maker_.graph().values[id].name = name;
  return id;
}

absl::StatusOr<ValueId> Scope::Require(std::string_view name) {
  SKIFF_ASSIGN_OR_RETURN(const ValueId id, Read(name));
  if (id == kAbsent) return DataLoss("a tensor that it needs is left out");
  return id;
}

const Attribute* Scope::AttributeOf(const Op& op, std::string_view name) const {
  const auto own = std::ranges::find(op.attributes(), name, &Attribute::name);
  if (own == op.attributes().end()) return nullptr;
  if (own->reference().empty()) return &*own;
  const auto given = call_.attributes.find(own->reference());
  return given != call_.attributes.end() ? given->second : nullptr;
}

absl::StatusOr<Argument> Scope::ValueOf(const Op& op, std::string_view name) {
  const Attribute* stored = AttributeOf(op, name);
  if (stored == nullptr) return Argument();
  switch (stored->type()) {
    case kReal:
      return double{stored->real()};
    case kInteger:
      return int64_t{stored->integer()};
    case kText:
      return stored->text();
    case kReals:
      return Floats(stored->reals().begin(), stored->reals().end());
    case kIntegers:
      return Ints(stored->integers().begin(), stored->integers().end());
    case kTexts:
      return Strings(stored->texts().begin(), stored->texts().end());
    case kTensor: {
      const std::string context = "attribute " + Quoted(name);
      SKIFF_RETURN_IF_ERROR(WithContext(DataTypeOf(stored->tensor().dtype()).status(), context));
      SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor,
                             WithContext(import_.Read(stored->tensor()), context));
      return ValueList{maker_.graph().AddConstant(std::move(tensor))};
    }
    default:
      return Unimplemented("attribute ", Quoted(name), " is of ONNX's type ", stored->type(),
                           "; only numbers, strings, lists of them and tensors are supported");
  }
}

}  // namespace skiff::onnx
