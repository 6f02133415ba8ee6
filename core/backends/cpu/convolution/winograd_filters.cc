#include "core/backends/cpu/convolution/winograd_filters.h"

#include <algorithm>

#include "core/backends/cpu/gemm/gemm.h"

namespace skiff::winograd {

Filters::Filters(PackedMatrices taps)
    : taps_(std::move(taps)),
      layout_(PanelLayout::For(taps_.layout().depth / kTaps, taps_.layout().columns)) {}

absl::StatusOr<Filters> Filters::Transformed(const PackedMatrices& taps, bool allow_int16) {
  Filters filters(taps);
  const PanelLayout layout = filters.layout_;
  for (int row = 0; row < kSpan; ++row) {
    SKIFF_ASSIGN_OR_RETURN(PackedMatrices points,
                           PackedMatrices::Allocate(kSpan, layout.depth, layout.columns));
    for (int64_t panel = 0; panel < layout.panels; ++panel) {
      filters.TransformPanel(panel, row,
                             {points.matrix(0) + layout.offset(panel), layout.floats()});
    }
    SKIFF_RETURN_IF_ERROR(points.UseIntegers({.allow_int16 = allow_int16}));
    filters.rows_.push_back(std::move(points));
  }
  filters.taps_ = {};
  return filters;
}

void Filters::TransformPanel(int64_t panel, int row, Spectrum out) const {
  const int64_t width = layout_.width(panel);
  const float* biases = taps_.matrix(0) + taps_.layout().offset(panel);
  TransformFilters(biases + width, layout_.depth * width, row, {out.data + width, out.stride});
  for (int column = 0; column < kSpan; ++column) {
    float* own = out.data + column * out.stride;
    row* kSpan + column == kPointOfOnes ? std::copy_n(biases, width, own)
                                        : std::fill_n(own, width, 0.0F);
  }
}

std::string Filters::DescribeLayout() const {
  return (are_transformed() ? rows_[0] : taps_).DescribeLayout();
}

int64_t Filters::byte_size() const {
  return are_transformed() ? kSpan * rows_[0].byte_size() : taps_.byte_size();
}

int64_t Filters::ScratchFloats(int64_t tiles) const {
  int64_t most = 0;
  for (const PackedMatrices& row : rows_) {
    most = std::max(most, skiff::ScratchFloats(row.layout(), tiles));
  }
  const int64_t widest = std::max(layout_.width(0), layout_.width(layout_.panels - 1));
  return are_transformed() ? most : kSpan * widest * layout_.panel_rows();
}

void Filters::Multiply(int64_t part, int64_t tiles, const TileSpectra& inputs,
                       const TileSpectra& products, float* scratch) const {
  static const CpuEpilogue kNone;
  const auto at = [](const TileSpectra& spectra, int64_t point) {
    return spectra.spectrum.data + point * spectra.spectrum.stride;
  };
  if (are_transformed()) {
    return MultiplyRows(at(inputs, part), tiles, inputs.tile_stride, rows_[part / kSpan],
                        part % kSpan, {at(products, part), nullptr, &kNone}, products.tile_stride,
                        scratch);
  }
  const int64_t panel = part / kSpan;
  const auto row = static_cast<int>(part % kSpan);
  const PackedMatrices points =
      PackedMatrices::At(scratch, kSpan, layout_.depth, layout_.width(panel));
  TransformPanel(panel, row, {scratch, points.layout().floats()});
  for (int column = 0; column < kSpan; ++column) {
    const int point = row * kSpan + column;
    MultiplyRows(at(inputs, point), tiles, inputs.tile_stride, points, column,
                 {at(products, point) + layout_.first_column(panel), nullptr, &kNone},
                 products.tile_stride);
  }
}

}  // namespace skiff::winograd
