#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_PRODUCT_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_PRODUCT_H_

#include "core/backends/cuda/device/convolution.h"

namespace skiff::cuda {

// A batch of matrix products, or a convolution as one: out(row, column) is the ending of the sum,
// over `depth` terms, of left(row, term) * right(column, term). An item is one part of one product.
//
// Unlike the other kernels it only says where its operands are. driver/tiled_product.h computes it.
struct Product {
  // Element (line, term) is at data[line * line_stride + term * term_stride].
  struct Matrix {
    const float* data;
    int64_t line_stride;
    int64_t term_stride = 1;
  };

  // Makes `left` the patches of images, whose pixels are its lines. A row is then a pixel of the
  // result, and a term is [filter row, filter column, channel].
  struct Patches {
    Slide rows = {};
    Slide columns = {};
    Divisor channels = {};
    Divisor filter_width = columns.taps;
    Divisor out_width = columns.output;
    Divisor out_height = rows.output;
  };

  // A row of `left`, or a term: what it adds to an element's offset, and to its place in its image.
  struct Step {
    int64_t offset;
    int down = 0;
    int across = 0;
  };

  SKIFF_HOST_DEVICE bool has_patches() const { return patches.channels.size() > 0; }

  SKIFF_HOST_DEVICE Step RowOfLeft(int64_t row) const {
    if (!has_patches()) return {row * left.line_stride};
    const int across = patches.columns.Start(static_cast<int>(patches.out_width.Take(row)));
    const int down = patches.rows.Start(static_cast<int>(patches.out_height.Take(row)));
    const int64_t pixel = (row * patches.rows.input + down) * patches.columns.input + across;
    return {pixel * left.line_stride, down, across};
  }

  SKIFF_HOST_DEVICE Step TermOfLeft(int term) const {
    if (!has_patches()) return {term * left.term_stride};
    const int channel = patches.channels.Take(term);
    const int across = patches.filter_width.Take(term) * patches.columns.dilation;
    const int down = term * patches.rows.dilation;
    const int64_t pixel = int64_t{down} * patches.columns.input + across;
    return {pixel * left.line_stride + channel, down, across};
  }

  // False in an image's padding, where the element is zero.
  SKIFF_HOST_DEVICE bool IsInside(const Step& row, const Step& term) const {
    return patches.rows.Holds(row.down + term.down) &&
           patches.columns.Holds(row.across + term.across);
  }

  // Where one item's operands start, and which terms it sums.
  struct Item {
    const float* left;
    const float* right;
    int64_t out_offset;
    int64_t first_channel;
    int first_term;
    int end_term;
  };

  SKIFF_HOST_DEVICE Item ItemAt(int64_t index) const {
    const auto part = static_cast<int>(parts.Take(index));
    const auto offsets = batch.At(index);
    const int first = part * part_depth;
    return {left.data + offsets.of[0],
            right.data + offsets.of[1],
            offsets.of[2] + part * part_stride,
            index * channel_step,
            first,
            first + part_depth < depth ? first + part_depth : static_cast<int>(depth)};
  }

  int64_t rows;
  int64_t columns;
  int64_t depth;
  Matrix left;
  Matrix right;
  float* out;
  int64_t out_row_stride = columns;
  // The strides of `left`, `right` and `out`, from one product to the next.
  Walk<3> batch = {};
  Patches patches = {};
  Ending ending = {};
  // How far the ending's channels move from one product to the next.
  int64_t channel_step = 0;

  // Multiply, in backends/cuda/product.h, sets the rest.
  bool allow_tf32 = false;
  // Long sums may be cut into parts, whose results lie `part_stride` apart.
  Divisor parts = 1;
  int part_depth = 0;
  int64_t part_stride = 0;
  // Whether each run of four terms lies in 16 aligned bytes.
  bool left_has_quads = false;
  bool right_has_quads = false;
  // Each row of `out` starts at a multiple of this many elements, and ends at one: 1, 2 or 4.
  int out_alignment = 1;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_PRODUCT_H_
