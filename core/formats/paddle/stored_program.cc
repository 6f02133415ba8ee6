#include "core/formats/paddle/stored_program.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/formats/common/file_kind.h"
#include "core/formats/common/limits.h"
#include "core/tensor/lod.h"

namespace skiff {
namespace {

absl::Status CheckIsProgram(const ByteReader& file) {
  const FileKind kind = Identify(file);
  if (!IsProgram(kind)) return WrongKindOfFile(kind, "a Paddle program");
  return CheckLimit(file.size(), kMaxProgramBytes, "bytes");
}

absl::Status CheckSlots(const std::vector<StoredSlot>& slots) {
  for (const StoredSlot& slot : slots) {
    SKIFF_RETURN_IF_ERROR(
        CheckLimit(std::ssize(slot.variables), kMaxListLength, "tensors in one list"));
    for (const std::string& name : slot.variables) SKIFF_RETURN_IF_ERROR(CheckName(name));
  }
  return absl::OkStatus();
}

absl::Status CheckOperands(const StoredBlock& block) {
  for (const StoredOp& op : block.ops) {
    SKIFF_RETURN_IF_ERROR(CheckName(op.type));
    SKIFF_RETURN_IF_ERROR(CheckSlots(op.inputs));
    SKIFF_RETURN_IF_ERROR(CheckSlots(op.outputs));
    for (const StoredBlock& inner : op.blocks) SKIFF_RETURN_IF_ERROR(CheckOperands(inner));
  }
  return absl::OkStatus();
}

}  // namespace

const Declaration* FindDeclaration(const Declarations& declarations, const std::string& variable) {
  const auto found = declarations.find(variable);
  return found != declarations.end() ? &found->second : nullptr;
}

absl::Status CheckName(std::string_view name) {
  return CheckLimit(std::ssize(name), kMaxNameBytes, "bytes in one name");
}

absl::Status CheckDeclaration(const TensorInfo& info) {
  SKIFF_RETURN_IF_ERROR(CheckName(info.name));
  absl::Status status = CheckLimit(std::ssize(info.shape), kMaxRank, "axes");
  status.Update(CheckLimit(static_cast<uint32_t>(info.lod_level), kMaxLodLevels, "levels of LoD"));
  return status.ok() ? status : WithContext(status, Quoted(info.name));
}

absl::StatusOr<std::string> ReadProgramBytes(ByteReader file) {
  SKIFF_RETURN_IF_ERROR(CheckIsProgram(file));
  return file.ReadString(file.size());
}

absl::StatusOr<StoredProgram> ParseProgram(std::string_view bytes) {
  const ByteReader file(bytes);
  SKIFF_RETURN_IF_ERROR(CheckIsProgram(file));
  SKIFF_ASSIGN_OR_RETURN(StoredProgram program,
                         Identify(file) == FileKind::kJson ? ParsePir(bytes) : ParsePdmodel(bytes));
  SKIFF_RETURN_IF_ERROR(CheckLimit(std::ssize(program.inputs), kMaxListLength, "inputs"));
  SKIFF_RETURN_IF_ERROR(CheckLimit(std::ssize(program.outputs), kMaxListLength, "outputs"));
  SKIFF_RETURN_IF_ERROR(CheckOperands(program.body));
  if (program.outputs.empty()) {
    return DataLoss(
        "the program has no outputs, so it is cut short or was not saved for inference; export it "
        "with paddle.jit.save or paddle.static.save_inference_model");
  }
  std::ranges::stable_sort(program.weights, {},
                           [](const StoredPort& weight) -> auto& { return weight.info.name; });
  return program;
}

}  // namespace skiff
