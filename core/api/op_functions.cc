#include "core/api/op_functions.h"

#include <algorithm>

#include "core/api/errors.h"
#include "core/api/internal_op.h"
#include "core/api/recording.h"
#include "core/base/text.h"
#include "core/graph/make_node.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

absl::Span<const Tensor> TensorsIn(const OpArgument& argument) {
  if (const auto* one = std::get_if<Tensor>(&argument)) return {one, 1};
  if (const auto* many = std::get_if<std::vector<Tensor>>(&argument)) return *many;
  return {};
}

// Compiles and runs a graph of one node, whose tensors are its inputs, on the first GPU among them.
std::vector<std::vector<Tensor>> RunNow(const OpSpec& op, absl::Span<const NamedArgument> named) {
  Graph graph;
  std::vector<Tensor> inputs;
  LoadOptions options{.allow_file_access = true};
  Arguments arguments = ArrangeArguments(op, named, [&](const Tensor& tensor) {
    inputs.push_back(tensor);
    if (options.device == Place()) options.device = tensor.device();
    return graph.inputs.emplace_back("", Ints(), graph.AddValue(tensor.dtype(), tensor.rank()))
        .value;
  });
  const Results results = ValueOrThrow(
      WithContext(AppendNode(graph, op, std::move(arguments), {std::string(op.name)}), op.name));
  for (const ValueList& ids : results) {
    for (const ValueId id : ids) graph.outputs.emplace_back("", Ints(), id);
  }

  const auto session = ValueOrThrow(Session::Create(std::move(graph), options));
  std::vector<Tensor> tensors = RunSession(*session, inputs, {.output_device = options.device});
  std::vector<std::vector<Tensor>> grouped;
  auto tensor = tensors.begin();
  for (const ValueList& ids : results) {
    std::generate_n(std::back_inserter(grouped.emplace_back()), ids.size(),
                    [&] { return std::move(*tensor++); });
  }
  return grouped;
}

}  // namespace

Arguments ArrangeArguments(const OpSpec& op, absl::Span<const NamedArgument> named,
                           absl::FunctionRef<ValueId(const Tensor&)> value_of) {
  Arguments arguments(op.inputs.size() + op.attrs.size());
  for (const auto& [name, value] : named) {
    const int index = ArgumentIndex(op, name);
    if (index == kAbsent)
      Throw(InvalidArgument(op.name, " has no input or attribute ", Quoted(name)));
    const auto convert = [&]<class T>(const T& plain) -> Argument {
      if constexpr (std::is_constructible_v<Argument, T>) return plain;
      ValueList ids;
      for (const Tensor& tensor : TensorsIn(value)) ids.push_back(value_of(tensor));
      return ids;
    };
    arguments[index] = std::visit(convert, value);
    if (index < std::ssize(op.inputs) && HoldsNumbers(arguments[index])) {
      Throw(InvalidArgument(op.name, ": input ", Quoted(name), " takes ",
                            op.inputs[index].list ? "a list of tensors" : "one tensor"));
    }
  }
  return arguments;
}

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

std::vector<std::vector<Tensor>> Invoke(const OpSpec& op,
                                        absl::Span<const NamedArgument> arguments) {
  return Guarded([&] {
    for (const auto& [name, value] : arguments) {
      if (Recording* recording = Recording::Of(TensorsIn(value)))
        return recording->AddOp(op, arguments);
    }
    return RunNow(op, arguments);
  });
}

std::vector<std::vector<Tensor>> Invoke(std::string_view name,
                                        std::initializer_list<NamedArgument> arguments) {
  return Invoke(PublicOp(name), arguments);
}

std::vector<std::vector<Tensor>> CallOpGrouped(std::string_view name,
                                               const OpArguments& arguments) {
  return Invoke(PublicOp(name), std::vector<NamedArgument>(arguments.begin(), arguments.end()));
}

Tensor CallInternalOp(std::string_view name, const OpArguments& arguments) {
  return Invoke(*FindOp(name),
                std::vector<NamedArgument>(arguments.begin(), arguments.end()))[0][0];
}

std::vector<Tensor> CallOp(std::string_view name, const OpArguments& arguments) {
  std::vector<Tensor> all;
  for (const std::vector<Tensor>& output : CallOpGrouped(name, arguments)) {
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
