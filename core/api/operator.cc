#include <utility>

#include "absl/strings/str_join.h"
#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/api/footprints.h"
#include "core/api/scope_op.h"
#include "core/base/holding.h"
#include "core/base/text.h"
#include "skiff/operator.h"

namespace skiff {
namespace {

Argument ArgumentOf(const Attribute& attribute) {
  if (const auto* dtype = std::get_if<DataType>(&attribute)) CheckDataType(*dtype);
  return std::visit([](const auto& value) { return Argument(value); }, attribute);
}

StoredOp StoredOpOf(const OpDesc& desc) {
  StoredOp stored;
  stored.type = desc.type;
  for (const auto& [slot, names] : desc.inputs) stored.inputs.push_back({slot, names});
  for (const auto& [slot, names] : desc.outputs) stored.outputs.push_back({slot, names});
  for (const auto& [name, value] : desc.attributes)
    stored.attrs.emplace_back(name, ArgumentOf(value));
  return stored;
}

std::string Describe(const std::optional<Variable>& variable) {
  if (!variable) return "unset";
  if (const auto* vocabulary = std::get_if<Vocabulary>(&*variable)) {
    return "vocabulary of " + Counted(std::ssize(*vocabulary), "token");
  }
  const auto& tensor = std::get<Tensor>(*variable);
  std::string text = TensorAccess::Anywhere(tensor).Describe();
  if (!tensor.lod().empty()) text += " with LoD";
  if (tensor.device() != Place()) text += " on " + tensor.device().ToString();
  return text;
}

// `scope` may be null.
std::string SlotsText(const OpDesc::Slots& slots, const Scope* scope) {
  const auto variable = [&](std::string* text, const std::string& name) {
    *text += Printable(name);
    if (scope != nullptr) absl::StrAppend(text, ": ", Describe(scope->Find(name)));
  };
  return absl::StrJoin(slots, ", ", [&](std::string* text, const auto& slot) {
    const std::string names = absl::StrJoin(slot.second, ", ", variable);
    absl::StrAppend(text, Printable(slot.first), " = ",
                    slot.second.size() == 1 ? names : "[" + names + "]");
  });
}

std::string AttributesText(const OpDesc& desc) {
  return absl::StrJoin(desc.attributes, ", ", [](std::string* text, const auto& attribute) {
    // An attribute can be a whole file.
    constexpr size_t kLongest = 200;
    const std::string value = ToString(ArgumentOf(attribute.second));
    absl::StrAppend(text, Printable(attribute.first), " = ", Printable(value.substr(0, kLongest)),
                    value.size() > kLongest ? "..." : "");
  });
}

std::string TextOf(const OpDesc& desc, const Scope* scope) {
  const bool has_both = !desc.inputs.empty() && !desc.attributes.empty();
  return absl::StrCat(desc.type, "(", SlotsText(desc.inputs, scope), has_both ? "; " : "",
                      AttributesText(desc), ") -> (", SlotsText(desc.outputs, scope), ")");
}

}  // namespace

struct Operator::Impl {
  explicit Impl(OpDesc given)
      : desc(std::move(given)),
        described(ValueOrThrow(DescribedOp::Check(StoredOpOf(desc)))),
        name(described.op().name),
        op(MakeCombineOp(described)) {
    if (op == nullptr) op = MakeCompiledOp(described);
  }

  OpDesc desc;
  DescribedOp described;
  std::string name;
  std::unique_ptr<const ScopeOp> op;
  Holding holding{FootprintOf(desc)};
};

Operator::Operator(OpDesc desc)
    : impl_(Guarded([&] { return std::make_shared<const Impl>(std::move(desc)); })) {}

const OpDesc& Operator::desc() const { return impl_->desc; }
const std::string& Operator::name() const { return impl_->name; }

std::vector<TensorInfo> Operator::InferShapes(const Scope& scope) const {
  return Guarded([&] { return impl_->op->InferShapes(scope); });
}

void Operator::Run(Scope& scope, Place place) const {
  Guarded([&] {
    std::vector<Variable> results = impl_->op->Run(scope, place);
    auto result = results.begin();
    for (const Strings& names : impl_->described.writes()) {
      for (const std::string& name : names) scope.Set(name, std::move(*result++));
    }
  });
}

std::string Operator::DebugString() const { return TextOf(impl_->desc, nullptr); }
std::string Operator::DebugString(const Scope& scope) const { return TextOf(impl_->desc, &scope); }

}  // namespace skiff
