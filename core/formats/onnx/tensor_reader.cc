#include "core/formats/onnx/tensor_reader.h"

#include <algorithm>
#include <system_error>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "core/base/arithmetic.h"
#include "core/base/text.h"
#include "core/formats/common/file_kind.h"
#include "core/formats/common/limits.h"
#include "core/formats/common/model_source.h"
#include "core/formats/onnx/types.h"

namespace skiff::onnx {
namespace {

namespace fs = std::filesystem;

// Some exporters write a file for each weight, and a process may not hold that many open.
constexpr size_t kMostOpenFiles = 8;

struct Extent {
  int64_t offset = 0;
  int64_t length = 0;
};

absl::Status WrongAmount(int64_t held, int64_t wanted, std::string_view unit) {
  return DataLoss("it holds ", Counted(held, unit), ", but its shape needs ", wanted);
}

absl::StatusOr<std::vector<Extent>> ExtentsOf(const Tensor& stored, int64_t wanted) {
  std::vector<Extent> extents;
  if (stored.is_external()) {
    Extent& extent = extents.emplace_back(0, wanted);
    for (const Entry& entry : stored.external()) {
      int64_t* number = entry.key() == "offset"   ? &extent.offset
                        : entry.key() == "length" ? &extent.length
                                                  : nullptr;
      if (number == nullptr || absl::SimpleAtoi(entry.value(), number)) continue;
      return DataLoss("its ", entry.key(), " is ", Quoted(entry.value()));
    }
  } else {
    for (int i = 0; i < std::min(stored.offsets_size(), stored.lengths_size()); ++i) {
      extents.emplace_back(stored.offsets(i), stored.lengths(i));
    }
  }
  int64_t held = 0;
  for (const auto [offset, length] : extents) {
    if (offset < 0 || length < 0 || length > wanted - held)
      return WrongAmount(length, wanted, "byte");
    held += length;
  }
  if (held != wanted) return WrongAmount(held, wanted, "byte");
  return extents;
}

// Each number has the bits of one element, at its low end.
template <class Number>
absl::StatusOr<DenseTensor> FromNumbers(const google::protobuf::RepeatedField<Number>& numbers,
                                        DataType dtype, IntList shape) {
  if (numbers.size() != ElementCount(shape) || SizeOf(dtype) > sizeof(Number) ||
      std::is_floating_point_v<Number> != (dtype >= DataType::kFloat32)) {
    return WrongAmount(numbers.size(), ElementCount(shape), absl::StrCat(dtype, " element"));
  }
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(dtype, shape));
  for (std::byte* to = tensor.bytes(); const Number& number : numbers) {
    to = std::copy_n(reinterpret_cast<const std::byte*>(&number), SizeOf(dtype), to);
  }
  return tensor;
}

absl::StatusOr<DenseTensor> FromLists(const Tensor& stored, DataType dtype, IntList shape) {
  if (dtype == DataType::kFloat32) return FromNumbers(stored.floats(), dtype, shape);
  if (dtype == DataType::kFloat64) return FromNumbers(stored.doubles(), dtype, shape);
  if (dtype == DataType::kInt64) return FromNumbers(stored.int64s(), dtype, shape);
  return FromNumbers(stored.int32s(), dtype, shape);
}

// `packed` has one uint16 in each element, or several narrower integers in each, the first lowest.
absl::StatusOr<DenseTensor> Unpacked(const TensorView& packed, const ElementType& type,
                                     const TensorInfo& info) {
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(info.dtype, info.shape));
  if (info.dtype == DataType::kInt32) {
    std::copy_n(packed.data<uint16_t>(), packed.size(), tensor.data<int32_t>());
    return tensor;
  }
  const int bits = type.narrow_bits;
  const int sign = type.is_signed ? 1 << (bits - 1) : 0;
  for (int64_t i = 0, size = tensor.size(); i < size; ++i) {
    const int field = packed.data<uint8_t>()[i * bits / 8] >> (i * bits % 8) & ((1 << bits) - 1);
    tensor.data<uint8_t>()[i] = static_cast<uint8_t>((field ^ sign) - sign);
  }
  return tensor;
}

bool IsWithin(const fs::path& file, const fs::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
}

}  // namespace

absl::StatusOr<DenseTensor> TensorReader::Read(const Tensor& stored) {
  SKIFF_ASSIGN_OR_RETURN(const TensorInfo info, InfoOf(stored));
  SKIFF_ASSIGN_OR_RETURN(const ElementType type, ElementTypeOf(stored.dtype()));
  DataType dtype = info.dtype;
  Shape shape(info.shape.begin(), info.shape.end());
  if (type.narrow_bits == 16) {
    dtype = DataType::kInt16;
  } else if (type.narrow_bits != 0) {
    shape = {DivideRoundingUp(ElementCount(shape) * type.narrow_bits, 8)};
  }
  const bool is_in_bytes = stored.is_external() || !stored.offsets().empty();
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, is_in_bytes ? ReadBytes(stored, dtype, shape)
                                                         : FromLists(stored, dtype, shape));
  NormalizeBools(tensor);
  return type.narrow_bits != 0 ? Unpacked(tensor, type, info) : std::move(tensor);
}

TensorReader TensorReader::Again() const {
  TensorReader reader = *this;
  reader.bytes_read_ = 0;
  return reader;
}

absl::StatusOr<DenseTensor> TensorReader::ReadBytes(const Tensor& stored, DataType dtype,
                                                    IntList shape) {
  const int64_t bytes = ElementCount(shape) * static_cast<int64_t>(SizeOf(dtype));
  SKIFF_ASSIGN_OR_RETURN(const std::vector<Extent> extents, ExtentsOf(stored, bytes));
  const std::string location = LocationOf(stored);
  const std::string file_name =
      stored.is_external() ? "data file " + Quoted(location) : "the model's file";
  SKIFF_ASSIGN_OR_RETURN(const ByteReader file, stored.is_external()
                                                    ? WithContext(OpenExternal(location), file_name)
                                                    : model_);
  for (const auto [offset, length] : extents) {
    if (offset <= file.size() && length <= file.size() - offset) continue;
    if (const FileKind kind = Identify(file);
        kind == FileKind::kGitLfsPointer || kind == FileKind::kWebPage) {
      return DataLoss(file_name, ": ", Describe(kind));
    }
    return DataLoss(file_name, " is cut short: it ends at byte ", file.size(), ", but ", length,
                    " bytes should follow byte ", offset, "; copy or download it again");
  }
  bytes_read_ += bytes;
  SKIFF_RETURN_IF_ERROR(CheckLimit(bytes_read_, kMaxWeightSharing * file_bytes_,
                                   absl::StrCat("bytes of weights in ", file_bytes_, " of files")));

  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(dtype, shape));
  for (std::byte* to = tensor.bytes(); const auto [offset, length] : extents) {
    ByteReader reader = file;
    SKIFF_RETURN_IF_ERROR(reader.Skip(offset));
    SKIFF_RETURN_IF_ERROR(WithContext(reader.Read(length, to), file_name));
    const size_t checksum = ChecksumOf(std::string_view(reinterpret_cast<char*>(to), length));
    if (checksums_.try_emplace({location, offset, length}, checksum).first->second != checksum) {
      return WasWrittenTo(file_name);
    }
    to += length;
  }
  return tensor;
}

absl::StatusOr<ByteReader> TensorReader::OpenExternal(const std::string& location) {
  if (const auto open = open_.find(location); open != open_.end()) return open->second;
  if (given_ && (given_->size() == 0 || !open_.empty())) {
    return InvalidArgument(open_.empty() ? "give its contents as the weights, or load"
                                         : "the model has several, so load",
                           " the model from its path");
  }
  SKIFF_ASSIGN_OR_RETURN(const fs::path path, given_ ? fs::path() : PathOf(location));
  SKIFF_ASSIGN_OR_RETURN(ByteReader file, given_ ? *given_ : ByteReader::Open(path));
  if (paths_.insert(path).second) file_bytes_ += file.size();
  if (open_.size() < kMostOpenFiles) open_.emplace(location, file);
  return file;
}

// A download cache holds links, in one folder, to files in another. So the data may also lie beside
// the file that the model's own link leads to.
absl::StatusOr<fs::path> TensorReader::PathOf(const std::string& location) const {
  const fs::path relative =
      PathFromUtf8(absl::StrReplaceAll(location, {{"\\", "/"}})).lexically_normal();
  absl::Status outside = InvalidArgument("it is not inside the model's folder");
  if (relative.empty() || relative.has_root_path() || *relative.begin() == ".." ||
      absl::StrContains(location, '\0')) {
    return outside;
  }
  const fs::path folder = os::RealPath(path_.parent_path()).value_or(path_.parent_path());
  const fs::path store = os::RealPath(path_).value_or(path_).parent_path();
  absl::StatusOr<fs::path> file = os::RealPath(path_.parent_path() / relative);
  if (!file.ok())
    return NotFound(file.status().message(), "; it should be in ", Quoted(path_.parent_path()));
  if (!IsWithin(*file, folder) && !IsWithin(*file, store)) return outside;
  return file;
}

std::string LocationOf(const Tensor& stored) {
  const auto entry = std::ranges::find(stored.external(), "location", &Entry::key);
  return stored.is_external() && entry != stored.external().end() ? entry->value() : "";
}

}  // namespace skiff::onnx
