#include <algorithm>
#include <memory>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/backends/common/packed_weights.h"
#include "core/device/cpu_context.h"
#include "core/formats/paddle/records.h"
#include "generated/args/indexing.h"

namespace skiff {
namespace {

struct HashedTable final : PackedWeights {
  explicit HashedTable(DenseTensor matrix) : rows(std::move(matrix)) {}

  std::string layout() const override { return "rows by id, float32"; }
  int64_t byte_size() const override {
    return rows.byte_size() + static_cast<int64_t>(row_of.capacity() * 2 * sizeof(int64_t));
  }

  absl::flat_hash_map<int64_t, int64_t> row_of;
  DenseTensor rows;
};

}  // namespace

PackResult SparseEmbeddingPackCpu(const SparseEmbeddingArgs& args) {
  ByteReader record(
      std::string_view(reinterpret_cast<const char*>(args.table.bytes()), args.table.size()));
  SKIFF_ASSIGN_OR_RETURN(const SparseTableHeader header, ReadSparseTableHeader(record));
  SKIFF_ASSIGN_OR_RETURN(DenseTensor rows,
                         ReadTensorElements(record, {header.rows, {}}, DataType::kFloat32));
  auto table = std::make_unique<HashedTable>(std::move(rows));
  for (int64_t row = 0; const int64_t id : header.ids) table->row_of[id] = row++;
  return table;
}

absl::Status SparseEmbeddingCpu(CpuContext& context, const SparseEmbeddingArgs& args) {
  std::unique_ptr<const PackedWeights> fresh;
  if (args.packed == nullptr) {
    SKIFF_ASSIGN_OR_RETURN(fresh, SparseEmbeddingPackCpu(args));
  }
  SKIFF_ASSIGN_OR_RETURN(const auto* table,
                         PackedAs<HashedTable>(fresh ? fresh.get() : args.packed));
  const int64_t width = table->rows.dim(1);
  Shape shape = args.x.shape();
  shape.push_back(width);
  SKIFF_RETURN_IF_ERROR(context.Allocate(args.out, shape));
  for (int64_t i = 0; i < args.x.size(); ++i) {
    const int64_t id = args.x.data<int64_t>()[i];
    const auto found = table->row_of.find(id);
    float* out = args.out.data<float>() + i * width;
    if (found == table->row_of.end() || (id == args.padding_idx && id != -1)) {
      std::fill_n(out, width, 0.0F);
    } else {
      std::copy_n(table->rows.data<float>() + found->second * width, width, out);
    }
  }
  return absl::OkStatus();
}

}  // namespace skiff
