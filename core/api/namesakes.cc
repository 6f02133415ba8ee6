#include "core/api/namesakes.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "core/base/text.h"
#include "core/compile/compile.h"
#include "core/compile/fold_constants.h"
#include "core/formats/paddle/export/save_model.h"
#include "core/formats/paddle/importer.h"

namespace skiff {
namespace {

// A .pdmodel keeps most reals only as float32.
size_t HashOfAttribute(const Argument& attr) {
  if (const auto* real = std::get_if<double>(&attr)) return absl::HashOf(static_cast<float>(*real));
  const auto* reals = std::get_if<Floats>(&attr);
  return reals != nullptr ? absl::HashOf(std::vector<float>(reals->begin(), reals->end()))
                          : absl::HashOf(ToString(attr));
}

// Depends on how the outputs are computed, and not on inner names or the order of the nodes.
size_t HashOfGraph(const Graph& graph) {
  std::vector<size_t> of_value(graph.values.size());
  for (ValueId id = 0; id < std::ssize(of_value); ++id) {
    const DenseTensor* constant = graph.constant(id);
    if (constant == nullptr) continue;
    of_value[id] = absl::HashOf(constant->Describe(),
                                std::string_view(constant->data<char>(), constant->byte_size()));
  }
  for (size_t position = 0; const Port& input : graph.inputs) {
    of_value[input.value] = absl::HashOf(position++, input.name, graph.values[input.value].dtype);
  }
  std::vector<size_t> results;
  for (const Node& node : graph.nodes) {
    size_t hash = absl::HashOf(node.op->name);
    for (const Argument& argument : node.arguments) {
      const auto* ids = std::get_if<ValueList>(&argument);
      hash = absl::HashOf(hash, ids != nullptr ? ids->size() : HashOfAttribute(argument));
    }
    for (const ValueId id : node.Uses()) hash = absl::HashOf(hash, of_value[id]);
    for (const Graph& body : node.bodies) hash = absl::HashOf(hash, HashOfGraph(body));
    for (const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) of_value[id] = hash = absl::HashOf(hash);
    }
    if (node.has_side_effects) results.push_back(hash);
  }
  for (const Port& output : graph.outputs) results.push_back(of_value[output.value]);
  return absl::HashOf(results);
}

std::optional<size_t> HashOfProgram(const StoredProgram& program) {
  absl::StatusOr<Graph> graph = ImportWithoutWeights(program);
  if (!graph.ok() || !Simplify(*graph).ok()) return std::nullopt;
  return HashOfGraph(*graph);
}

bool HaveTheSameOps(const ModelFiles& one, const ModelFiles& other) {
  return std::ranges::equal(one.functions, other.functions, [](const auto& a, const auto& b) {
    const std::optional<size_t> hash = HashOfProgram(a.second.program);
    return a.first == b.first && hash && hash == HashOfProgram(b.second.program);
  });
}

// A conversion may spell an op as several others. This reads the weights.
bool ConvertsTo(const ModelFiles& original, const ModelFiles& copy) {
  const auto loaded = PaddleSource::Load(original, /*keep_source=*/true);
  if (!loaded.ok()) return false;
  const auto programs =
      ConvertedPrograms(dynamic_cast<const PaddleSource&>(*loaded->source),
                        copy.functions.begin()->second.program.format, FoldConstants);
  return programs.ok() &&
         std::ranges::equal(*programs, copy.functions, [](const auto& a, const auto& b) {
           return a.first == b.first && ChecksumOf(a.second) == b.second.checksum;
         });
}

}  // namespace

absl::StatusOr<ModelFiles> OpenUnambiguousModel(const std::filesystem::path& path) {
  SKIFF_ASSIGN_OR_RETURN(ModelFiles model, OpenModel(path));
  const std::filesystem::path program = model.functions.at(model.selected).path;
  if (program == path) return model;
  for (const std::filesystem::path& namesake : NamesakesOf(program)) {
    absl::StatusOr<ModelFiles> other = OpenModel(namesake);
    if (other.ok() && other->weights.ok() != model.weights.ok()) {
      if (other->weights.ok()) model = *std::move(other);
    } else if (!other.ok() || !(HaveTheSameOps(model, *other) || ConvertsTo(*other, model) ||
                                ConvertsTo(model, *other))) {
      return InvalidArgument(Quoted(path), " is ambiguous: ", Quoted(program), " and ",
                             Quoted(namesake),
                             " are different programs; give the path of one, or remove the other");
    }
  }
  return model;
}

}  // namespace skiff
