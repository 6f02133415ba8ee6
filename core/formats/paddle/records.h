// The records of Paddle's weights files. They follow one another with no names, count or padding,
// and nothing in a record says whether it is a tensor or a vocabulary. No reader allocates memory
// for more than the file still holds.
#ifndef SKIFF_CORE_FORMATS_PADDLE_RECORDS_H_
#define SKIFF_CORE_FORMATS_PADDLE_RECORDS_H_

#include <functional>
#include <vector>

#include "core/formats/common/byte_reader.h"
#include "core/formats/common/byte_writer.h"
#include "core/tensor/dense_tensor.h"
#include "skiff/lod.h"
#include "skiff/vocabulary.h"

namespace skiff {

// Copies elements from the memory of a device to the host.
using Downloader = std::function<absl::StatusOr<DenseTensor>(const TensorView& on_device)>;

// All that comes before a tensor's elements.
struct TensorHeader {
  // Its dtype and checked shape, without data. To pass over the record, skip its byte_size().
  TensorView tensor;
  // As it is stored: not checked against the shape.
  Lod lod;
};

absl::StatusOr<TensorHeader> ReadTensorHeader(ByteReader& file);

// All that comes before the rows of a sparse table, which Paddle calls SelectedRows.
struct SparseTableHeader {
  // One for each row.
  std::vector<int64_t> ids;
  // A matrix without data.
  TensorView rows;
};

absl::StatusOr<SparseTableHeader> ReadSparseTableHeader(ByteReader& file);

// Reads the elements that follow `header`, as `dtype`: the stored one, or any float dtype if that
// is one too. They are converted a block at a time, to the nearest value. A finite one that would
// become infinite is kInvalidArgument.
absl::StatusOr<DenseTensor> ReadTensorElements(ByteReader& file, const TensorHeader& header,
                                               DataType dtype);
// The same, into a tensor of the stored shape.
absl::Status ReadTensorElements(ByteReader& file, const TensorHeader& header,
                                const MutableTensorView& destination);

// Writes a whole record, byte for byte as Paddle does. The elements are stored as `dtype`, on the
// same terms as in reading. With `download` they are on a device, and come a block at a time.
absl::Status WriteTensorRecord(ByteWriter& file, const TensorView& tensor, DataType dtype,
                               const Lod& lod = {}, const Downloader& download = nullptr);
int64_t TensorRecordSize(const TensorView& tensor, DataType dtype, const Lod& lod);

// What `dtype` becomes when float16 is asked for: integers and booleans stay as they are.
constexpr DataType NarrowedToFloat16(DataType dtype) {
  return IsFloat(dtype) ? DataType::kFloat16 : dtype;
}

// As in Paddle, a token that is not UTF-8 is dropped, and the first of two equal ones counts.
// Unlike in Paddle, the others are kept as they are, and not put in Unicode's form NFD.
absl::StatusOr<Vocabulary> ReadVocabularyRecord(ByteReader& file);

// Fails on a token that is not UTF-8.
absl::Status WriteVocabularyRecord(ByteWriter& file, const Vocabulary& vocabulary);
int64_t VocabularyRecordSize(const Vocabulary& vocabulary);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_RECORDS_H_
