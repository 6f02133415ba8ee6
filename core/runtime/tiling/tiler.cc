#include "core/runtime/tiling/tiler.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace skiff {
namespace {

// A chain ends at its first small result past the one length, and at the other at the latest.
constexpr int kUsualLinks = 10;
constexpr int kMostLinks = 20;

bool IsImages(const TensorView& tensor) {
  return tensor.rank() == 4 && tensor.dtype() == DataType::kFloat32 && !tensor.empty();
}

}  // namespace

absl::Status Tiler::ComputeArguments(const Node& node, const Step& step) {
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const auto* ids = std::get_if<ValueList>(&node.arguments[i]);
    const Use use = i < node.op->inputs.size() ? node.op->inputs[i].use : Use::kHostValues;
    const bool can_wait =
        use == Use::kValues ? step.action == Step::Action::kRunOrTile : use != Use::kHostValues;
    if (ids == nullptr || can_wait) continue;
    for (const ValueId id : *ids) SKIFF_RETURN_IF_ERROR(Compute(id));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Tiler::TryToPutOff(const Node& node, const Step& step, CallFrame& frame) {
  const TensorView& out = frame.outputs()[0];
  const auto is_put_off = [&](ValueId id) { return put_off_.contains(id); };
  const bool continues_chain = !is_idle() && std::ranges::any_of(node.Uses(), is_put_off);
  RegionResult kernel;
  // A result that could never be held is an error even so: it would take as long to compute.
  if (IsImages(out) && (continues_chain || planner_.IsLarge(out.byte_size())) &&
      values_.resources().host.budget().Allows(out.byte_size())) {
    kernel = step.kernel->Regions(frame.call());
  }
  if (kernel != nullptr && kernel->fixed_bytes <= planner_.MostFixedBytes()) {
    SKIFF_RETURN_IF_ERROR(PutOff(node, out, std::move(kernel)));
    return true;
  }
  if (!continues_chain) return false;
  TensorView* input = frame.inputs().data();
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      SKIFF_RETURN_IF_ERROR(Compute(id));
      *input++ = values_.View(id);
    }
  }
  return false;
}

absl::Status Tiler::PutOff(const Node& node, const TensorView& out, RegionResult kernel) {
  values_[node.output()] = {out};
  Op& op = *(put_off_[node.output()] = std::make_shared<Op>());
  op.id = node.output();
  op.result.view = out;
  op.fixed_bytes = kernel->fixed_bytes;
  if (profiler_.is_on()) op.profile_entry = profiler_.next_entry();
  bool grows = false;
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      if (kernel->access(op.inputs.size()) == RegionKernel::Access::kWhole) {
        SKIFF_RETURN_IF_ERROR(Compute(id));
      }
      const auto found = put_off_.find(id);
      const auto& [slot, source] = op.inputs.emplace_back(
          Operand{values_.Share(id), found != put_off_.end() ? found->second : nullptr});
      if (source == nullptr || source->kernel == nullptr) continue;
      op.length = std::max(op.length, source->length + 1);
      op.fixed_bytes = std::max(op.fixed_bytes, source->fixed_bytes + kernel->fixed_bytes);
      grows |= out.size() >= slot.view.size();
    }
  }
  op.kernel = std::move(kernel);
  op.is_due = values_.lifetimes().escapes[op.id] || !planner_.IsLarge(out.byte_size()) ||
              op.fixed_bytes > planner_.MostFixedBytes() ||
              op.length >= (grows ? kMostLinks : kUsualLinks);
  return absl::OkStatus();
}

absl::Status Tiler::ComputeIfDue(ValueId id) {
  const auto found = put_off_.find(id);
  return found != put_off_.end() && found->second->is_due ? Compute(id) : absl::OkStatus();
}

absl::Status Tiler::Compute(ValueId id) {
  const auto found = put_off_.find(id);
  if (found == put_off_.end()) return absl::OkStatus();
  SKIFF_RETURN_IF_ERROR(Take(found->second, values_[id]));
  put_off_.erase(found);
  return absl::OkStatus();
}

absl::Status Tiler::Take(OpRef& source, Slot& slot) {
  if (source->kernel != nullptr) SKIFF_RETURN_IF_ERROR(RunChainEndingIn(*source));
  slot = values_.Share(source->result);
  Drop(source);
  return absl::OkStatus();
}

void Tiler::Gather(Op& op, std::vector<Op*>& chain) {
  for (const Operand& input : op.inputs) {
    Op* source = input.source.get();
    if (source != nullptr && source->kernel != nullptr && std::ranges::count(chain, source) == 0) {
      Gather(*source, chain);
    }
  }
  chain.push_back(&op);
}

Tiler::Operand* Tiler::FindWantedElsewhere(const std::vector<Op*>& chain) {
  absl::flat_hash_map<const Op*, int> readers;
  for (const Op* op : chain) {
    for (const Operand& input : op->inputs) ++readers[input.source.get()];
  }
  for (Op* op : chain | std::views::reverse) {
    for (Operand& input : op->inputs) {
      if (input.source == nullptr) continue;
      const bool is_computed = input.source->kernel == nullptr;
      if (is_computed || input.source.use_count() > readers[input.source.get()]) return &input;
    }
  }
  return nullptr;
}

absl::Status Tiler::RunChainEndingIn(Op& last) {
  std::vector<Op*> chain;
  for (;; chain.clear()) {
    Gather(last, chain);
    Operand* shared = FindWantedElsewhere(chain);
    if (shared == nullptr) break;
    SKIFF_RETURN_IF_ERROR(Take(shared->source, shared->slot));
  }
  SKIFF_RETURN_IF_ERROR(values_.Allocate(last.id, last.result, {}));

  std::vector<ChainLink> links;
  for (const Op* op : chain) {
    ChainLink& link = links.emplace_back(
        ChainLink{op->kernel.get(), Images::Of(op->result.view, DataFormat::kNhwc)});
    for (const Operand& input : op->inputs) {
      const auto source = std::ranges::find(chain, input.source.get());
      link.inputs.push_back(
          {source != chain.end() ? static_cast<int>(source - chain.begin()) : kAbsent,
           values_.View(input.slot)});
    }
  }
  using Clock = Profiler::Clock;
  const Clock::time_point start = profiler_.is_on() ? Clock::now() : Clock::time_point();
  std::vector<double> shares;
  auto* out = const_cast<float*>(values_.View(last.result).data<float>());
  SKIFF_RETURN_IF_ERROR(
      runner_.Run(links, planner_.Cut(links), out, profiler_.is_on() ? &shares : nullptr));
  if (profiler_.is_on()) {
    const Clock::duration time = Clock::now() - start;
    for (size_t i = 0; i < chain.size(); ++i) {
      profiler_.Credit(chain[i]->profile_entry,
                       std::chrono::duration_cast<Clock::duration>(time * shares[i]));
    }
  }
  last.kernel = nullptr;
  DropInputs(last);
  return absl::OkStatus();
}

void Tiler::Drop(ValueId id) {
  if (auto entry = put_off_.extract(id)) Drop(entry.mapped());
}

void Tiler::DropAll() {
  for (auto& [id, op] : put_off_) Drop(op);
  put_off_.clear();
}

void Tiler::Drop(OpRef& reference) {
  const OpRef op = std::move(reference);
  if (op.use_count() != 1) return;
  DropInputs(*op);
  values_.Release(op->result);
}

void Tiler::DropInputs(Op& op) {
  for (Operand& input : op.inputs) {
    Drop(input.source);
    values_.Release(input.slot);
  }
}

}  // namespace skiff
