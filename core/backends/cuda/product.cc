#include "core/backends/cuda/product.h"

#include <algorithm>
#include <optional>

#include "core/backends/cuda/layer.h"
#include "skiff/records.h"

namespace skiff {
namespace {

enum Side { kLeft, kRight, kOut };

// The rows of patches that are held at once: enough to fill any card, and a bound on what a large
// image takes.
int64_t RowsAtOnce(const Product& product, int64_t members) {
  constexpr int64_t kMostElements = 16 << 20;
  return product.left.has_patches()
             ? std::clamp<int64_t>(kMostElements / members / product.depth, 1, product.rows)
             : product.rows;
}

// cuBLAS is column-major, so it computes out' = right x left'.
BlasProduct::Operand WithTermsLast(Side side, const void* data, int64_t line_stride,
                                   int64_t batch_stride) {
  return {data, /*transposed=*/side == kRight, line_stride, batch_stride};
}

// None if cuBLAS cannot read the operand where it lies.
std::optional<BlasProduct::Operand> InPlace(Side side, const cuda::Operand& operand, int64_t lines,
                                            int64_t depth, int64_t batch_stride) {
  if (operand.has_patches()) return std::nullopt;
  const int64_t line_stride = lines > 1 ? operand.line_stride : depth;
  if ((operand.term_stride == 1 || depth == 1) && line_stride >= depth)
    return WithTermsLast(side, operand.data, line_stride, batch_stride);
  if ((operand.line_stride == 1 || lines == 1) && operand.term_stride >= lines)
    return BlasProduct::Operand{operand.data, side == kLeft, operand.term_stride, batch_stride};
  return std::nullopt;
}

absl::Status Queue(CudaContext& context, BlasProduct product) {
  SKIFF_ASSIGN_OR_RETURN(product.workspace, context.BlasWorkspace());
  ClearPadding(product);
  context.stream().Launch({KernelLaunch::kBlas, &product, 1}, sizeof(product));
  return absl::OkStatus();
}

// One call of cuBLAS takes the longest axis of the batch, and a loop the others.
absl::Status MultiplyFloats(CudaContext& context, const Product& product) {
  cuda::Walk<3> others = product.batch;
  const auto longest =
      std::ranges::max_element(others.sizes, {}, &cuda::Divisor::size) - others.sizes;
  const int64_t members = std::max<int64_t>(others.sizes[longest].size(), 1);
  const int64_t* strides = product.batch.strides[longest];
  others.sizes[longest] = 1;
  const int64_t step = RowsAtOnce(product, members);

  float* gathered[2] = {};
  const auto operand = [&](Side side, int64_t offset, int64_t first,
                           int64_t lines) -> absl::StatusOr<BlasProduct::Operand> {
    cuda::Operand own = side == kLeft ? product.left : product.right;
    own.data += offset;
    if (const auto direct = InPlace(side, own, lines, product.depth, strides[side])) return *direct;
    const int64_t count = SaturatingProduct({members, lines, product.depth});
    if (gathered[side] == nullptr) {
      SKIFF_ASSIGN_OR_RETURN(gathered[side], context.Scratch<float>(count));
    }
    InLanesOf(own.has_patches() ? own.patches.channels.size() : 1, [&]<int kLanes> {
      Launch(context, count / kLanes,
             cuda::GatherOperand<kLanes>{own, strides[side], first, lines, product.depth,
                                         gathered[side]});
    });
    return WithTermsLast(side, gathered[side], product.depth, lines * product.depth);
  };
  for (int64_t index = 0; index < others.count(); ++index) {
    const auto offsets = others.At(index);
    SKIFF_ASSIGN_OR_RETURN(const auto right,
                           operand(kRight, offsets.of[kRight], 0, product.columns));
    for (int64_t first = 0; first < product.rows; first += step) {
      const int64_t rows = std::min(step, product.rows - first);
      SKIFF_ASSIGN_OR_RETURN(const auto left, operand(kLeft, offsets.of[kLeft], first, rows));
      SKIFF_RETURN_IF_ERROR(
          Queue(context, {.m = product.columns,
                          .n = rows,
                          .k = product.depth,
                          .a = right,
                          .b = left,
                          .c = product.out + offsets.of[kOut] + first * product.out_row_stride,
                          .c_leading_dimension = std::max(product.out_row_stride, product.columns),
                          .c_batch_stride = strides[kOut],
                          .batch = members,
                          .arithmetic = context.precision() == Precision::kTf32 ||
                                                context.precision() == Precision::kFast
                                            ? BlasProduct::kTf32
                                            : BlasProduct::kFloat32}));
    }
  }
  return absl::OkStatus();
}

// To round the operands is a pass over each, which pays only if each term is then used many times.
bool IsWorthHalving(const Product& product) {
  constexpr int64_t kLeastSide = 512;
  return product.batch.rank == 0 &&
         std::min({product.rows, product.columns, product.depth}) >= kLeastSide;
}

absl::StatusOr<cuda::Exponents> MultiplyHalves(CudaContext& context, const Product& product) {
  // Tensor cores want lines that start at multiples of 16 bytes.
  const int64_t depth = RoundUp(product.depth, 8);
  const int64_t step = RowsAtOnce(product, 1);
  SKIFF_ASSIGN_OR_RETURN(auto* left, context.Scratch<Float16>(SaturatingProduct({step, depth})));
  SKIFF_ASSIGN_OR_RETURN(auto* right,
                         context.Scratch<Float16>(SaturatingProduct({product.columns, depth})));
  SKIFF_ASSIGN_OR_RETURN(int* of_rows, context.Scratch<int>(product.rows));
  SKIFF_ASSIGN_OR_RETURN(int* of_columns, context.Scratch<int>(product.columns));
  Launch(context, product.columns,
         cuda::HalveOperand{{depth, 1}, product.right, 0, product.depth, right, of_columns});
  for (int64_t first = 0; first < product.rows; first += step) {
    const int64_t rows = std::min(step, product.rows - first);
    Launch(
        context, rows,
        cuda::HalveOperand{{depth, 1}, product.left, first, product.depth, left, of_rows + first});
    SKIFF_RETURN_IF_ERROR(Queue(context, {.m = product.columns,
                                          .n = rows,
                                          .k = depth,
                                          .a = WithTermsLast(kRight, right, depth, 0),
                                          .b = WithTermsLast(kLeft, left, depth, 0),
                                          .c = product.out + first * product.columns,
                                          .c_leading_dimension = product.columns,
                                          .arithmetic = BlasProduct::kFloat16}));
  }
  return cuda::Exponents{of_rows, of_columns};
}

}  // namespace

absl::Status Multiply(CudaContext& context, const Product& product) {
  const int64_t count = product.batch.count() * product.rows * product.columns;
  cuda::Exponents exponents;
  if (product.depth == 0) {
    Launch(context, count, cuda::Fill{0, product.out});
  } else if (context.precision() == Precision::kFast && IsWorthHalving(product)) {
    SKIFF_ASSIGN_OR_RETURN(exponents, MultiplyHalves(context, product));
  } else {
    SKIFF_RETURN_IF_ERROR(MultiplyFloats(context, product));
  }
  Finish(context, product.out, count, product.out_row_stride, product.ending, exponents);
  return absl::OkStatus();
}

}  // namespace skiff
