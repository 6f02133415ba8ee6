#include "core/formats/weights.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/formats/file_kind.h"
#include "core/formats/records.h"

namespace skiff {
namespace {

constexpr std::string_view kMismatch = "; these weights seem to belong to another model";

bool Matches(const TensorView& record, const TensorInfo& declared) {
  // Paddle's releases disagree on whether a lone number has shape [] or [1].
  const bool both_lone = record.rank() <= 1 && record.size() == 1 &&
                         (declared.shape.empty() || declared.shape == Ints{1});
  const auto fits = [](int64_t size, int64_t wanted) { return size == wanted || wanted == -1; };
  return record.dtype() == declared.dtype &&
         (both_lone || std::ranges::equal(record.shape(), declared.shape, fits));
}

absl::StatusOr<DenseTensor> ReadRecord(ByteReader& file, const TensorInfo& declared) {
  if (file.remaining() == 0) {
    return DataLoss("the file ends before it, so it is cut short or belongs to another model");
  }
  SKIFF_ASSIGN_OR_RETURN(const TensorHeader header, ReadTensorHeader(file));
  if (!Matches(header.tensor, declared)) {
    return DataLoss("the file holds ", header.tensor.Describe(), ", but the program declares ",
                    declared.dtype, ToString(IntList(declared.shape)), kMismatch);
  }
  return ReadTensorElements(file, header, header.tensor.dtype());
}

}  // namespace

absl::StatusOr<std::vector<DenseTensor>> ReadWeights(ByteReader& file,
                                                     absl::Span<const StoredPort> weights) {
  if (const FileKind kind = Identify(file); !weights.empty() && kind != FileKind::kWeights) {
    return WrongKindOfFile(kind, "a file of Paddle weights");
  }
  std::vector<DenseTensor> tensors;
  for (const StoredPort& weight : weights) {
    absl::StatusOr<DenseTensor> tensor = ReadRecord(file, weight.info);
    if (!tensor.ok()) {
      return WithContext(tensor.status(),
                         absl::StrCat("weight ", Quoted(weight.info.name), " (", tensors.size() + 1,
                                      " of ", weights.size(), ")"));
    }
    tensors.push_back(*std::move(tensor));
  }
  if (file.remaining() == 0) return tensors;
  return DataLoss(Counted(file.remaining(), "byte"), " are left after the program's ",
                  Counted(std::ssize(weights), "weight"), kMismatch);
}

}  // namespace skiff
