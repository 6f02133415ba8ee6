#ifndef SKIFF_CORE_PLUGIN_PLUGIN_CALL_H_
#define SKIFF_CORE_PLUGIN_PLUGIN_CALL_H_

#include <atomic>
#include <mutex>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "core/ops/foreign_kernels.h"
#include "skiff/plugin.h"

namespace skiff {

// An OpCall as a plug-in sees it. No exception passes in either direction, and a plug-in that
// misuses it gets an error.
class PluginCall : public SkiffCall {
 public:
  // With neither `cpu` nor `stream`, this is for a shape function. If `sets_shapes`, the function
  // must give every output its shape; otherwise it may give none.
  PluginCall(const OpSpec& op, const OpCall& call, bool sets_shapes, CpuContext* cpu = nullptr,
             const LentStream* stream = nullptr);
  PluginCall(const PluginCall&) = delete;
  PluginCall& operator=(const PluginCall&) = delete;

  absl::Status Run(SkiffFunction function);

 private:
  struct Operand {
    SkiffTensor tensor;
    // For outputs.
    const OperandSpec* spec = nullptr;
    MutableTensorView* view = nullptr;
    bool has_shape = false;
  };
  using OperandList = absl::InlinedVector<Operand, 1>;

  struct Attribute {
    SkiffAttr attr;
    absl::InlinedVector<int64_t, 4> integers;
    absl::InlinedVector<double, 4> reals;
    absl::InlinedVector<const char*, 1> texts;
  };

  static PluginCall& Of(SkiffCall* call) { return *static_cast<PluginCall*>(call); }
  static const SkiffTensor* Member(absl::Span<const OperandList> lists, size_t list, size_t member);
  static void Describe(const AttrSpec& spec, const Argument& value, Attribute& attribute);

  // Returns whether `action` neither failed nor threw. If it did, so has the call.
  bool Try(absl::FunctionRef<absl::Status()> action) noexcept;
  absl::Status SetShapeOf(const SkiffTensor* tensor, int32_t rank, const int64_t* shape);
  absl::StatusOr<void*> Scratch(size_t bytes);
  void ParallelFor(int64_t count, int64_t cost_per_item, SkiffTask task, void* closure);

  const bool sets_shapes_;
  CpuContext* const cpu_;
  const LentStream* const stream_;
  absl::InlinedVector<OperandList, 4> inputs_;
  absl::InlinedVector<OperandList, 2> outputs_;
  std::vector<Attribute> attrs_;
  std::atomic<bool> is_in_loop_ = false;

  std::mutex mutex_;
  absl::Status status_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_PLUGIN_PLUGIN_CALL_H_
