// A whole back end in one file. It shows that nothing outside a back end's folder needs to know of
// it but the list, and is the example that CONTRIBUTING.md points to.
#include <algorithm>
#include <bit>
#include <cstring>

#include "core/backends/backends.h"
#include "generated/args/activation.h"
#include "tests/support/scripted_model.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

// The toy's memory is the host's with every bit flipped, so a missing copy gives wrong numbers.
void CopyFlipped(void* to, const void* from, int64_t bytes) {
  const auto* first = static_cast<const std::byte*>(from);
  std::transform(first, first + bytes, static_cast<std::byte*>(to), std::bit_not());
}

absl::StatusOr<DenseTensor> Flipped(const TensorView& tensor) {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, DenseTensor::Allocate(tensor.dtype(), tensor.shape()));
  CopyFlipped(copy.bytes(), tensor.bytes(), copy.byte_size());
  return copy;
}

class ToyRelu final : public Kernel {
 public:
  std::string name() const override { return KernelName(kReluOp, "toy", DataType::kFloat32); }

  absl::Status Run(KernelContext /*context*/, const OpCall& call) const override {
    const TensorView& x = call.inputs[0][0];
    const auto* flipped = x.data<uint32_t>();
    std::transform(flipped, flipped + x.size(), call.outputs[0][0].data<uint32_t>(),
                   [](uint32_t bits) {
                     return ~std::bit_cast<uint32_t>(std::max(std::bit_cast<float>(~bits), 0.0F));
                   });
    return absl::OkStatus();
  }
};

// Does all its work at once, and has no limit on memory.
class ToyQueue final : public DeviceQueue {
 public:
  Place device() const override { return Place::Parse("toy"); }
  int64_t memory_limit() const override { return kMaxElements; }

  absl::StatusOr<std::shared_ptr<void>> Allocate(int64_t bytes) override {
    return AllocateHostMemory(bytes);
  }
  absl::StatusOr<DenseTensor> AllocateResult(DataType dtype, IntList shape) override {
    return DenseTensor::Allocate(dtype, shape);
  }

  void Upload(void* to, const void* from, int64_t bytes) override { CopyFlipped(to, from, bytes); }
  void Copy(void* to, const void* from, int64_t bytes) override { std::memcpy(to, from, bytes); }
  void Download(void* to, const void* from, int64_t bytes) override {
    CopyFlipped(to, from, bytes);
  }

  absl::Status Wait() override { return absl::OkStatus(); }
  void EndKernel(absl::FunctionRef<std::string()> /*describe*/) override {}
  void EndRun() override {}
};

class ToyBackend final : public Backend {
 public:
  static absl::StatusOr<const Backend*> Open(Place device) {
    if (device.index != 0) return absl::UnavailableError("there is only one toy");
    static const auto* const backend = new ToyBackend(device);
    return backend;
  }
  static bool Runs(const OpSpec& op) { return &op == &kReluOp; }

  Place device() const override { return device_; }
  std::string_view instruction_set() const override { return "clockwork"; }

  std::unique_ptr<const Kernel> Bind(const OpSpec& op, const KernelTypes& types) const override {
    return Runs(op) && types.AreAmong({DataType::kFloat32}) ? std::make_unique<ToyRelu>() : nullptr;
  }

  absl::StatusOr<DenseTensor> Allocate(DataType dtype, IntList shape) const override {
    return DenseTensor::Allocate(dtype, shape);
  }
  absl::StatusOr<DenseTensor> Upload(const TensorView& on_host) const override {
    return Flipped(on_host);
  }
  absl::StatusOr<DenseTensor> Download(const TensorView& on_device) const override {
    return Flipped(on_device);
  }

  absl::StatusOr<std::unique_ptr<DeviceQueue>> OpenQueue(int64_t /*memory_limit*/) const override {
    return std::make_unique<ToyQueue>();
  }

 private:
  explicit ToyBackend(Place device) : device_(device) {}

  Place device_;
};

class NewBackend : public ::testing::Test {
 protected:
  const TrialBackend listed_{{"toy", ToyBackend::Open, ToyBackend::Runs}};
  const Place toy_ = Place::Parse("toy");
};

TEST_F(NewBackend, HasAName) {
  EXPECT_EQ(toy_.ToString(), "toy:0");
  EXPECT_THAT(DescribeOp("relu").devices, ElementsAre("cpu", "cuda", "toy"));
  EXPECT_THAT(DescribeOp("sigmoid").devices, ElementsAre("cpu", "cuda"));
  EXPECT_TRUE(Fails([] { Place::Parse("tin"); }, ErrorCode::kInvalidArgument, {"'toy:INDEX'"}));
  EXPECT_TRUE(Fails([] { Random({1}).CopyTo(Place::Parse("toy:1")); }, ErrorCode::kUnavailable,
                    {"cannot use toy:1", "only one toy"}));
}

TEST_F(NewBackend, HoldsTensorsAndRunsOps) {
  const Tensor x = Random({3, 5});
  const Tensor result = ops::Relu(x.CopyTo(toy_));
  EXPECT_EQ(result.device(), toy_);
  EXPECT_TRUE(IsSame(result.CopyTo({}), ops::Relu(x)));
  EXPECT_EQ(SaveVariablesToBytes({result}), SaveVariablesToBytes({ops::Relu(x)}));
}

TEST_F(NewBackend, SharesAModelWithTheHost) {
  const std::vector<std::string> nodes = {"out = relu(sin(relu(x)))"};
  const NamedTensors inputs = {{"x", Random({3, 5})}};
  std::vector<OpTime> profile;
  const Outputs outputs = ScriptedModel(nodes, inputs, {}, {.device = toy_})
                              .Run(InputsOf(inputs), {.profile = &profile});
  EXPECT_TRUE(IsSame(outputs[0], ScriptedModel(nodes, inputs, {}).Run(InputsOf(inputs))[0]));

  std::vector<std::string> steps;
  steps.reserve(profile.size());
  for (const OpTime& step : profile) steps.push_back(step.op + " " + step.device.ToString());
  EXPECT_THAT(steps, ElementsAre("upload toy:0", "relu toy:0", "download toy:0", "sin cpu",
                                 "upload toy:0", "relu toy:0", "download toy:0"));
}

TEST_F(NewBackend, LeavesOtherDataTypesToTheHost) {
  const NamedTensors inputs = {{"x", ops::Cast(Random({3, 5}), DataType::kFloat64)}};
  const Model model = ScriptedModel({"out = relu(x)"}, inputs, {}, {.device = toy_});
  EXPECT_THAT(OpsRun(model, inputs), ElementsAre("relu"));
}

}  // namespace
}  // namespace skiff::testing
