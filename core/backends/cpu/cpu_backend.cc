#include "core/backends/cpu/cpu_backend.h"

#include "core/backends/cpu/elementwise/elementwise_kernel.h"
#include "core/backends/cpu/kernel_table.h"
#include "core/backends/cpu/simd/targets.h"
#include "core/ops/foreign_kernels.h"

namespace skiff {
namespace {

// The functions of one row of the generated table.
class BuiltInKernel final : public Kernel {
 public:
  BuiltInKernel(const CpuKernelEntry& entry, DataType dtype) : entry_(entry), dtype_(dtype) {}

  std::string name() const override { return KernelName(*entry_.op, entry_.variant, dtype_); }

  absl::Status Run(KernelContext context, const OpCall& call) const override {
    if (HasNothingToCompute(*entry_.op, call)) return absl::OkStatus();
    return entry_.run(context.host, call);
  }

  bool packs() const override { return entry_.pack != nullptr; }
  PackResult Pack(const OpCall& call) const override {
    return packs() ? entry_.pack(call) : nullptr;
  }

  bool has_regions() const override { return entry_.regions != nullptr; }
  RegionResult Regions(const OpCall& call) const override {
    return has_regions() ? entry_.regions(call) : nullptr;
  }

 private:
  const CpuKernelEntry& entry_;
  const DataType dtype_;
};

class PluginKernel final : public Kernel {
 public:
  PluginKernel(const OpSpec& op, DataType dtype) : op_(op), dtype_(dtype) {}

  std::string name() const override { return KernelName(op_, "", dtype_); }

  absl::Status Run(KernelContext context, const OpCall& call) const override {
    if (HasNothingToCompute(op_, call)) return absl::OkStatus();
    return op_.foreign->RunOnHost(context.host, call);
  }

 private:
  const OpSpec& op_;
  const DataType dtype_;
};

class CpuBackend final : public Backend {
 public:
  static absl::StatusOr<const Backend*> Open(Place /*device*/) {
    static const auto* const backend = new CpuBackend;
    return backend;
  }

  Place device() const override { return {}; }
  std::string_view instruction_set() const override { return ChosenInstructionSet(); }

  std::unique_ptr<const Kernel> Bind(const OpSpec& op, const KernelTypes& types) const override {
    if (op.body == Body::kElementwise) return BindElementwise(op, types.first);
    if (op.foreign != nullptr && types.AreAmong(op.foreign->dtypes(DeviceKind::kCpu))) {
      return std::make_unique<PluginKernel>(op, types.first);
    }
    for (const CpuKernelEntry& entry : CpuKernels()) {
      if (entry.op == &op && types.AreAmong(entry.dtypes)) {
        return std::make_unique<BuiltInKernel>(entry, types.first);
      }
    }
    return nullptr;
  }

  absl::StatusOr<DenseTensor> Allocate(DataType dtype, IntList shape) const override {
    return DenseTensor::Allocate(dtype, shape);
  }
  absl::StatusOr<DenseTensor> Upload(const TensorView& on_host) const override {
    return DenseTensor::CopyOf(on_host);
  }
  absl::StatusOr<DenseTensor> Download(const TensorView& on_device) const override {
    return DenseTensor::CopyOf(on_device);
  }

  absl::StatusOr<std::unique_ptr<DeviceQueue>> OpenQueue(int64_t /*memory_limit*/) const override {
    return nullptr;
  }
};

}  // namespace

constexpr BackendEntry kCpuBackend = {"cpu", CpuBackend::Open, [](const OpSpec&) { return true; }};

}  // namespace skiff
