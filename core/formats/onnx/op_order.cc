#include "core/formats/onnx/op_order.h"

#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace skiff::onnx {
namespace {

using Ops = google::protobuf::RepeatedPtrField<Op>;
using Names = std::vector<std::string_view>;

Names SortProgram(Program& program);

Names ReadsOf(Op& op) {
  Names reads(op.inputs().begin(), op.inputs().end());
  for (Attribute& attribute : *op.mutable_attributes()) {
    if (!attribute.has_body()) continue;
    const Names captured = SortProgram(*attribute.mutable_body());
    reads.insert(reads.end(), captured.begin(), captured.end());
  }
  std::erase(reads, "");
  return reads;
}

// Returns the names that the ops read.
Names Sort(Ops& ops) {
  std::vector<Names> reads;
  absl::flat_hash_map<std::string_view, int> writers;
  for (Op& op : ops) {
    for (const std::string& name : op.outputs()) writers.emplace(name, std::ssize(reads));
    reads.push_back(ReadsOf(op));
  }
  Names all;
  std::vector<Op*> sorted;
  std::vector<bool> is_seen(reads.size());
  for (int root = 0; root < ops.size(); ++root) {
    if (is_seen[root]) continue;
    is_seen[root] = true;
    for (std::vector<int> path = {root}; !path.empty();) {
      Names& unvisited = reads[path.back()];
      if (unvisited.empty()) {
        sorted.push_back(&ops[path.back()]);
        path.pop_back();
        continue;
      }
      const auto writer = writers.find(all.emplace_back(unvisited.back()));
      unvisited.pop_back();
      if (writer == writers.end() || is_seen[writer->second]) continue;
      is_seen[writer->second] = true;
      path.push_back(writer->second);
    }
  }
  std::ranges::copy(sorted, ops.pointer_begin());
  return all;
}

// Returns the names that the program reads from outside.
Names SortProgram(Program& program) {
  Names reads = Sort(*program.mutable_ops());
  for (const Variable& output : program.outputs()) reads.push_back(output.name());
  absl::flat_hash_set<std::string_view> known;
  for (const Op& op : program.ops()) known.insert(op.outputs().begin(), op.outputs().end());
  for (const Variable& input : program.inputs()) known.insert(input.name());
  for (const Tensor& weight : program.weights()) known.insert(weight.name());
  std::erase_if(reads, [&](std::string_view name) { return !known.insert(name).second; });
  return reads;
}

}  // namespace

void SortOps(Model& model) {
  SortProgram(*model.mutable_graph());
  for (Function& function : *model.mutable_functions()) Sort(*function.mutable_ops());
}

}  // namespace skiff::onnx
