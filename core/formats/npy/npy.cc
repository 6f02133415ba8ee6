#include "core/formats/npy/npy.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/arithmetic.h"
#include "core/base/text.h"
#include "core/formats/common/file_kind.h"
#include "core/formats/common/limits.h"

namespace skiff {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

// By DataType. NumPy has no bfloat16.
constexpr std::array<std::string_view, kDataTypeCount> kTypeCodes = {"b1", "i1", "u1", "i2", "i4",
                                                                     "i8", "f2", "",   "f4", "f8"};

struct Header {
  DataType dtype = DataType::kFloat32;
  bool big_endian = false;
  bool fortran_order = false;
  Shape shape;
};

// The header is a Python dict. Returns the text after `key` and its colon.
std::string_view ValueOf(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos
             ? ""
             : absl::StripLeadingAsciiWhitespace(header.substr(colon + 1));
}

absl::StatusOr<Header> ParseHeader(std::string_view text) {
  Header header;
  header.fortran_order = ValueOf(text, "fortran_order").starts_with("True");

  std::string_view sizes = ValueOf(text, "shape");
  std::string_view type = ValueOf(text, "descr");
  if (!absl::ConsumePrefix(&sizes, "(") || type.size() < 2)
    return DataLoss("its header is damaged");
  for (const std::string_view size :
       absl::StrSplit(sizes.substr(0, sizes.find(')')), ',', absl::SkipWhitespace())) {
    if (!absl::SimpleAtoi(absl::StripSuffix(size, "L"), &header.shape.emplace_back())) {
      return DataLoss("its header is damaged");
    }
  }
  SKIFF_RETURN_IF_ERROR(CheckShape(header.shape));

  type = type.substr(1, type.find(type[0], 1) - 1);
  header.big_endian = type.starts_with('>');
  const auto* code =
      type.size() > 1 ? std::ranges::find(kTypeCodes, type.substr(1)) : kTypeCodes.end();
  if (code == kTypeCodes.end()) {
    return Unimplemented("NumPy type ", Quoted(type.substr(0, 40)),
                         " is not supported; convert the array with astype");
  }
  header.dtype = static_cast<DataType>(code - kTypeCodes.begin());
  return header;
}

// Copies elements whose first axis varies fastest, and which lie `stride` apart along it, into
// row-major order. Returns the end of what it wrote.
template <class T>
T* CopyReordered(const T* from, IntList shape, int64_t stride, T* to) {
  for (int64_t i = 0; i < shape[0]; ++i) {
    if (shape.size() == 1) {
      *to++ = from[i * stride];
    } else {
      to = CopyReordered(from + i * stride, shape.subspan(1), stride * shape[0], to);
    }
  }
  return to;
}

absl::StatusOr<DenseTensor> FromFortranOrder(const DenseTensor& stored) {
  if (stored.rank() < 2 || stored.empty()) return stored;
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(stored.dtype(), stored.shape()));
  VisitDataType(stored.dtype(), [&]<class T>() {
    CopyReordered(stored.data<T>(), stored.shape(), /*stride=*/1, tensor.data<T>());
  });
  return tensor;
}

}  // namespace

absl::StatusOr<DenseTensor> ReadNpy(ByteReader& file) {
  if (const FileKind kind = Identify(file); kind != FileKind::kNpy) {
    return WrongKindOfFile(kind, "a .npy file");
  }
  SKIFF_ASSIGN_OR_RETURN(const std::string preamble, file.ReadString(kMagic.size() + 2));
  const int version = static_cast<uint8_t>(preamble[kMagic.size()]);
  if (version < 1 || version > 3) {
    return Unimplemented("it has version ", version, " of the .npy format, and Skiff reads 1 to 3");
  }
  uint32_t header_bytes = 0;
  SKIFF_RETURN_IF_ERROR(file.Read(version == 1 ? 2 : 4, &header_bytes));
  SKIFF_RETURN_IF_ERROR(CheckLimit(header_bytes, kMaxNpyHeaderBytes, "bytes of header"));
  SKIFF_ASSIGN_OR_RETURN(const std::string text, file.ReadString(header_bytes));
  SKIFF_ASSIGN_OR_RETURN(const Header header, ParseHeader(text));

  SKIFF_RETURN_IF_ERROR(file.Require(ElementCount(header.shape) * SizeOf(header.dtype)));
  SKIFF_ASSIGN_OR_RETURN(DenseTensor tensor, DenseTensor::Allocate(header.dtype, header.shape));
  SKIFF_RETURN_IF_ERROR(file.Read(tensor.byte_size(), tensor.bytes()));
  NormalizeBools(tensor);
  if (header.big_endian) {
    const int64_t width = tensor.element_size();
    for (int64_t at = 0, end = tensor.byte_size(); at < end; at += width) {
      std::reverse(tensor.bytes() + at, tensor.bytes() + at + width);
    }
  }
  return header.fortran_order ? FromFortranOrder(tensor) : tensor;
}

absl::Status WriteNpy(const std::filesystem::path& path, const TensorView& tensor) {
  const std::string_view code = kTypeCodes[static_cast<int>(tensor.dtype())];
  if (code.empty())
    return Unimplemented(".npy files cannot hold ", tensor.dtype(), "; cast it first");
  std::string header =
      absl::StrCat("{'descr': '", tensor.element_size() == 1 ? "|" : "<", code,
                   "', 'fortran_order': False, 'shape': (", absl::StrJoin(tensor.shape(), ", "),
                   tensor.rank() == 1 ? "," : "", "), }");
  // The elements start at a multiple of 64 bytes, after a line feed.
  constexpr int64_t kPreambleBytes = kMagic.size() + 4;
  header.resize(RoundUp(kPreambleBytes + std::ssize(header) + 1, 64) - kPreambleBytes - 1, ' ');
  header += '\n';
  const char version_and_length[] = {1, 0, static_cast<char>(header.size()),
                                     static_cast<char>(header.size() >> 8)};
  return os::WriteFile(path, {kMagic,
                              {version_and_length, sizeof version_and_length},
                              header,
                              {tensor.data<char>(), static_cast<size_t>(tensor.byte_size())}});
}

}  // namespace skiff
