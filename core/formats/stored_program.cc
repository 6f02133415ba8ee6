#include "core/formats/stored_program.h"

#include <algorithm>
#include <limits>

#include "core/base/text.h"
#include "core/formats/file_kind.h"

namespace skiff {
namespace {

constexpr std::pair<int, DataType> kPaddleCodes[] = {
    {0, DataType::kBool},     {1, DataType::kInt16},   {2, DataType::kInt32},
    {3, DataType::kInt64},    {4, DataType::kFloat16}, {5, DataType::kFloat32},
    {6, DataType::kFloat64},  {20, DataType::kUint8},  {21, DataType::kInt8},
    {22, DataType::kBfloat16}};
static_assert(std::size(kPaddleCodes) == kDataTypeCount);

}  // namespace

absl::StatusOr<StoredProgram> ReadProgram(ByteReader& file) {
  const FileKind kind = Identify(file);
  if (kind != FileKind::kPdmodel && kind != FileKind::kJson) {
    return WrongKindOfFile(kind, "a Paddle program");
  }
  if (file.size() > std::numeric_limits<int32_t>::max()) {
    return DataLoss("a program cannot be larger than 2 GiB");
  }
  SKIFF_ASSIGN_OR_RETURN(const std::string bytes, file.ReadString(file.size()));
  SKIFF_ASSIGN_OR_RETURN(StoredProgram program,
                         kind == FileKind::kJson ? ParsePir(bytes) : ParsePdmodel(bytes));
  if (program.outputs.empty()) {
    return DataLoss(
        "the program has no outputs, so it is cut short or was not saved for inference; export it "
        "with paddle.jit.save or paddle.static.save_inference_model");
  }
  std::ranges::stable_sort(program.weights, {},
                           [](const StoredPort& weight) -> auto& { return weight.info.name; });
  return program;
}

absl::StatusOr<DataType> DataTypeFromPaddleCode(int64_t code) {
  for (const auto& [known, dtype] : kPaddleCodes) {
    if (known == code) return dtype;
  }
  if (code == 23 || code == 24) return Unimplemented("complex numbers are not supported");
  return Unimplemented("Paddle's dtype number ", code, " is not supported");
}

int PaddleCodeOf(DataType dtype) {
  return std::ranges::find(kPaddleCodes, dtype, &std::pair<int, DataType>::second)->first;
}

}  // namespace skiff
