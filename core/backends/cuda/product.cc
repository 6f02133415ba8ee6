#include "core/backends/cuda/product.h"

#include <algorithm>
#include <optional>

#include "core/backends/cuda/layer.h"

namespace skiff {
namespace {

using cuda::Product;

// The greatest of 1, 2 and 4 that divides them all, and operand `which` of the batch's strides.
int AlignmentOf(const Product& product, int which, std::initializer_list<int64_t> sizes) {
  int64_t bits = cuda::kQuad;
  for (const int64_t size : sizes) bits |= size;
  for (const auto& strides : product.batch.strides) bits |= strides[which];
  return static_cast<int>(bits & -bits);
}

int64_t OffsetOf(const float* data) { return reinterpret_cast<intptr_t>(data) / sizeof(float); }

bool HasQuads(const Product& product, int which, const Product::Matrix& matrix, int64_t run) {
  return matrix.term_stride == 1 &&
         AlignmentOf(product, which, {OffsetOf(matrix.data), matrix.line_stride, run}) ==
             cuda::kQuad;
}

// Whether the results are one row-major array, which a pass of its own can finish.
bool HasPlainResult(const Product& product) {
  return product.out_row_stride == product.columns && product.channel_step == 0 &&
         product.batch.rank <= 1 &&
         (product.batch.rank == 0 || product.batch.strides[0][2] == product.rows * product.columns);
}

// cuBLAS is column-major, and takes `right` as [lines, terms] and `left` as [terms, lines].
std::optional<BlasProduct::Operand> BlasOperand(const Product& product, int which) {
  const bool is_left = which == 0;
  const Product::Matrix& matrix = is_left ? product.left : product.right;
  const int64_t batch_stride = product.batch.strides[0][which];
  if (matrix.term_stride == 1 && matrix.line_stride >= product.depth)
    return BlasProduct::Operand{matrix.data, !is_left, matrix.line_stride, batch_stride};
  if (matrix.line_stride == 1 && matrix.term_stride >= (is_left ? product.rows : product.columns))
    return BlasProduct::Operand{matrix.data, is_left, matrix.term_stride, batch_stride};
  return std::nullopt;
}

// cuBLAS has the quicker inner loop, but needs another pass for the ending, and cuts a graph in
// two.
bool IsWorthBlas(const Product& product) {
  static const int mode = getenv("SKIFF_X_BLAS") ? atoi(getenv("SKIFF_X_BLAS")) : 1024;
  constexpr int64_t kLeastSide = 256;
  constexpr int64_t kLeastWork = int64_t{1} << 30;
  return product.depth >= mode && std::min(product.rows, product.columns) >= kLeastSide &&
         SaturatingProduct({product.batch.count(), product.rows, product.columns, product.depth}) >=
             kLeastWork;
}

// A small result of long sums would keep few of a card's multiprocessors busy.
int PartsFor(const Product& product) {
  constexpr int64_t kLeastDepth = 1024;
  constexpr int64_t kLeastPartDepth = 256;
  constexpr int64_t kTileSide = 32;
  constexpr int64_t kWantedTiles = 512;
  if (product.depth < kLeastDepth) return 1;
  const int64_t tiles = product.batch.count() * DivideRoundingUp(product.rows, kTileSide) *
                        DivideRoundingUp(product.columns, kTileSide);
  return static_cast<int>(
      std::clamp<int64_t>(kWantedTiles / tiles, 1, product.depth / kLeastPartDepth));
}

absl::Status MultiplyInTiles(CudaContext& context, Product product) {
  // No slice of the kernel's is longer.
  constexpr int64_t kWholeSlices = 64;
  SKIFF_RETURN_IF_ERROR(CheckFitsKernel(std::max(product.columns, product.depth)));
  product.allow_tf32 = context.allow_tf32();
  product.part_depth = static_cast<int>(
      RoundUp(DivideRoundingUp(product.depth, product.parts.size()), kWholeSlices));
  product.left_has_quads = HasQuads(product, 0, product.left, product.patches.channels.size());
  product.right_has_quads = HasQuads(product, 1, product.right, 0);
  product.out_alignment = AlignmentOf(
      product, 2,
      {OffsetOf(product.out), product.columns, product.out_row_stride, product.channel_step});
  Launch(context, product.batch.count() * product.parts.size(), product);
  return absl::OkStatus();
}

}  // namespace

absl::Status Multiply(CudaContext& context, Product product) {
  if (!HasPlainResult(product)) return MultiplyInTiles(context, product);
  const int64_t matrix = product.rows * product.columns;
  const int64_t count = product.batch.count() * matrix;
  float* const out = product.out;
  const auto left = BlasOperand(product, 0);
  const auto right = BlasOperand(product, 1);
  if (!product.has_patches() && left && right && IsWorthBlas(product)) {
    SKIFF_ASSIGN_OR_RETURN(void* workspace, context.BlasWorkspace());
    context.stream().Multiply({product.columns, product.rows, product.depth, *right, *left, out,
                               product.columns, matrix, product.batch.count(), context.allow_tf32(),
                               workspace});
    Finish(context, out, 1, count, product.columns, product.ending, out);
    return absl::OkStatus();
  }

  const int parts = PartsFor(product);
  if (parts == 1) return MultiplyInTiles(context, product);
  const cuda::Ending ending = std::exchange(product.ending, {});
  product.parts = parts;
  product.part_stride = count;
  SKIFF_ASSIGN_OR_RETURN(product.out, context.Scratch<float>(parts * count));
  SKIFF_RETURN_IF_ERROR(MultiplyInTiles(context, product));
  Finish(context, product.out, parts, count, product.columns, ending, out);
  return absl::OkStatus();
}

}  // namespace skiff
