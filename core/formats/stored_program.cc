#include "core/formats/stored_program.h"

#include <algorithm>
#include <limits>

#include "core/base/text.h"
#include "core/formats/file_kind.h"

namespace skiff {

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
  using enum DataType;
  constexpr std::pair<int, DataType> kCodes[] = {
      {0, kBool},    {1, kInt16},   {2, kInt32},  {3, kInt64}, {4, kFloat16},
      {5, kFloat32}, {6, kFloat64}, {20, kUint8}, {21, kInt8}, {22, kBfloat16}};
  for (const auto& [known, dtype] : kCodes) {
    if (known == code) return dtype;
  }
  if (code == 23 || code == 24) return Unimplemented("complex numbers are not supported");
  return Unimplemented("Paddle's dtype number ", code, " is not supported");
}

}  // namespace skiff
