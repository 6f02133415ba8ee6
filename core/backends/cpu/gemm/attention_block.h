// Attention for a few queries of one head, with a query in each lane of the vectors. The keys and
// the values are then read where they lie, and a softmax needs nothing from other lanes.
#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_ATTENTION_BLOCK_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_ATTENTION_BLOCK_H_

#include <cstdint>

namespace skiff {

struct StridedMatrix {
  const float* at(int64_t row, int64_t column) const {
    return data + row * row_stride + column * column_stride;
  }

  const float* data;
  int64_t row_stride;
  int64_t column_stride;
};

struct AttentionBlock {
  // The most queries in a block, for the instruction set in use.
  static int64_t MostQueries();
  int64_t scratch_floats() const;

  // A query's result does not depend on the others in its block.
  void Run(float* scratch) const;

  int64_t queries;
  int64_t depth;
  // At least one.
  int64_t keys;
  int64_t value_depth;
  float scale;
  // [queries, depth], [keys, depth], [keys, value_depth] and [queries, keys].
  StridedMatrix q;
  StridedMatrix k;
  StridedMatrix v;
  StridedMatrix mask;
  // [queries, value_depth], whose rows are `out_stride` apart.
  float* out;
  int64_t out_stride;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_ATTENTION_BLOCK_H_
