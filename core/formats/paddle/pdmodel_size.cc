#include "core/formats/paddle/pdmodel_size.h"

#include <cstdint>

#include "core/formats/common/limits.h"
#include "google/protobuf/io/coded_stream.h"
#include "schema/paddle_program.pb.h"

namespace skiff {
namespace {

enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

// Calls `visit(number, contents)` for each length-delimited field of a message. Returns false at
// damage, and at a group, which the format does not use.
template <class Visitor>
bool ForEachPart(std::string_view message, const Visitor& visit) {
  const auto size = static_cast<int>(message.size());
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(message.data()),
                                               size);
  while (input.CurrentPosition() < size) {
    const uint32_t tag = input.ReadTag();
    const uint32_t type = tag & 7;
    uint64_t value = 0;
    if (type == kFixed64 || type == kFixed32) {
      if (!input.Skip(type == kFixed64 ? 8 : 4)) return false;
    } else if (tag == 0 || (type != kVarint && type != kDelimited) || !input.ReadVarint64(&value)) {
      return false;
    } else if (type == kDelimited) {
      const std::string_view contents = message.substr(input.CurrentPosition(), value);
      if (contents.size() != value || !visit(static_cast<int>(tag >> 3), contents)) return false;
      input.Skip(static_cast<int>(value));
    }
  }
  return true;
}

}  // namespace

absl::Status CheckPdmodelSize(std::string_view bytes) {
  int64_t blocks = 0;
  int64_t ops = 0;
  int64_t parts = 0;
  const auto in_op = [&](int /*number*/, std::string_view /*contents*/) {
    ++parts;
    return true;
  };
  const auto in_block = [&](int number, std::string_view contents) {
    if (number != paddle::Block::kOpsFieldNumber) return in_op(number, contents);
    ++ops;
    return ForEachPart(contents, in_op);
  };
  const auto in_program = [&](int number, std::string_view contents) {
    if (number != paddle::Program::kBlocksFieldNumber) return true;
    ++blocks;
    return ForEachPart(contents, in_block);
  };
  if (!ForEachPart(bytes, in_program)) return CutOrDamagedProgram();
  SKIFF_RETURN_IF_ERROR(CheckLimit(blocks, kMaxBlocks, "blocks"));
  SKIFF_RETURN_IF_ERROR(CheckLimit(ops, kMaxOps, "ops"));
  return CheckLimit(parts, std::ssize(bytes) / kMinBytesPerPart,
                    absl::StrCat("variables, operands and attributes in ", bytes.size(), " bytes"));
}

absl::Status CutOrDamagedProgram() {
  return DataLoss("the program is cut short or damaged; copy or download it again");
}

}  // namespace skiff
