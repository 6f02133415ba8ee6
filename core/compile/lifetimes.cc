#include "core/compile/lifetimes.h"

#include <algorithm>

namespace skiff {

Lifetimes::Lifetimes(const Graph& graph, bool is_body, const ValueList& kept)
    : at(graph.nodes.size()), escapes(graph.values.size()) {
  std::vector<bool> read_later(graph.values.size());
  for (const Port& output : graph.outputs) read_later[output.value] = true;
  for (const ValueId id : kept) read_later[id] = true;
  if (!is_body) escapes = read_later;

  for (size_t position = at.size(); position-- > 0;) {
    const Node& node = graph.nodes[position];
    const OpSpec& op = *node.op;
    AtNode& here = at[position];
    if (op.view_of != kAbsent && escapes[node.output()]) escapes[node.input(op.view_of)[0]] = true;

    const ValueList uses = node.Uses();
    for (size_t i = 0; i < op.inputs.size(); ++i) {
      for (const ValueId id : node.input(i)) {
        const bool in_place =
            op.body == Body::kElementwise ||
            (static_cast<int>(i) == op.in_place && std::ranges::count(uses, id) == 1);
        if (in_place && !read_later[id]) here.overwritable.push_back(id);
      }
    }

    const auto dies_here = [&](ValueId id) {
      if (!read_later[id] && graph.constant(id) == nullptr) here.dying.push_back(id);
      read_later[id] = true;
    };
    std::ranges::for_each(uses, dies_here);
    for (const ValueList& ids : node.outputs) std::ranges::for_each(ids, dies_here);
  }
}

}  // namespace skiff
