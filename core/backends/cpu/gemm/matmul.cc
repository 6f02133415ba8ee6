#include <algorithm>
#include <utility>

#include "core/backends/common/scalar_math.h"
#include "core/backends/cpu/gemm/gemm.h"
#include "core/backends/cpu/movement/strided_copy.h"
#include "core/ops/shapes/epilogue.h"
#include "core/ops/shapes/linalg.h"

namespace skiff {
namespace {

struct PackedMatmul final : PackedWeights {
  std::string layout() const override { return matrix.DescribeLayout(); }
  int64_t byte_size() const override { return matrix.byte_size(); }

  PackedMatrices matrix;
  CpuEpilogue epilogue;
};

MatrixSource SourceOf(const MatmulFusedArgs& args, const float* y, bool transposed, int64_t depth,
                      int64_t columns) {
  return {.data = y,
          .depth_stride = transposed ? 1 : columns,
          .column_stride = transposed ? depth : 1,
          .gain = OptionalFloats(args.gain),
          .bias = OptionalFloats(args.bias)};
}

// Which of an operand's matrices takes part in product `index` of the broadcast batch.
int64_t MatrixIndex(int64_t index, IntList own_batch, IntList batch) {
  const Shape strides = BroadcastStrides(own_batch, batch);
  int64_t matrix = 0;
  for (size_t axis = batch.size(); axis-- > 0; index /= batch[axis]) {
    matrix += index % batch[axis] * strides[axis];
  }
  return matrix;
}

// The left operand with its rows contiguous.
absl::StatusOr<const std::byte*> RowMajorX(CpuContext& context, const TensorView& x,
                                           const MatmulGeometry& g) {
  if (!g.x_is_transposed) return x.bytes();
  SKIFF_ASSIGN_OR_RETURN(std::byte * copy, context.Scratch<std::byte>(x.byte_size()));
  StridedCopy({ElementCount(g.x_batch), g.rows, g.depth}, x.element_size(),
              {x.bytes(), {g.rows * g.depth, 1, g.rows}}, {copy})
      .Run(context);
  return copy;
}

absl::Status MultiplyFloats(CpuContext& context, const MatmulFusedArgs& args,
                            const MatmulGeometry& g, const float* x, const PackedMatmul* packed,
                            const FusedOutput& out) {
  // With one matrix on the right, the whole batch is one tall product.
  const bool is_one_product = ElementCount(g.y_batch) == 1;
  const int64_t products = is_one_product ? 1 : ElementCount(g.batch);
  PackedMatrices fresh;
  if (packed == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(fresh, PackedMatrices::InScratch(context, products, g.depth, g.columns));
    context.ParallelFor(products, g.depth * g.columns, [&](int64_t index) {
      const float* y =
          args.y.data<float>() + MatrixIndex(index, g.y_batch, g.batch) * g.depth * g.columns;
      fresh.Pack(index, SourceOf(args, y, g.y_is_transposed, g.depth, g.columns));
    });
  }
  const Gemm gemm{packed != nullptr ? packed->matrix : fresh,
                  is_one_product ? ElementCount(g.batch) * g.rows : g.rows, out, g.columns,
                  g.rows * g.columns};
  return gemm.Run(
      context, [&](int64_t index, int64_t first_row, int64_t rows, int, const float** table) {
        const int64_t first = MatrixIndex(index, g.x_batch, g.batch) * g.rows + first_row;
        for (int64_t row = 0; row < rows; ++row) table[row] = x + (first + row) * g.depth;
      });
}

// Serves the dtypes that no pass gives an epilogue, and that no model spends its time in.
template <class T>
void MultiplyPlainly(CpuContext& context, const MatmulFusedArgs& args, const MatmulGeometry& g,
                     const T* x) {
  using M = ScalarMath<T>;
  const int64_t depth_stride = g.y_is_transposed ? 1 : g.columns;
  const int64_t column_stride = g.y_is_transposed ? g.depth : 1;
  context.ParallelFor(ElementCount(g.batch) * g.rows, g.depth * g.columns, [&](int64_t row) {
    const int64_t index = row / g.rows;
    const T* left = x + (MatrixIndex(index, g.x_batch, g.batch) * g.rows + row % g.rows) * g.depth;
    const T* right =
        args.y.data<T>() + MatrixIndex(index, g.y_batch, g.batch) * g.depth * g.columns;
    T* sums = args.out.data<T>() + row * g.columns;
    std::fill_n(sums, g.columns, T{0});
    for (int64_t k = 0; k < g.depth; ++k) {
      for (int64_t c = 0; c < g.columns; ++c) {
        sums[c] =
            M::Add(sums[c], M::Multiply(left[k], right[k * depth_stride + c * column_stride]));
      }
    }
  });
}

}  // namespace

PackResult MatmulFusedPackCpu(const MatmulFusedArgs& args) {
  if (args.y.rank() != 2) return nullptr;
  const int64_t depth = args.y.dim(args.transpose_y ? 1 : 0);
  const int64_t columns = args.y.dim(args.transpose_y ? 0 : 1);
  SKIFF_RETURN_IF_ERROR(CheckGainAndBias(args, columns));
  auto packed = std::make_unique<PackedMatmul>();
  SKIFF_ASSIGN_OR_RETURN(packed->epilogue, CpuEpilogue::Of(args));
  SKIFF_ASSIGN_OR_RETURN(packed->matrix, PackedMatrices::Allocate(1, depth, columns));
  packed->matrix.Pack(0, SourceOf(args, args.y.data<float>(), args.transpose_y, depth, columns));
  SKIFF_RETURN_IF_ERROR(packed->matrix.UseIntegers(Leeway::Of(args)));
  return packed;
}

absl::Status MatmulFusedCpu(CpuContext& context, const MatmulFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const MatmulGeometry geometry, GeometryOf(args));
  SKIFF_ASSIGN_OR_RETURN(const void* x, RowMajorX(context, args.x, geometry));
  SKIFF_ASSIGN_OR_RETURN(const auto* packed, PackedAs<PackedMatmul>(args.packed));
  CpuEpilogue fresh;
  if (packed == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(fresh, CpuEpilogue::Of(args));
  }
  return RunFused(
      context, geometry.result_shape, args.residual, packed != nullptr ? packed->epilogue : fresh,
      args.out, [&](const FusedOutput& out) {
        return MultiplyFloats(context, args, geometry, static_cast<const float*>(x), packed, out);
      });
}

absl::Status MatmulFusedPlainCpu(CpuContext& context, const MatmulFusedArgs& args) {
  SKIFF_ASSIGN_OR_RETURN(const MatmulGeometry geometry, GeometryOf(args));
  SKIFF_ASSIGN_OR_RETURN(const void* x, RowMajorX(context, args.x, geometry));
  VisitAmong<int32_t, int64_t, double>(args.x.dtype(), [&]<class T> {
    MultiplyPlainly(context, args, geometry, static_cast<const T*>(x));
  });
  return absl::OkStatus();
}

}  // namespace skiff
