#include <algorithm>

#include "core/api/errors.h"
#include "core/api/recording.h"
#include "core/base/text.h"
#include "core/graph/backward.h"
#include "core/graph/inline_nodes.h"
#include "core/graph/splice.h"
#include "skiff/graph_builder.h"

namespace skiff {
namespace {

void CheckNewName(std::string_view kind, const std::string& name, const std::vector<Port>& ports) {
  if (name.empty()) Throw(InvalidArgument("an ", kind, " needs a name"));
  if (std::ranges::count(ports, name, &Port::name) > 0) {
    Throw(InvalidArgument("the graph already has an ", kind, " ", Quoted(name)));
  }
}

}  // namespace

Recording* GraphBuilder::Recording::Of(absl::Span<const Tensor> tensors) {
  for (const Tensor& tensor : tensors) {
    if (const auto* symbol = TensorAccess::SymbolOf(tensor)) return symbol->recording.get();
  }
  return nullptr;
}

Tensor GraphBuilder::Recording::AddInput(const std::string& name, DataType dtype,
                                         const std::vector<int64_t>& shape) {
  CheckDataType(dtype);
  Ints sizes = shape;
  std::ranges::replace(sizes, int64_t{-1}, int64_t{1});
  ThrowIfError(WithContext(CheckShape(sizes), "input " + Quoted(name)));
  const std::scoped_lock lock(mutex_);
  CheckNewName("input", name, graph_.inputs);
  graph_.inputs.push_back({name, shape, graph_.AddValue(dtype, static_cast<int>(shape.size()))});
  return SymbolsOf({graph_.inputs.back().value})[0];
}

std::vector<std::vector<Tensor>> GraphBuilder::Recording::AddOp(
    const OpSpec& op, absl::Span<const NamedArgument> arguments) {
  const std::scoped_lock lock(mutex_);
  Arguments arranged =
      ArrangeArguments(op, arguments, [this](const Tensor& tensor) { return ValueOf(tensor); });
  std::vector<std::vector<Tensor>> outputs;
  for (const ValueList& ids : ValueOrThrow(WithContext(
           AppendRankedNode(graph_, op, std::move(arranged), NextOrigin(op.name)), op.name))) {
    outputs.push_back(SymbolsOf(ids));
  }
  return outputs;
}

std::vector<Tensor> GraphBuilder::Recording::AddCall(const CompiledFunction& function,
                                                     absl::Span<const Tensor> inputs) {
  const std::shared_ptr<const Session>& callee = function.session;
  const std::scoped_lock lock(mutex_);
  const ValueList arguments = ArgumentsFor(*callee, inputs);
  source_files_.insert(function.source_files.begin(), function.source_files.end());
  ValueList results;
  for (const Port& output : callee->graph().outputs) {
    const Value& value = callee->graph().values[output.value];
    results.push_back(graph_.AddValue(value.dtype, value.rank));
  }
  graph_.nodes.push_back({&kCallOp, {arguments}, {results}, NextOrigin("model"), callee});
  graph_.nodes.back().has_side_effects = callee->graph().HasSideEffects();
  graph_.nodes.back().callee_source = function.graph_source;
  return SymbolsOf(results);
}

std::vector<Tensor> GraphBuilder::Recording::AddOpsOf(
    const CompiledFunction& function, absl::Span<const Tensor> inputs,
    const std::map<std::string, Tensor>& weights) {
  Graph part = ValueOrThrow(function.graph_source());
  const std::scoped_lock lock(mutex_);
  const ValueList arguments = ArgumentsFor(*function.session, inputs);
  source_files_.insert(function.source_files.begin(), function.source_files.end());
  std::map<std::string, ValueId> replacements;
  for (const Value& weight : part.values) {
    const auto given = weights.find(weight.name);
    if (given == weights.end()) continue;
    const Value& value = graph_.values[replacements[weight.name] = ValueOf(given->second)];
    if (value.dtype != weight.dtype || (value.rank != kUnknownRank && value.rank != weight.rank)) {
      Throw(InvalidArgument("parameter ", Quoted(weight.name), " is ", weight.constant->Describe(),
                            ", but its replacement has another dtype or rank"));
    }
  }
  return SymbolsOf(
      AllOrNothing([&] { return Splice(graph_, std::move(part), arguments, replacements); }));
}

std::map<std::string, Tensor> GraphBuilder::Recording::AddGradients(
    const Tensor& loss, absl::Span<const Tensor> no_grad) {
  if (!loss.is_symbolic()) Throw(InvalidArgument("the loss is not a symbolic tensor"));
  const std::scoped_lock lock(mutex_);
  const ValueId root = ValueOf(loss);
  ValueList stopped;
  for (const Tensor& tensor : no_grad) {
    if (tensor.is_symbolic()) stopped.push_back(ValueOf(tensor));
  }
  Strings names;
  ValueList wanted;
  for (const Port& input : graph_.inputs) {
    if (!IsFloat(graph_.values[input.value].dtype) || std::ranges::count(stopped, input.value) > 0)
      continue;
    names.push_back(input.name);
    wanted.push_back(input.value);
  }
  const std::vector<Tensor> gradients =
      SymbolsOf(AllOrNothing([&] { return AppendGradients(graph_, root, wanted, stopped); }));
  std::map<std::string, Tensor> by_name;
  for (size_t i = 0; i < names.size(); ++i) by_name.emplace(names[i], gradients[i]);
  return by_name;
}

Graph GraphBuilder::Recording::Finish(const std::vector<std::pair<std::string, Tensor>>& outputs) {
  if (outputs.empty()) Throw(InvalidArgument("a model needs an output"));
  const std::scoped_lock lock(mutex_);
  std::vector<Port> ports;
  for (const auto& [name, tensor] : outputs) {
    CheckNewName("output", name, ports);
    const ValueId id = ValueOf(tensor);
    ports.push_back({name, Ints(std::max(graph_.values[id].rank, 0), -1), id});
  }
  Graph graph = graph_;
  graph.outputs = std::move(ports);
  // What the outputs do not need is dropped first, so that a fault in it is not theirs.
  RemoveDeadCode(graph);
  return graph;
}

std::set<os::FileIdentity> GraphBuilder::Recording::source_files() {
  const std::scoped_lock lock(mutex_);
  return source_files_;
}

ValueId GraphBuilder::Recording::ValueOf(const Tensor& tensor) {
  const auto* symbol = TensorAccess::SymbolOf(tensor);
  if (symbol == nullptr)
    return graph_.AddConstant(
        ValueOrThrow(DenseTensor::CopyOf(TensorAccess::Dense(TensorAccess::OnHost(tensor)))));
  if (symbol->recording.get() != this)
    Throw(InvalidArgument("the symbolic tensors are of different graphs"));
  return symbol->id;
}

ValueList GraphBuilder::Recording::ArgumentsFor(const Session& callee,
                                                absl::Span<const Tensor> inputs) {
  ValueList arguments;
  for (const Tensor& input : inputs) {
    const Value& value = graph_.values[arguments.emplace_back(ValueOf(input))];
    ThrowIfError(callee.CheckInput(arguments.size() - 1, value.dtype, value.rank));
  }
  return arguments;
}

ValueList GraphBuilder::Recording::AllOrNothing(
    absl::FunctionRef<absl::StatusOr<ValueList>()> append) {
  const size_t before = graph_.nodes.size();
  absl::StatusOr<ValueList> results = append();
  if (!results.ok()) graph_.nodes.resize(before);
  return ValueOrThrow(std::move(results));
}

std::vector<Tensor> GraphBuilder::Recording::SymbolsOf(const ValueList& ids) {
  holding_.Set(FootprintOf(graph_));  // Whatever adds to the graph ends here.
  std::vector<Tensor> symbols;
  for (const ValueId id : ids) {
    symbols.push_back(
        TensorAccess::Wrap(TensorAccess::Symbol{shared_from_this(), id, graph_.values[id].dtype}));
  }
  return symbols;
}

Origin GraphBuilder::Recording::NextOrigin(std::string_view label) const {
  return {std::string(label), absl::StrCat("op ", graph_.nodes.size())};
}

GraphBuilder::GraphBuilder() : recording_(std::make_shared<Recording>()) {}

Tensor GraphBuilder::Input(const std::string& name, DataType dtype,
                           const std::vector<int64_t>& shape) {
  return recording_->AddInput(name, dtype, shape);
}

std::map<std::string, Tensor> GraphBuilder::Backward(const Tensor& loss,
                                                     const std::vector<Tensor>& no_grad) {
  return Guarded([&] { return recording_->AddGradients(loss, no_grad); });
}

Model GraphBuilder::Build(const std::vector<std::pair<std::string, Tensor>>& outputs,
                          const LoadOptions& options) const {
  return Guarded([&] {
    return ModelAccess::Compile(recording_->Finish(outputs), options, recording_->source_files());
  });
}

}  // namespace skiff
