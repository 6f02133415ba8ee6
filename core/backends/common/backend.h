// All that the compiler and the runtime know of a device.
#ifndef SKIFF_CORE_BACKENDS_COMMON_BACKEND_H_
#define SKIFF_CORE_BACKENDS_COMMON_BACKEND_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "core/backends/common/kernel.h"
#include "core/tensor/dense_tensor.h"
#include "skiff/device_counts.h"
#include "skiff/place.h"

namespace skiff {

enum class Precision;

// The dtypes by which a node's kernel is chosen, and the precision that it must keep.
struct KernelTypes {
  // Whether a kernel that takes `dtypes` suits: it takes all `operands`, or `first` if there are
  // none.
  bool AreAmong(DataTypeSet dtypes) const;

  // The dtype of the first input of the op's first type variable; float32 if there is none.
  DataType first = DataType::kFloat32;
  // The dtypes of those inputs of that variable whose elements are read, and of the first output if
  // it has a type variable.
  DataTypeSet operands = {};
  Precision precision = {};
};

// The work and the memory of one run on a device other than the host. Work is done in the order in
// which it was queued. One thread uses a queue at a time.
class DeviceQueue {
 public:
  virtual ~DeviceQueue() = default;

  // As it was opened.
  virtual Place device() const = 0;
  virtual int64_t memory_limit() const = 0;

  // Gives memory for this queue alone, charged to the run for as long as it is held.
  virtual absl::StatusOr<std::shared_ptr<void>> Allocate(int64_t bytes) = 0;
  // Gives a tensor that is charged to the run too, but may outlive the queue.
  virtual absl::StatusOr<DenseTensor> AllocateResult(DataType dtype, IntList shape) = 0;

  // `from` may change as soon as this returns.
  virtual void Upload(void* to, const void* from, int64_t bytes) = 0;
  virtual void Copy(void* to, const void* from, int64_t bytes) = 0;
  // `to` must last until Wait has returned, and is written by then.
  virtual void Download(void* to, const void* from, int64_t bytes) = 0;
  // Returns when all the work so far is done, and reports its first failure.
  virtual absl::Status Wait() = 0;

  // Call this after each kernel. `describe` says which op it was, for a failure that shows only
  // later.
  virtual void EndKernel(absl::FunctionRef<std::string()> describe) = 0;
  // Call this after each run, once its memory has been let go of. Its work may still be queued.
  virtual void EndRun() = 0;
};

// One device, with its kernels. Thread-safe, and never destroyed.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Place device() const = 0;
  // What its kernels were chosen for: "AVX2", or the name of a card.
  virtual std::string_view instruction_set() const = 0;

  // Null if it has no kernel for the op and those dtypes. The op is not a view.
  virtual std::unique_ptr<const Kernel> Bind(const OpSpec& op, const KernelTypes& types) const = 0;

  // These give memory that outlives a run. The copies return when they are done.
  virtual absl::StatusOr<DenseTensor> Allocate(DataType dtype, IntList shape) const = 0;
  virtual absl::StatusOr<DenseTensor> Upload(const TensorView& on_host) const = 0;
  virtual absl::StatusOr<DenseTensor> Download(const TensorView& on_device) const = 0;

  // Null for the host, whose kernels have done their work when they return.
  virtual absl::StatusOr<std::unique_ptr<DeviceQueue>> OpenQueue(int64_t memory_limit) const = 0;

  // Frees what the device keeps for tensors and copies to come.
  virtual void ReleaseIdleMemory() const {}
  virtual DeviceCounts counts() const { return {}; }
};

// A kind of device, as the list in backends.cc has it. Its folder defines one of these.
struct BackendEntry {
  // What users call it: "cuda", in "cuda:0".
  std::string_view name;
  // Fails with kUnavailable, naming the cause, if the device cannot be used. Thread-safe.
  absl::StatusOr<const Backend*> (*open)(Place device);
  // Whether the op runs there without bringing a float32 tensor back to the host. Needs no device.
  bool (*runs)(const OpSpec& op);
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_BACKEND_H_
