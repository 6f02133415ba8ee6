#include "my_ops_kernels.h"

namespace my_ops {

__global__ void SumRows(const float* x, float* out, int64_t rows, int64_t length, float decay) {
  const int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int64_t i = row * length; i < (row + 1) * length; ++i) out[i] = sum = x[i] + decay * sum;
}

void DecayedSumCuda(CudaContext& context, const DecayedSumArgs& args) {
  const int64_t length = args.x.dim(-1);
  const int64_t rows = args.x.size() / length;
  SumRows<<<(rows + 255) / 256, 256, 0, static_cast<cudaStream_t>(context.stream())>>>(
      args.x.data<float>(), args.out.data<float>(), rows, length, static_cast<float>(args.decay));
  if (const cudaError_t error = cudaGetLastError()) {
    throw std::runtime_error(cudaGetErrorString(error));
  }
}

}  // namespace my_ops
