#ifndef SKIFF_CORE_BACKENDS_CPU_MOVEMENT_COPY_BLOCK_H_
#define SKIFF_CORE_BACKENDS_CPU_MOVEMENT_COPY_BLOCK_H_

#include <cstddef>
#include <cstdint>

namespace skiff {

// The distances, in elements, between the rows and between the columns of a block.
struct BlockStrides {
  int64_t row;
  int64_t column;
};

// Copies rows x columns elements of `width` bytes. Source strides may be zero or negative. Copies,
// fills and transposes each have a fast path.
void CopyBlock(int64_t rows, int64_t columns, int64_t width, const std::byte* from,
               BlockStrides from_strides, std::byte* to, BlockStrides to_strides);

inline void CopyFloats(int64_t rows, int64_t columns, const float* from, BlockStrides from_strides,
                       float* to, BlockStrides to_strides) {
  CopyBlock(rows, columns, sizeof(float), reinterpret_cast<const std::byte*>(from), from_strides,
            reinterpret_cast<std::byte*>(to), to_strides);
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_MOVEMENT_COPY_BLOCK_H_
