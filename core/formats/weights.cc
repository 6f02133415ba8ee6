#include "core/formats/weights.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/formats/file_kind.h"
#include "schema/paddle_program.pb.h"

namespace skiff {
namespace {

constexpr std::string_view kMismatch = "; these weights seem to belong to another model";

absl::Status ReadVersion(ByteReader& file) {
  SKIFF_ASSIGN_OR_RETURN(const auto version, file.ReadInteger<uint32_t>());
  if (version == 0) return absl::OkStatus();
  return DataLoss("the record is damaged: its version is ", version, ", not 0");
}

// Reads a record up to its elements, and returns a view without data.
absl::StatusOr<TensorView> ReadHeader(ByteReader& file) {
  SKIFF_RETURN_IF_ERROR(ReadVersion(file));
  SKIFF_ASSIGN_OR_RETURN(const auto lod_levels, file.ReadInteger<uint64_t>());
  for (uint64_t level = 0; level < lod_levels; ++level) {
    SKIFF_ASSIGN_OR_RETURN(const auto bytes, file.ReadInteger<uint64_t>());
    SKIFF_RETURN_IF_ERROR(file.Skip(bytes));
  }
  SKIFF_RETURN_IF_ERROR(ReadVersion(file));
  SKIFF_ASSIGN_OR_RETURN(const auto length, file.ReadInteger<uint32_t>());
  SKIFF_ASSIGN_OR_RETURN(const std::string bytes, file.ReadString(length));
  paddle::TensorType type;
  const bool parsed = type.ParseFromString(bytes);
  const Shape shape(type.dims().begin(), type.dims().end());
  if (!parsed || !CheckShape(shape).ok()) return DataLoss("the record's header is damaged");
  SKIFF_ASSIGN_OR_RETURN(const DataType dtype, DataTypeFromPaddleCode(type.dtype()));
  return TensorView(dtype, shape, nullptr);
}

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
  SKIFF_ASSIGN_OR_RETURN(const TensorView record, ReadHeader(file));
  if (!Matches(record, declared)) {
    return DataLoss("the file holds ", record.Describe(), ", but the program declares ",
                    declared.dtype, ToString(IntList(declared.shape)), kMismatch);
  }
  SKIFF_RETURN_IF_ERROR(file.Require(record.byte_size()));
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(record.dtype(), record.shape()));
  SKIFF_RETURN_IF_ERROR(file.Read(tensor.byte_size(), tensor.bytes()));
  NormalizeBools(tensor);
  return tensor;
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
