#include "core/formats/onnx/outline.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/formats/common/limits.h"
#include "core/formats/onnx/op_order.h"
#include "core/formats/onnx/types.h"
#include "core/tensor/shape.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace skiff::onnx {
namespace {

namespace io = google::protobuf::io;

enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

// What a length-delimited field holds.
enum class Part {
  kModel,
  kFunction,
  kProgram,
  kOp,
  kAttribute,
  kTensor,
  kVariable,
  kType,
  kTensorType,
  kShape,
  // A message with no other inside.
  kLeaf,
  kElements,
};

struct Nesting {
  Part outer;
  int field;
  Part inner;
};

constexpr Nesting kNestings[] = {
    {Part::kModel, Model::kGraphFieldNumber, Part::kProgram},
    {Part::kModel, Model::kOpsetsFieldNumber, Part::kLeaf},
    {Part::kModel, Model::kMetadataFieldNumber, Part::kLeaf},
    {Part::kModel, Model::kFunctionsFieldNumber, Part::kFunction},
    {Part::kFunction, Function::kOpsFieldNumber, Part::kOp},
    {Part::kFunction, Function::kOpsetsFieldNumber, Part::kLeaf},
    {Part::kFunction, Function::kDefaultsFieldNumber, Part::kAttribute},
    {Part::kProgram, Program::kOpsFieldNumber, Part::kOp},
    {Part::kProgram, Program::kWeightsFieldNumber, Part::kTensor},
    {Part::kProgram, Program::kInputsFieldNumber, Part::kVariable},
    {Part::kProgram, Program::kOutputsFieldNumber, Part::kVariable},
    {Part::kOp, Op::kAttributesFieldNumber, Part::kAttribute},
    {Part::kAttribute, Attribute::kTensorFieldNumber, Part::kTensor},
    {Part::kAttribute, Attribute::kBodyFieldNumber, Part::kProgram},
    {Part::kTensor, Tensor::kExternalFieldNumber, Part::kLeaf},
    // A packed list of floats has the same bytes as their tensor.
    {Part::kTensor, Tensor::kFloatsFieldNumber, Part::kElements},
    {Part::kTensor, Tensor::kDoublesFieldNumber, Part::kElements},
    {Part::kTensor, Tensor::kRawFieldNumber, Part::kElements},
    {Part::kVariable, Variable::kTypeFieldNumber, Part::kType},
    {Part::kType, Variable::Type::kTensorFieldNumber, Part::kTensorType},
    {Part::kTensorType, Variable::TensorType::kShapeFieldNumber, Part::kShape},
    {Part::kShape, Variable::Shape::kDimsFieldNumber, Part::kLeaf},
};

std::optional<Part> PartIn(Part outer, int field) {
  for (const Nesting& nesting : kNestings) {
    if (nesting.outer == outer && nesting.field == field) return nesting.inner;
  }
  return std::nullopt;
}

absl::Status Damaged() {
  return DataLoss("the ONNX model is cut short or damaged; copy or download it again");
}

void AppendVarint(uint64_t value, std::string& bytes) {
  uint8_t buffer[10];
  bytes.append(buffer, io::CodedOutputStream::WriteVarint64ToArray(value, buffer));
}

class FileStream : public io::CopyingInputStream {
 public:
  explicit FileStream(ByteReader file) : file_(std::move(file)) {}

  int Read(void* buffer, int size) override {
    const int count = Clipped(size);
    return file_.Read(count, buffer).ok() ? count : -1;
  }
  int Skip(int size) override {
    const int count = Clipped(size);
    return file_.Skip(count).ok() ? count : 0;
  }

 private:
  int Clipped(int size) const {
    return static_cast<int>(std::min<int64_t>(size, file_.remaining()));
  }

  ByteReader file_;
};

class Outliner {
 public:
  explicit Outliner(const ByteReader& file) : file_(file), size_(file.size()) {}

  // Appends the fields up to byte `end` of the file, which lie within `depth` programs.
  absl::Status Copy(Part message, int64_t end, int depth, std::string& outline) {
    SKIFF_RETURN_IF_ERROR(Count(message, depth));
    while (input_.CurrentPosition() < end) {
      const uint32_t tag = input_.ReadTag();
      const uint32_t type = tag & 7;
      uint64_t number = 0;
      if (type == kFixed32 || type == kFixed64) {
        AppendVarint(tag, outline);
        SKIFF_RETURN_IF_ERROR(CopyBytes(type == kFixed32 ? 4 : 8, outline));
      } else if (tag == 0 || (type != kVarint && type != kDelimited) ||
                 !input_.ReadVarint64(&number)) {
        return Damaged();
      } else if (type == kVarint) {
        AppendVarint(tag, outline);
        AppendVarint(number, outline);
      } else {
        SKIFF_RETURN_IF_ERROR(CopyDelimited(message, tag, number, depth, outline));
      }
    }
    return input_.CurrentPosition() == end ? absl::OkStatus() : Damaged();
  }

 private:
  absl::Status Count(Part message, int depth) {
    ops_ += message == Part::kOp ? 1 : 0;
    if (ops_ > kMaxOps) return DataLoss("it has more ops than the limit of ", kMaxOps);
    if (++parts_ > size_ / kMinBytesPerOnnxPart + 64) return Damaged();
    return CheckLimit(depth - 1, kMaxBlockDepth, "levels of loops and branches");
  }

  absl::Status CopyDelimited(Part message, uint32_t tag, uint64_t length, int depth,
                             std::string& outline) {
    const int64_t first = input_.CurrentPosition();
    if (length > static_cast<uint64_t>(size_ - first)) {
      return DataLoss("the ONNX model is cut short: it ends at byte ", size_, ", but ", length,
                      " bytes should follow byte ", first, "; copy or download it again");
    }
    const std::optional<Part> part = PartIn(message, static_cast<int>(tag >> 3));
    if (part == Part::kElements) {
      AppendVarint(Tensor::kOffsetsFieldNumber << 3, outline);
      AppendVarint(first, outline);
      AppendVarint(Tensor::kLengthsFieldNumber << 3, outline);
      AppendVarint(length, outline);
      return input_.Skip(static_cast<int>(length)) ? absl::OkStatus() : Damaged();
    }
    std::string contents;
    SKIFF_RETURN_IF_ERROR(part ? Copy(*part, first + static_cast<int64_t>(length),
                                      depth + (part == Part::kProgram ? 1 : 0), contents)
                               : CopyBytes(static_cast<int>(length), contents));
    AppendVarint(tag, outline);
    AppendVarint(contents.size(), outline);
    outline += contents;
    return absl::OkStatus();
  }

  absl::Status CopyBytes(int count, std::string& outline) {
    outline.resize(outline.size() + count);
    return input_.ReadRaw(&outline[outline.size() - count], count) ? absl::OkStatus() : Damaged();
  }

  FileStream file_;
  io::CopyingInputStreamAdaptor buffered_{&file_};
  io::CodedInputStream input_{&buffered_};
  int64_t size_;
  int64_t parts_ = 0;
  int64_t ops_ = 0;
};

// Some exporters store each weight as a Constant op. Short lists stay ops: they are arguments, such
// as the scales of a resize, and loading computes with them.
void GatherWeights(Program& program) {
  constexpr int64_t kLongestArgument = 8;
  const auto holds_weight = [](const Op& op) {
    if (op.type() != "Constant" || !op.domain().empty() || op.outputs_size() != 1 ||
        op.attributes_size() != 1) {
      return false;
    }
    const absl::StatusOr<TensorInfo> info = InfoOf(op.attributes(0).tensor());
    return info.ok() && ElementCount(info->shape) > kLongestArgument;
  };
  auto& ops = *program.mutable_ops();
  const auto moved = std::stable_partition(ops.pointer_begin(), ops.pointer_end(),
                                           [&](const Op* op) { return !holds_weight(*op); });
  const auto kept = static_cast<int>(moved - ops.pointer_begin());
  for (int i = kept; i < ops.size(); ++i) {
    Tensor& weight = *program.add_weights() = ops[i].attributes(0).tensor();
    weight.set_name(ops[i].outputs(0));
  }
  ops.DeleteSubrange(kept, ops.size() - kept);
}

}  // namespace

absl::StatusOr<std::string> OutlineOf(const ByteReader& file) {
  SKIFF_RETURN_IF_ERROR(CheckLimit(file.size(), kMaxOnnxBytes, "bytes"));
  std::string outline;
  SKIFF_RETURN_IF_ERROR(Outliner(file).Copy(Part::kModel, file.size(), /*depth=*/0, outline));
  SKIFF_RETURN_IF_ERROR(CheckLimit(std::ssize(outline), kMaxProgramBytes, "bytes of ops"));
  return outline;
}

absl::StatusOr<Model> ParseOutline(std::string_view outline) {
  io::CodedInputStream input(reinterpret_cast<const uint8_t*>(outline.data()),
                             static_cast<int>(outline.size()));
  input.SetRecursionLimit(4 * kMaxBlockDepth);
  Model model;
  // The opsets follow the graph, so a file that is cut between its fields lacks one or the other.
  if (!model.ParseFromCodedStream(&input) || !model.has_graph() || model.opsets().empty()) {
    return Damaged();
  }
  GatherWeights(*model.mutable_graph());
  SortOps(model);
  return model;
}

}  // namespace skiff::onnx
