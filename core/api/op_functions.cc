#include "core/api/op_functions.h"

#include <algorithm>

#include "absl/functional/overload.h"
#include "core/api/access.h"
#include "core/api/errors.h"
#include "core/base/text.h"
#include "core/graph/make_node.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

// A graph of one node, whose tensors are its inputs.
class OneOpGraph {
 public:
  std::vector<std::vector<Tensor>> Run(const OpSpec& op, absl::Span<const NamedArgument> named) {
    const Origin origin{std::string(op.name)};
    Arguments arguments(op.inputs.size() + op.attrs.size());
    for (const auto& [name, value] : named) {
      const int index = ArgumentIndex(op, name);
      if (index == kAbsent)
        Throw(InvalidArgument(op.name, " has no input or attribute ", Quoted(name)));
      arguments[index] = Convert(value);
    }
    const Results results =
        ValueOrThrow(WithContext(AppendNode(graph_, op, std::move(arguments), origin), op.name));
    for (const ValueList& ids : results) {
      for (const ValueId id : ids) graph_.outputs.push_back({.name = {}, .shape = {}, .value = id});
    }

    const auto session = ValueOrThrow(Session::Create(std::move(graph_), {}));
    std::vector<DenseTensor> tensors = ValueOrThrow(session->Run(inputs_, {}));
    std::vector<std::vector<Tensor>> grouped;
    auto tensor = tensors.begin();
    for (const ValueList& ids : results) {
      std::generate_n(std::back_inserter(grouped.emplace_back()), ids.size(),
                      [&] { return TensorAccess::Wrap(std::move(*tensor++)); });
    }
    return grouped;
  }

 private:
  Argument Convert(const OpArgument& argument) {
    return std::visit(
        absl::Overload{
            [&](const Tensor& tensor) -> Argument { return ValueList{AddInput(tensor)}; },
            [&](const std::vector<Tensor>& tensors) -> Argument {
              ValueList ids;
              for (const Tensor& tensor : tensors) ids.push_back(AddInput(tensor));
              return ids;
            },
            [](const auto& plain) -> Argument { return plain; },
        },
        argument);
  }

  ValueId AddInput(const Tensor& tensor) {
    const TensorView& view = inputs_.emplace_back(TensorAccess::Dense(tensor));
    const ValueId id = graph_.AddValue(view.dtype(), view.rank());
    graph_.inputs.push_back({.name = {}, .shape = {}, .value = id});
    return id;
  }

  Graph graph_;
  std::vector<TensorView> inputs_;
};

}  // namespace

const OpSpec& PublicOp(std::string_view name) {
  if (const OpSpec* op = FindOp(name); op != nullptr && !op->internal) return *op;
  Strings meant;
  for (const Format format : {Format::kPdmodel, Format::kPir}) {
    for (const SpelledOp& spelled : FindSpellings(format, name)) {
      const std::string op = Quoted(spelled.op->name);
      if (std::ranges::count(meant, op) == 0) meant.push_back(op);
    }
  }
  Throw(NotFound("there is no op ", Quoted(name),
                 meant.empty() ? "" : "; model files use that name for " + Alternatives(meant)));
}

std::vector<std::vector<Tensor>> CallOpGrouped(const OpSpec& op,
                                               absl::Span<const NamedArgument> arguments) {
  return Guarded([&] { return OneOpGraph().Run(op, arguments); });
}

std::vector<std::vector<Tensor>> CallOpGrouped(std::string_view name,
                                               std::initializer_list<NamedArgument> arguments) {
  return CallOpGrouped(PublicOp(name), arguments);
}

std::vector<Tensor> CallOp(std::string_view name, const OpArguments& arguments) {
  const std::vector<NamedArgument> named(arguments.begin(), arguments.end());
  std::vector<Tensor> all;
  for (const std::vector<Tensor>& output : CallOpGrouped(PublicOp(name), named)) {
    all.insert(all.end(), output.begin(), output.end());
  }
  return all;
}

OpArgument ToOpArgument(Scalar number) {
  return number.is_integer() ? OpArgument(number.integer()) : OpArgument(number.real());
}

OpArgument ToOpArgument(const std::vector<Scalar>& numbers) {
  Ints ints;
  Floats reals;
  for (const Scalar number : numbers) {
    if (number.is_integer()) ints.push_back(number.integer());
    reals.push_back(number.real());
  }
  return ints.size() == reals.size() ? OpArgument(std::move(ints)) : OpArgument(std::move(reals));
}

}  // namespace skiff
