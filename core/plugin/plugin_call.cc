#include "core/plugin/plugin_call.h"

#include <algorithm>
#include <exception>
#include <new>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/device/cpu_context.h"

namespace skiff {
namespace {

SkiffTensor TensorOf(const TensorView& view, bool shows_elements) {
  return {.struct_size = sizeof(SkiffTensor),
          .dtype = static_cast<int32_t>(view.dtype()),
          .rank = view.rank(),
          .shape = view.shape().data(),
          .size = view.size(),
          .data = shows_elements ? const_cast<std::byte*>(view.bytes()) : nullptr};
}

absl::Status StatusOf(int32_t failure, const char* message) {
  using enum absl::StatusCode;
  return {failure == SKIFF_INVALID_ARGUMENT     ? kInvalidArgument
          : failure == SKIFF_UNIMPLEMENTED      ? kUnimplemented
          : failure == SKIFF_RESOURCE_EXHAUSTED ? kResourceExhausted
                                                : kInternal,
          message != nullptr ? Printable(message) : "it failed"};
}

template <class... Parts>
absl::Status Misuse(const Parts&... parts) {
  return absl::InternalError(absl::StrCat(parts...));
}

}  // namespace

PluginCall::PluginCall(const OpSpec& op, const OpCall& call, bool sets_shapes, CpuContext* cpu,
                       const LentStream* stream)
    : SkiffCall{
          .struct_size = sizeof(SkiffCall),
          .input = [](SkiffCall* self, size_t list,
                      size_t member) { return Member(Of(self).inputs_, list, member); },
          .output = [](SkiffCall* self, size_t list,
                       size_t member) { return Member(Of(self).outputs_, list, member); },
          .attr = [](SkiffCall* self, size_t position) -> const SkiffAttr* {
            const std::vector<Attribute>& attrs = Of(self).attrs_;
            return position < attrs.size() ? &attrs[position].attr : nullptr;
          },
          .fail =
              [](SkiffCall* self, int32_t failure, const char* message) {
                Of(self).Try([&] { return StatusOf(failure, message); });
              },
          .set_shape = [](SkiffCall* self, const SkiffTensor* tensor, int32_t rank,
                          const int64_t* shape) -> int {
            return Of(self).Try([&] { return Of(self).SetShapeOf(tensor, rank, shape); });
          },
          .scratch =
              [](SkiffCall* self, size_t bytes) {
                void* memory = nullptr;
                Of(self).Try([&]() -> absl::Status {
                  SKIFF_ASSIGN_OR_RETURN(memory, Of(self).Scratch(bytes));
                  return absl::OkStatus();
                });
                return memory;
              },
          .parallel_for = [](SkiffCall* self, int64_t count, int64_t cost, SkiffTask task,
                             void* closure) { Of(self).ParallelFor(count, cost, task, closure); },
          .cuda_stream = nullptr,
          .cuda_device = -1},
      sets_shapes_(sets_shapes),
      cpu_(cpu),
      stream_(stream),
      attrs_(op.attrs.size()) {
  const bool is_kernel = cpu != nullptr || stream != nullptr;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const Use use = op.inputs[i].use;
    const bool is_read = use == Use::kHostValues || (use == Use::kValues && is_kernel);
    OperandList& list = inputs_.emplace_back();
    for (const TensorView& view : call.inputs[i]) list.push_back({TensorOf(view, is_read)});
  }
  for (size_t i = 0; i < op.outputs.size(); ++i) {
    OperandList& list = outputs_.emplace_back();
    for (MutableTensorView& view : call.outputs[i]) {
      list.push_back({TensorOf(view, is_kernel), &op.outputs[i], &view, !sets_shapes});
    }
  }
  for (size_t i = 0; i < attrs_.size(); ++i) Describe(op.attrs[i], call.attrs[i], attrs_[i]);
}

absl::Status PluginCall::Run(SkiffFunction function) {
  Try([&] {
    function(this);
    return absl::OkStatus();
  });
  SKIFF_RETURN_IF_ERROR(status_);
  for (const OperandList& list : outputs_) {
    for (const Operand& operand : list) {
      if (!operand.has_shape) return Misuse("it gave output '", operand.spec->name, "' no shape");
    }
  }
  return absl::OkStatus();
}

const SkiffTensor* PluginCall::Member(absl::Span<const OperandList> lists, size_t list,
                                      size_t member) {
  return list < lists.size() && member < lists[list].size() ? &lists[list][member].tensor : nullptr;
}

void PluginCall::Describe(const AttrSpec& spec, const Argument& value, Attribute& attribute) {
  auto& [attr, integers, reals, texts] = attribute;
  if (const auto* ints = std::get_if<Ints>(&value)) {
    integers.assign(ints->begin(), ints->end());
    reals.assign(ints->begin(), ints->end());
  } else if (const auto* floats = std::get_if<Floats>(&value)) {
    reals.assign(floats->begin(), floats->end());
  } else if (const auto* strings = std::get_if<Strings>(&value)) {
    for (const std::string& text : *strings) texts.push_back(text.c_str());
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    texts = {text->c_str()};
  } else if (const auto* choice = std::get_if<Enumerator>(&value)) {
    integers = {IndexOf(spec.allowed, choice->name)};
    texts = {choice->name.data()};  // It views the whole of a string in the parsed schema.
  } else if (const auto* dtype = std::get_if<DataType>(&value)) {
    integers = {static_cast<int64_t>(*dtype)};
  } else if (const std::optional<Scalar> number = AsNumber(value)) {
    if (number->is_integer()) integers = {number->integer()};
    reals = {number->real()};
  }
  const auto first = [](const auto& list) { return list.empty() ? nullptr : list.data(); };
  attr = {sizeof(SkiffAttr), std::max({integers.size(), reals.size(), texts.size()}),
          first(integers), first(reals), first(texts)};
}

bool PluginCall::Try(absl::FunctionRef<absl::Status()> action) noexcept {
  absl::Status status;
  try {
    status = action();
  } catch (const std::bad_alloc&) {
    status = absl::Status(absl::StatusCode::kResourceExhausted, "");
  } catch (const std::exception& error) {
    status = StatusOf(SKIFF_INTERNAL, error.what());
  } catch (...) {
    status = Misuse("it threw something other than a std::exception");
  }
  if (status.ok()) return true;
  const std::scoped_lock lock(mutex_);
  status_.Update(std::move(status));
  return false;
}

absl::Status PluginCall::SetShapeOf(const SkiffTensor* tensor, int32_t rank, const int64_t* shape) {
  Operand* output = nullptr;
  for (OperandList& list : outputs_) {
    for (Operand& operand : list) {
      if (&operand.tensor == tensor) output = &operand;
    }
  }
  if (output == nullptr) return Misuse("it set the shape of something that is no output");
  const OperandSpec& spec = *output->spec;
  if (!sets_shapes_ || is_in_loop_) {
    return Misuse("by its schema, it cannot set the shape of '", spec.name, "' here");
  }
  if (rank < 0 || rank > kMaxRank || (spec.rank != kUnknownRank && rank != spec.rank)) {
    return Misuse("output '", spec.name, "' cannot have rank ", rank);
  }
  const Shape sizes(shape, shape + rank);
  SKIFF_RETURN_IF_ERROR(CheckShape(sizes));
  SKIFF_RETURN_IF_ERROR(cpu_ != nullptr ? cpu_->Allocate(*output->view, sizes)
                                        : SetShape(*output->view, sizes));
  output->tensor = TensorOf(*output->view, cpu_ != nullptr);
  output->has_shape = true;
  return absl::OkStatus();
}

absl::StatusOr<void*> PluginCall::Scratch(size_t bytes) {
  if (is_in_loop_ || (cpu_ == nullptr && stream_ == nullptr)) {
    return Misuse("only a kernel can ask for memory, and not within a task");
  }
  const auto count = static_cast<int64_t>(std::clamp<size_t>(bytes, 1, kMaxElements));
  if (cpu_ == nullptr) return stream_->scratch(count);
  return cpu_->Scratch<std::byte>(count);
}

void PluginCall::ParallelFor(int64_t count, int64_t cost_per_item, SkiffTask task, void* closure) {
  const auto run = [&](int64_t begin, int64_t end, int /*thread*/) {
    Try([&] {
      task(closure, begin, end);
      return absl::OkStatus();
    });
  };
  if (count <= 0) return;
  if (cpu_ == nullptr || is_in_loop_.exchange(true)) return run(0, count, 0);
  cpu_->ParallelRanges(count, std::max<int64_t>(cost_per_item, 1), run);
  is_in_loop_ = false;
}

}  // namespace skiff
