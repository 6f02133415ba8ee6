#include <regex>

#include "core/backends/backends.h"
#include "core/ops/registry.h"
#include "tests/support/testing.h"

namespace skiff::testing {
namespace {

using enum DataType;

std::unique_ptr<const Kernel> Bind(std::string_view op, DataType dtype) {
  return HostBackend().Bind(*FindOp(op), {dtype, {dtype}});
}

TEST(Backends, NameTheirDevices) {
  EXPECT_EQ(BackendAt(Place::Parse("cpu")).value(), &HostBackend());
  EXPECT_EQ(Place::Parse("cuda:3"), (Place{DeviceKind::kCuda, 3}));
  EXPECT_EQ(Place::Parse("cuda:3").ToString(), "cuda:3");
  EXPECT_TRUE(Fails([] { Place::Parse("gpu"); }, ErrorCode::kInvalidArgument,
                    {"device 'gpu' is not 'cpu', 'cuda' or 'cuda:INDEX'"}));
}

TEST(Binding, ChoosesAKernelByDataType) {
  EXPECT_EQ(Bind("matmul_fused", kFloat32)->name(), "matmul_fused<float32>");
  EXPECT_TRUE(Bind("matmul_fused", kFloat32)->packs());
  EXPECT_EQ(Bind("matmul_fused", kInt64)->name(), "matmul_fused_plain<int64>");
  EXPECT_FALSE(Bind("matmul_fused", kInt64)->packs());
  EXPECT_EQ(Bind("matmul_fused", kFloat16), nullptr);
  EXPECT_EQ(Bind("add", kInt32)->name(), "add<int32>");
}

TEST(Binding, AKernelTakesAllTheOperands) {
  const KernelTypes cast{kInt32, {kInt32, kFloat64}};
  EXPECT_TRUE(cast.AreAmong({kInt32, kFloat32, kFloat64}));
  EXPECT_FALSE(cast.AreAmong({kInt32, kFloat32}));
  EXPECT_TRUE(KernelTypes{kInt8}.AreAmong({kInt8}));
  EXPECT_FALSE(KernelTypes{kInt8}.AreAmong({kFloat32}));
}

class Packing : public ::testing::Test {
 protected:
  // A call of matmul_fused: [1, 2] x [2, 3].
  OpCall Call(const PackedWeights* packed) const { return {inputs_, attrs_, outputs_, packed}; }

  const float x_[2] = {1, 10};
  const float y_[6] = {1, 2, 3, 4, 5, 6};
  float out_[3] = {};
  const TensorView operands_[2] = {{kFloat32, {1, 2}, x_}, {kFloat32, {2, 3}, y_}};
  MutableTensorView result_{kFloat32, {1, 3}, out_};
  const TensorList inputs_[5] = {{&operands_[0], 1}, {&operands_[1], 1}, {}, {}, {}};
  const Argument attrs_[7] = {false, false, Floats(), std::string(), Floats(), 0.0, false};
  const MutableTensorList outputs_[1] = {{&result_, 1}};

  ThreadPool pool_{1};
  MemoryBudget budget_{1 << 20};
  CpuContext context_{pool_, 1, budget_};
  const std::unique_ptr<const Kernel> kernel_ = Bind("matmul_fused", kFloat32);
};

TEST_F(Packing, WeightsSayTheirLayoutAndSize) {
  const std::unique_ptr<const PackedWeights> packed = kernel_->Pack(Call(nullptr)).value();
  EXPECT_TRUE(std::regex_match(packed->layout(), std::regex("panels of [0-9]+, float32")));
  EXPECT_GE(packed->byte_size(), operands_[1].byte_size());
  ASSERT_TRUE(kernel_->Run({context_}, Call(packed.get())).ok());
  EXPECT_THAT(out_, ElementsAre(41, 52, 63));
}

TEST_F(Packing, AKernelRefusesAnotherLayout) {
  struct Foreign : PackedWeights {
    std::string layout() const override { return "a spiral"; }
    int64_t byte_size() const override { return 0; }
  } const foreign;
  EXPECT_THAT(kernel_->Run({context_}, Call(&foreign)).message(),
              HasSubstr("packed for another kernel, as a spiral"));
}

}  // namespace
}  // namespace skiff::testing
