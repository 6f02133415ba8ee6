#include "core/backends/cuda/product.h"

namespace skiff {

// cuBLAS sees each row-major matrix as its transpose, so it computes out' = right' x left'.
void Product::Run(CudaContext& context) const {
  const auto operand = [](const Operand& matrix) {
    return BlasProduct::Operand{matrix.data, matrix.transposed, matrix.row_stride,
                                matrix.batch_stride};
  };
  context.stream().Multiply({columns, rows, depth, operand(right), operand(left), out,
                             out_row_stride, out_batch_stride, batch, context.allow_tf32()});
}

}  // namespace skiff
