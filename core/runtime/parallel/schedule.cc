#include "core/runtime/parallel/schedule.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace skiff {
namespace {

// A model that is called has arrays of its own.
bool UsesArrays(const Plan& plan, int position) {
  for (const auto& body : plan.steps[position].bodies) {
    for (int inner = 0; inner < std::ssize(body->graph.nodes); ++inner) {
      if (UsesArrays(*body, inner)) return true;
    }
  }
  return plan.graph.nodes[position].op->uses_arrays;
}

// The node that writes each value, or kAbsent.
std::vector<int> Producers(const Graph& graph) {
  std::vector<int> producers(graph.values.size(), kAbsent);
  for (int position = 0; position < std::ssize(graph.nodes); ++position) {
    for (const ValueList& ids : graph.nodes[position].outputs) {
      for (const ValueId id : ids) producers[id] = position;
    }
  }
  return producers;
}

// A node's position on a path, along which each node needs the one before it.
struct Link {
  int path = kAbsent;
  int previous = kAbsent;
  // The nodes of other paths that it needs, and that no earlier node of its own has waited for.
  std::vector<int> awaits;
  bool has_next = false;
  bool is_awaited = false;
  bool uses_arrays = false;
};

// Covers the graph with paths. An edge that skips along one, as a residual does, needs no wait.
std::vector<Link> LinkNodes(const Plan& plan, const std::vector<int>& producers) {
  std::vector<Link> links(plan.graph.nodes.size());
  absl::flat_hash_map<std::pair<int, int>, int> last_awaited;
  int last_with_arrays = kAbsent;
  for (int position = 0; position < std::ssize(links); ++position) {
    Link& link = links[position];
    std::vector<int> needs;
    for (const ValueId id : plan.graph.nodes[position].Uses()) needs.push_back(producers[id]);
    // A run's tensor arrays share their lists.
    link.uses_arrays = UsesArrays(plan, position);
    if (link.uses_arrays) needs.push_back(std::exchange(last_with_arrays, position));
    std::erase(needs, kAbsent);
    std::ranges::sort(needs, std::greater());

    link.path = position;
    const auto open = std::ranges::find_if(needs, [&](int need) { return !links[need].has_next; });
    if (open != needs.end()) {
      link.previous = *open;
      link.path = links[*open].path;
      links[*open].has_next = true;
    }
    for (const int need : needs) {
      if (links[need].path == link.path) continue;
      int& last = last_awaited.try_emplace({link.path, links[need].path}, kAbsent).first->second;
      if (need <= last) continue;
      last = need;
      link.awaits.push_back(need);
      links[need].is_awaited = true;
    }
  }
  return links;
}

// Cuts the paths where they wait or are waited for, and returns the strand of each node. A loop may
// never end, so it does not start ahead of its turn by following an earlier node.
std::vector<int> CutIntoStrands(const Graph& graph, const std::vector<Link>& links,
                                std::vector<Strand>& strands) {
  std::vector<int> strand_of(links.size());
  for (int position = 0; position < std::ssize(links); ++position) {
    const Link& link = links[position];
    if (link.previous != kAbsent && link.awaits.empty() && !links[link.previous].is_awaited &&
        !graph.nodes[position].is_control_flow()) {
      strand_of[position] = strand_of[link.previous];
    } else {
      strand_of[position] = static_cast<int>(strands.size());
      strands.emplace_back();
      const auto follow = [&](int need) {
        strands[strand_of[need]].successors.push_back(strand_of[position]);
        ++strands.back().predecessors;
      };
      if (link.previous != kAbsent) follow(link.previous);
      std::ranges::for_each(link.awaits, follow);
    }
    Strand& strand = strands[strand_of[position]];
    strand.positions.push_back(position);
    strand.uses_arrays |= link.uses_arrays;
  }
  return strand_of;
}

bool FollowOneAnother(const std::vector<Strand>& strands) {
  for (int i = 1; i < std::ssize(strands); ++i) {
    if (std::ranges::count(strands[i - 1].successors, i) == 0) return false;
  }
  return true;
}

}  // namespace

std::optional<Schedule> Schedule::Of(const Plan& plan) {
  const Graph& graph = plan.graph;
  if (graph.HasSideEffects()) return std::nullopt;
  const std::vector<int> producers = Producers(graph);
  std::vector<Strand> strands;
  const std::vector<int> strand_of = CutIntoStrands(graph, LinkNodes(plan, producers), strands);
  if (FollowOneAnother(strands)) return std::nullopt;

  const auto home_of = [&](ValueId id) {
    return producers[id] == kAbsent ? kAbsent : strand_of[producers[id]];
  };
  std::vector<int> readers(graph.values.size());
  for (const Port& output : graph.outputs) readers[output.value] = 1;
  std::vector<int> last_importer(graph.values.size(), kAbsent);
  for (int index = 0; index < std::ssize(strands); ++index) {
    for (const int position : strands[index].positions) {
      for (const ValueId id : graph.nodes[position].Uses()) {
        if (graph.constant(id) != nullptr || home_of(id) == index) continue;
        if (std::exchange(last_importer[id], index) == index) continue;
        strands[index].imports.push_back(id);
        ++readers[id];
      }
    }
  }
  ValueList shared;
  for (ValueId id = 0; id < std::ssize(readers); ++id) {
    if (readers[id] == 0) continue;
    shared.push_back(id);
    if (home_of(id) != kAbsent) strands[home_of(id)].exports.push_back(id);
  }
  return Schedule{std::move(strands), std::move(readers),
                  Lifetimes(graph, /*is_body=*/false, shared)};
}

}  // namespace skiff
