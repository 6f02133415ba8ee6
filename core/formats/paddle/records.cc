#include "core/formats/paddle/records.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/text.h"
#include "core/formats/paddle/stored_program.h"
#include "core/tensor/lod.h"
#include "schema/paddle_program.pb.h"

namespace skiff {
namespace {

// How many elements are converted, or fetched from a device, at once.
constexpr int64_t kBlockElements = int64_t{1} << 18;

// Far more than the dtype and kMaxRank sizes take.
constexpr uint32_t kMaxTypeBytes = 1024;

constexpr uint32_t kVersion = 0;

// A token is stored between its length and its id.
constexpr uint64_t kBytesAroundToken = sizeof(uint64_t) + sizeof(int32_t);

absl::Status ReadVersion(ByteReader& file) {
  SKIFF_ASSIGN_OR_RETURN(const auto version, file.ReadInteger<uint32_t>());
  if (version == kVersion) return absl::OkStatus();
  return DataLoss("the record is damaged: its version is ", version, ", not ", kVersion);
}

absl::StatusOr<Lod> ReadLod(ByteReader& file) {
  SKIFF_ASSIGN_OR_RETURN(const auto levels, file.ReadInteger<uint64_t>());
  if (levels > kMaxLodLevels) {
    return DataLoss("the record is damaged: it has ", levels, " levels of LoD, and the limit is ",
                    kMaxLodLevels);
  }
  Lod lod(levels);
  for (std::vector<int64_t>& offsets : lod) {
    SKIFF_ASSIGN_OR_RETURN(const auto bytes, file.ReadInteger<uint64_t>());
    SKIFF_RETURN_IF_ERROR(file.Require(bytes));
    if (bytes % sizeof(int64_t) != 0) return DataLoss("the record's LoD is damaged");
    offsets.resize(bytes / sizeof(int64_t));
    SKIFF_RETURN_IF_ERROR(file.Read(static_cast<int64_t>(bytes), offsets.data()));
  }
  return lod;
}

absl::StatusOr<TensorView> ReadType(ByteReader& file) {
  SKIFF_RETURN_IF_ERROR(ReadVersion(file));
  SKIFF_ASSIGN_OR_RETURN(const auto length, file.ReadInteger<uint32_t>());
  constexpr std::string_view kDamaged = "the record's header is damaged";
  if (length > kMaxTypeBytes) return DataLoss(kDamaged);
  SKIFF_ASSIGN_OR_RETURN(const std::string bytes, file.ReadString(length));
  paddle::TensorType type;
  const bool parsed = type.ParseFromString(bytes) && type.has_dtype();
  const Shape shape(type.dims().begin(), type.dims().end());
  if (!parsed || !CheckShape(shape).ok()) return DataLoss(kDamaged);
  SKIFF_ASSIGN_OR_RETURN(const DataType dtype, DataTypeFromPaddleCode(type.dtype()));
  return TensorView(dtype, shape, nullptr);
}

std::string EncodeType(DataType dtype, IntList shape) {
  paddle::TensorType type;
  type.set_dtype(PaddleCodeOf(dtype));
  type.mutable_dims()->Add(shape.begin(), shape.end());
  return type.SerializeAsString();
}

absl::Status WriteHeader(ByteWriter& file, DataType dtype, IntList shape, const Lod& lod) {
  if (lod.size() > kMaxLodLevels) {
    return InvalidArgument("it has ", lod.size(), " levels of LoD, and the limit is ",
                           kMaxLodLevels);
  }
  SKIFF_RETURN_IF_ERROR(file.WriteInteger(kVersion));
  SKIFF_RETURN_IF_ERROR(file.WriteInteger<uint64_t>(lod.size()));
  for (const std::vector<int64_t>& offsets : lod) {
    const int64_t bytes = std::ssize(offsets) * int64_t{sizeof(int64_t)};
    SKIFF_RETURN_IF_ERROR(file.WriteInteger(bytes));
    SKIFF_RETURN_IF_ERROR(file.Write(offsets.data(), bytes));
  }
  const std::string bytes = EncodeType(dtype, shape);
  SKIFF_RETURN_IF_ERROR(file.WriteInteger(kVersion));
  SKIFF_RETURN_IF_ERROR(file.WriteInteger(static_cast<uint32_t>(bytes.size())));
  return file.Write(bytes);
}

template <class To, class From>
absl::Status ConvertFloats(const From* from, int64_t count, To* to) {
  for (int64_t i = 0; i < count; ++i) {
    to[i] = ConvertElement<To>(from[i]);
    const auto value = static_cast<Computed<From>>(from[i]);
    if (std::isinf(static_cast<Computed<To>>(to[i])) && !std::isinf(value)) [[unlikely]] {
      return InvalidArgument("it holds ", ShortestText(value), ", which is too large for ",
                             DataTypeOf<To>());
    }
  }
  return absl::OkStatus();
}

absl::Status ConvertFloats(const TensorView& from, DataType dtype, void* to) {
  if (!IsFloat(from.dtype()) || !IsFloat(dtype)) {
    return InvalidArgument("it holds ", from.dtype(), ", which is not converted to ", dtype);
  }
  return VisitAmong<Float16, Bfloat16, float, double>(from.dtype(), [&]<class From> {
    return VisitAmong<Float16, Bfloat16, float, double>(dtype, [&]<class To> {
      return ConvertFloats(from.data<From>(), from.size(), static_cast<To*>(to));
    });
  });
}

// Room for the largest block of `tensor`, as `dtype`.
absl::StatusOr<DenseTensor> AllocateBlock(const TensorView& tensor, DataType dtype) {
  return DenseTensor::Allocate(dtype, {std::min(tensor.size(), kBlockElements)});
}

// Calls `visit` with each block of the elements of `tensor`.
absl::Status ForEachBlock(const TensorView& tensor,
                          absl::FunctionRef<absl::Status(const TensorView&)> visit) {
  for (int64_t start = 0, size = tensor.size(); start < size; start += kBlockElements) {
    const TensorView block(tensor.dtype(), {std::min(kBlockElements, size - start)},
                           tensor.bytes() + start * tensor.element_size());
    SKIFF_RETURN_IF_ERROR(visit(block));
  }
  return absl::OkStatus();
}

absl::Status WriteElements(ByteWriter& file, const TensorView& tensor, DataType dtype) {
  if (dtype == tensor.dtype()) return file.Write(tensor.bytes(), tensor.byte_size());
  SKIFF_ASSIGN_OR_RETURN(const DenseTensor converted, AllocateBlock(tensor, dtype));
  return ForEachBlock(tensor, [&](const TensorView& block) {
    SKIFF_RETURN_IF_ERROR(ConvertFloats(block, dtype, converted.bytes()));
    return file.Write(converted.bytes(), block.size() * converted.element_size());
  });
}

}  // namespace

absl::StatusOr<TensorHeader> ReadTensorHeader(ByteReader& file) {
  SKIFF_RETURN_IF_ERROR(ReadVersion(file));
  SKIFF_ASSIGN_OR_RETURN(Lod lod, ReadLod(file));
  SKIFF_ASSIGN_OR_RETURN(TensorView tensor, ReadType(file));
  return TensorHeader{.tensor = std::move(tensor), .lod = std::move(lod)};
}

absl::StatusOr<SparseTableHeader> ReadSparseTableHeader(ByteReader& file) {
  SKIFF_RETURN_IF_ERROR(ReadVersion(file));
  SKIFF_ASSIGN_OR_RETURN(const auto count, file.ReadInteger<uint64_t>());
  if (count > file.remaining() / sizeof(int64_t)) {
    return DataLoss("the file is cut short, or this is no sparse table");
  }
  std::vector<int64_t> ids(count);
  SKIFF_RETURN_IF_ERROR(file.Read(std::ssize(ids) * int64_t{sizeof(int64_t)}, ids.data()));
  // The number of rows that a dense table would have. Ids that are hashes exceed it.
  SKIFF_RETURN_IF_ERROR(file.Skip(sizeof(int64_t)));
  SKIFF_ASSIGN_OR_RETURN(TensorView rows, ReadType(file));
  if (rows.rank() != 2 || rows.dim(0) < std::ssize(ids)) {
    return DataLoss("the sparse table has ", Counted(count, "id"), ", and holds ", rows.Describe());
  }
  return SparseTableHeader{std::move(ids), std::move(rows)};
}

absl::StatusOr<DenseTensor> ReadTensorElements(ByteReader& file, const TensorHeader& header,
                                               DataType dtype) {
  SKIFF_RETURN_IF_ERROR(file.Require(header.tensor.byte_size()));
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(dtype, header.tensor.shape()));
  SKIFF_RETURN_IF_ERROR(ReadTensorElements(file, header, tensor));
  return tensor;
}

absl::Status ReadTensorElements(ByteReader& file, const TensorHeader& header,
                                const MutableTensorView& destination) {
  if (destination.dtype() == header.tensor.dtype()) {
    SKIFF_RETURN_IF_ERROR(file.Read(destination.byte_size(), destination.bytes()));
    NormalizeBools(destination);
    return absl::OkStatus();
  }
  SKIFF_ASSIGN_OR_RETURN(DenseTensor stored, AllocateBlock(destination, header.tensor.dtype()));
  return ForEachBlock(destination, [&](const TensorView& block) {
    stored.set_shape(block.shape());
    SKIFF_RETURN_IF_ERROR(file.Read(stored.byte_size(), stored.bytes()));
    return ConvertFloats(stored, block.dtype(), const_cast<std::byte*>(block.bytes()));
  });
}

absl::Status WriteTensorRecord(ByteWriter& file, const TensorView& tensor, DataType dtype,
                               const Lod& lod, const Downloader& download) {
  SKIFF_RETURN_IF_ERROR(WriteHeader(file, dtype, tensor.shape(), lod));
  if (download == nullptr) return WriteElements(file, tensor, dtype);
  return ForEachBlock(tensor, [&](const TensorView& block) -> absl::Status {
    SKIFF_ASSIGN_OR_RETURN(const DenseTensor on_host, download(block));
    return WriteElements(file, on_host, dtype);
  });
}

int64_t TensorRecordSize(const TensorView& tensor, DataType dtype, const Lod& lod) {
  size_t bytes = 2 * sizeof kVersion + sizeof(uint64_t) + sizeof(uint32_t) +
                 EncodeType(dtype, tensor.shape()).size();
  for (const std::vector<int64_t>& offsets : lod) bytes += (1 + offsets.size()) * sizeof(int64_t);
  return static_cast<int64_t>(bytes + tensor.size() * SizeOf(dtype));
}

absl::StatusOr<Vocabulary> ReadVocabularyRecord(ByteReader& file) {
  SKIFF_ASSIGN_OR_RETURN(const auto count, file.ReadInteger<uint64_t>());
  if (count > file.remaining() / kBytesAroundToken) {
    return DataLoss("the file is cut short, or this is no vocabulary: ", count,
                    " tokens cannot fit in the ", Counted(file.remaining(), "byte"), " left");
  }
  Vocabulary vocabulary;
  for (uint64_t entry = 0; entry < count; ++entry) {
    SKIFF_ASSIGN_OR_RETURN(const auto length, file.ReadInteger<uint64_t>());
    SKIFF_ASSIGN_OR_RETURN(std::string token, file.ReadString(length));
    SKIFF_ASSIGN_OR_RETURN(const auto id, file.ReadInteger<int32_t>());
    if (IsUtf8(token)) vocabulary.emplace(std::move(token), id);
  }
  return vocabulary;
}

absl::Status WriteVocabularyRecord(ByteWriter& file, const Vocabulary& vocabulary) {
  SKIFF_RETURN_IF_ERROR(file.WriteInteger<uint64_t>(vocabulary.size()));
  for (const auto& [token, id] : vocabulary) {
    if (!IsUtf8(token)) {
      return InvalidArgument("token ", Quoted(token), " is not UTF-8");
    }
    SKIFF_RETURN_IF_ERROR(file.WriteInteger<uint64_t>(token.size()));
    SKIFF_RETURN_IF_ERROR(file.Write(token));
    SKIFF_RETURN_IF_ERROR(file.WriteInteger(id));
  }
  return absl::OkStatus();
}

int64_t VocabularyRecordSize(const Vocabulary& vocabulary) {
  size_t bytes = sizeof(uint64_t);
  for (const auto& [token, id] : vocabulary) bytes += kBytesAroundToken + token.size();
  return static_cast<int64_t>(bytes);
}

}  // namespace skiff
