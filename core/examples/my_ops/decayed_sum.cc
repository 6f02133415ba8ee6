#include "my_ops_kernels.h"

namespace my_ops {

void DecayedSumShape(const DecayedSumArgs& args) {
  if (args.x.rank() == 0) throw std::invalid_argument("x needs an axis to sum along");
  args.out.SetShape(args.x.shape());
}

void DecayedSumCpu(CpuContext& context, const DecayedSumArgs& args) {
  const int64_t length = args.x.dim(-1);
  const float* x = args.x.data<float>();
  float* out = args.out.data<float>();
  context.ParallelFor(args.x.size() / length, /*cost_per_item=*/4 * length, [&](int64_t row) {
    float sum = 0;
    for (int64_t i = row * length; i < (row + 1) * length; ++i) {
      out[i] = sum = x[i] + static_cast<float>(args.decay) * sum;
    }
  });
}

}  // namespace my_ops
