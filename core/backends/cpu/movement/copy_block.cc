#include "core/backends/cpu/movement/copy_block.h"

#include <algorithm>
#include <cstring>

#include "core/backends/cpu/simd/targets.h"
#include "core/tensor/data_type.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/movement/copy_block.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
// Compiled once for each instruction set from here on.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void CopyElements(int64_t rows, int64_t columns, const T* from, BlockStrides from_strides, T* to,
                  BlockStrides to_strides) {
  for (int64_t row = 0; row < rows; ++row, from += from_strides.row, to += to_strides.row) {
    if (to_strides.column == 1 && from_strides.column == 1 && columns > 3) {
      std::memcpy(to, from, columns * sizeof(T));
    } else if (to_strides.column == 1 && from_strides.column == 0) {
      std::fill_n(to, columns, T{*from});
    } else {
      for (int64_t i = 0; i < columns; ++i)
        to[i * to_strides.column] = from[i * from_strides.column];
    }
  }
}

// to[row * to_stride + column] = from[column * from_stride + row], in tiles of 4 x 4.
void Transpose32(int64_t rows, int64_t columns, const uint32_t* from, int64_t from_stride,
                 uint32_t* to, int64_t to_stride) {
  const hn::Full128<uint32_t> d;
  const hn::Full128<uint64_t> pairs;
  const int64_t whole_rows = rows & ~3;
  int64_t whole_columns = columns & ~3;
  if (columns == 3 && to_stride == 3) {  // A colour image on its way to channels-last.
    whole_columns = 3;
    for (int64_t row = 0; row < whole_rows; row += 4) {
      hn::StoreInterleaved3(hn::LoadU(d, from + row), hn::LoadU(d, from + from_stride + row),
                            hn::LoadU(d, from + 2 * from_stride + row), d, to + 3 * row);
    }
  }
  for (int64_t row = 0; row < whole_rows; row += 4) {
    for (int64_t column = 0; column + 4 <= columns; column += 4) {
      const auto load = [&](int i) HWY_ATTR {
        return hn::LoadU(d, from + (column + i) * from_stride + row);
      };
      const auto store = [&](int i, auto halves) HWY_ATTR {
        hn::StoreU(hn::BitCast(d, halves), d, to + (row + i) * to_stride + column);
      };
      const auto low01 = hn::ZipLower(pairs, load(0), load(1));
      const auto low23 = hn::ZipLower(pairs, load(2), load(3));
      const auto high01 = hn::ZipUpper(pairs, load(0), load(1));
      const auto high23 = hn::ZipUpper(pairs, load(2), load(3));
      store(0, hn::InterleaveLower(pairs, low01, low23));
      store(1, hn::InterleaveUpper(pairs, low01, low23));
      store(2, hn::InterleaveLower(pairs, high01, high23));
      store(3, hn::InterleaveUpper(pairs, high01, high23));
    }
  }
  // What is left at the right, column by column, and then what is left at the bottom.
  CopyElements(columns - whole_columns, whole_rows, from + whole_columns * from_stride,
               {from_stride, 1}, to + whole_columns, {1, to_stride});
  CopyElements(rows - whole_rows, columns, from + whole_rows, {1, from_stride},
               to + whole_rows * to_stride, {to_stride, 1});
}

void Copy(int64_t rows, int64_t columns, int64_t width, const std::byte* from,
          BlockStrides from_strides, std::byte* to, BlockStrides to_strides) {
  if (width == 4 && from_strides.row == 1 && from_strides.column > 1 && to_strides.column == 1) {
    return Transpose32(rows, columns, reinterpret_cast<const uint32_t*>(from), from_strides.column,
                       reinterpret_cast<uint32_t*>(to), to_strides.row);
  }
  VisitWidth(width, [&]<class T>() HWY_ATTR {
    CopyElements(rows, columns, reinterpret_cast<const T*>(from), from_strides,
                 reinterpret_cast<T*>(to), to_strides);
  });
}

}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {

HWY_EXPORT(Copy);

void CopyBlock(int64_t rows, int64_t columns, int64_t width, const std::byte* from,
               BlockStrides from_strides, std::byte* to, BlockStrides to_strides) {
  HWY_DYNAMIC_DISPATCH(Copy)(rows, columns, width, from, from_strides, to, to_strides);
}

}  // namespace skiff
#endif
