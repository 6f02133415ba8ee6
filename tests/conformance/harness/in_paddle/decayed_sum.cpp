// The op of core/examples/my_ops, as a custom op of Paddle's.
#include <vector>

#include "paddle/extension.h"

namespace {

std::vector<paddle::Tensor> Sum(const paddle::Tensor& x, float decay, bool backward) {
  paddle::Tensor out = paddle::empty_like(x);
  const int64_t length = x.shape().back();
  float sum = 0;
  for (int64_t i = 0; i < x.numel(); ++i) {
    const int64_t at = backward ? x.numel() - 1 - i : i;
    out.data<float>()[at] = sum = x.data<float>()[at] + (i % length == 0 ? 0 : decay * sum);
  }
  return {out};
}

std::vector<paddle::Tensor> Forward(const paddle::Tensor& x, float decay) {
  return Sum(x, decay, false);
}

std::vector<paddle::Tensor> Backward(const paddle::Tensor& out_grad, float decay) {
  return Sum(out_grad, decay, true);
}

}  // namespace

PD_BUILD_OP(decayed_sum)
    .Inputs({"X"})
    .Outputs({"Out"})
    .Attrs({"decay: float"})
    .SetKernelFn(PD_KERNEL(Forward));

PD_BUILD_GRAD_OP(decayed_sum)
    .Inputs({paddle::Grad("Out")})
    .Outputs({paddle::Grad("X")})
    .Attrs({"decay: float"})
    .SetKernelFn(PD_KERNEL(Backward));
