// Reads .pdmodel and __model__ files.
#include <map>
#include <utility>

#include "core/base/text.h"
#include "core/formats/common/limits.h"
#include "core/formats/paddle/pdmodel_size.h"
#include "core/formats/paddle/stored_program.h"
#include "core/ops/registry.h"
#include "core/ops/writing_spec.h"
#include "schema/paddle_program.pb.h"

namespace skiff {
namespace {

using Attribute = paddle::Op::Attribute;
using enum StoredType;

StoredType TypeOf(const Attribute& attribute) { return static_cast<StoredType>(attribute.type()); }

template <class List>
List Copy(const auto& repeated) {
  return List(repeated.begin(), repeated.end());
}

Scalar ScalarValue(const paddle::Op::Scalar& scalar) {
  if (scalar.has_real()) return scalar.real();
  return scalar.has_boolean() ? Scalar(scalar.boolean()) : Scalar(scalar.integer());
}

Argument ScalarsValue(const Attribute& attribute) {
  Ints ints;
  Floats reals;
  for (const paddle::Op::Scalar& scalar : attribute.scalars()) {
    const Scalar value = ScalarValue(scalar);
    if (value.is_integer()) ints.push_back(value.integer());
    reals.push_back(value.real());
  }
  return ints.size() == reals.size() ? Argument(std::move(ints)) : Argument(std::move(reals));
}

absl::StatusOr<Argument> ValueOf(const Attribute& attribute) {
  switch (TypeOf(attribute)) {
    case kInt:
      return int64_t{attribute.int32_value()};
    case kLong:
      return int64_t{attribute.int64_value()};
    case kFloat:
      return double{attribute.float_value()};
    case kFloat64:
      return attribute.double_value();
    case kBoolean:
      return attribute.bool_value();
    case kString:
      return attribute.string_value();
    case kInts:
      return Copy<Ints>(attribute.int32_values());
    case kLongs:
      return Copy<Ints>(attribute.int64_values());
    case kBooleans:
      return Copy<Ints>(attribute.bool_values());
    case kBlocks:
      return Copy<Ints>(attribute.blocks());
    case kFloats:
      return Copy<Floats>(attribute.float_values());
    case kFloat64s:
      return Copy<Floats>(attribute.double_values());
    case kStrings:
      return Copy<Strings>(attribute.string_values());
    case kScalars:
      return ScalarsValue(attribute);
    case kScalar: {
      const Scalar value = ScalarValue(attribute.scalar());
      return value.is_integer() ? Argument(value.integer()) : Argument(value.real());
    }
    default:
      return DataLoss("attribute ", Quoted(attribute.name()), " has unknown type ",
                      attribute.type());
  }
}

// Without the shape.
Declaration DeclarationOf(const paddle::Variable::Type& type) {
  using Kind = Declaration::Kind;
  if (type.kind() == kTensorArray) return {Kind::kArray};
  if (type.kind() == kVocabulary) return {Kind::kVocabulary};
  if (type.kind() == kSelectedRows) return {Kind::kSparseTable};
  if (type.kind() != kDenseTensor) return {Kind::kOther};
  if (IsComplexCode(type.dense().tensor().dtype())) return {Kind::kComplex};
  const absl::StatusOr<DataType> dtype = DataTypeFromPaddleCode(type.dense().tensor().dtype());
  return {.kind = Kind::kTensor,
          .dtype = dtype.ok() ? std::optional(*dtype) : std::nullopt,
          .lod_level = type.dense().lod_level()};
}

// The type of the one spelling that has `declares_array`.
std::string_view TypeThatDeclaresArrays() {
  for (const OpSpec* op : BuiltInOps()) {
    for (const SpellingSpec& spelling : op->spellings) {
      if (spelling.declares_array) return spelling.type;
    }
  }
  return {};
}

// In this format a tensor array exists by being declared. This is the op that that stands for.
StoredOp OpThatDeclares(const paddle::Variable& array) {
  static const std::string_view kType = TypeThatDeclaresArrays();
  return {.type = std::string(kType),
          .inputs = {},
          .outputs = {{"Out", {array.name()}}},
          .attrs = {{"dtype", int64_t{array.type().array().tensor().dtype()}}},
          .blocks = {}};
}

class PdmodelParser {
 public:
  explicit PdmodelParser(const paddle::Program& proto)
      : proto_(proto), block_is_used_(proto.blocks_size()) {}

  absl::StatusOr<StoredProgram> Parse() {
    program_.paddle_version = proto_.version().number();
    SKIFF_ASSIGN_OR_RETURN(program_.body, ParseBlock(0, 0));
    for (const paddle::Variable& variable : proto_.blocks(0).variables()) {
      const int kind = variable.type().kind();
      const bool is_saved =
          kind != kFeedList && kind != kFetchList && kind != kReader && kind != kRaw;
      if (!variable.persistable() || !is_saved) continue;
      if (kind == kVocabulary) {
        program_.vocabularies.push_back(variable.name());
      } else if (kind == kSelectedRows) {
        const TensorInfo record{variable.name(), DataType::kUint8, {-1}, /*has_rank=*/true};
        SKIFF_RETURN_IF_ERROR(CheckDeclaration(record));
        program_.weights.push_back({record, record.name});
      } else {
        SKIFF_ASSIGN_OR_RETURN(program_.weights.emplace_back(), PortOf(variable.name()));
      }
    }
    for (const auto& [column, name] : feeds_) {
      SKIFF_ASSIGN_OR_RETURN(program_.inputs.emplace_back(), PortOf(name));
    }
    for (const auto& [column, name] : fetches_) {
      SKIFF_ASSIGN_OR_RETURN(program_.outputs.emplace_back(), PortOf(name));
    }
    return std::move(program_);
  }

 private:
  using Columns = std::multimap<int64_t, std::string>;

  absl::StatusOr<StoredBlock> ParseBlock(int index, int depth) {
    if (index < 0 || index >= proto_.blocks_size() || block_is_used_[index]) {
      return DataLoss("block ", index, " does not exist, or is used twice");
    }
    if (depth > kMaxBlockDepth) return DataLoss("blocks nest deeper than ", kMaxBlockDepth);
    block_is_used_[index] = true;
    StoredBlock block;
    for (const paddle::Variable& variable : proto_.blocks(index).variables()) {
      if (Declare(variable).kind != Declaration::Kind::kArray) continue;
      block.ops.push_back(OpThatDeclares(variable));
    }
    for (const paddle::Op& proto : proto_.blocks(index).ops()) {
      SKIFF_ASSIGN_OR_RETURN(StoredOp op, ParseOp(proto, depth));
      if (op.type == "feed") {
        SKIFF_RETURN_IF_ERROR(AddColumn(op, op.outputs, feeds_));
      } else if (op.type == "fetch") {
        SKIFF_RETURN_IF_ERROR(AddColumn(op, op.inputs, fetches_));
      } else {
        block.ops.push_back(std::move(op));
      }
    }
    return block;
  }

  absl::StatusOr<StoredOp> ParseOp(const paddle::Op& proto, int depth) {
    StoredOp op;
    op.type = proto.type();
    for (const paddle::Op::Slot& slot : proto.inputs()) {
      op.inputs.push_back({slot.name(), Copy<Strings>(slot.variables())});
    }
    for (const paddle::Op::Slot& slot : proto.outputs()) {
      op.outputs.push_back({slot.name(), Copy<Strings>(slot.variables())});
    }
    for (const Attribute& attribute : proto.attributes()) {
      if (TypeOf(attribute) == kVar) {
        op.inputs.push_back({attribute.name(), {attribute.variable()}});
      } else if (TypeOf(attribute) == kVars) {
        op.inputs.push_back({attribute.name(), Copy<Strings>(attribute.variables())});
      } else if (TypeOf(attribute) == kBlock) {
        SKIFF_ASSIGN_OR_RETURN(op.blocks.emplace_back(), ParseBlock(attribute.block(), depth + 1));
      } else if (TypeOf(attribute) != kStrings || !IsBookkeeping(attribute.name())) {
        // That test skips the exporter's call stacks, which can be most of a file.
        SKIFF_ASSIGN_OR_RETURN(Argument value, ValueOf(attribute));
        op.attrs.emplace_back(attribute.name(), std::move(value));
      }
    }
    return op;
  }

  // The first declaration of a name counts, though a later one may add the shape.
  const Declaration& Declare(const paddle::Variable& variable) {
    variables_.emplace(variable.name(), &variable);
    Declaration& declaration =
        program_.declarations.try_emplace(variable.name(), DeclarationOf(variable.type()))
            .first->second;
    const auto& sizes = variable.type().dense().tensor().dims();
    if (!declaration.shape && !sizes.empty()) declaration.shape = Copy<Ints>(sizes);
    return declaration;
  }

  // Feeds and fetches stand in any order; their `col` is their position.
  static absl::Status AddColumn(const StoredOp& op, const std::vector<StoredSlot>& slots,
                                Columns& columns) {
    for (const auto& [name, value] : op.attrs) {
      if (name == "col" && slots.size() == 1 && slots[0].variables.size() == 1) {
        columns.emplace(AsNumber(value).value_or(0).integer(), slots[0].variables[0]);
        return absl::OkStatus();
      }
    }
    return DataLoss("a ", op.type, " op lacks its variable or its `col`");
  }

  absl::StatusOr<StoredPort> PortOf(const std::string& name) const {
    const auto found = variables_.find(name);
    if (found == variables_.end()) return DataLoss("variable ", Quoted(name), " is not declared");
    const paddle::Variable::Type& type = found->second->type();
    if (type.kind() != kDenseTensor) {
      return Unimplemented("variable ", Quoted(name), " is of Paddle's kind ", type.kind(),
                           "; only dense tensors can be inputs, outputs and weights");
    }
    const paddle::TensorType& tensor = type.dense().tensor();
    SKIFF_ASSIGN_OR_RETURN(const DataType dtype,
                           WithContext(DataTypeFromPaddleCode(tensor.dtype()), Quoted(name)));
    // An empty shape may only mean that none was recorded.
    TensorInfo info{name, dtype, Copy<Ints>(tensor.dims()), /*has_rank=*/!tensor.dims().empty(),
                    type.dense().lod_level()};
    SKIFF_RETURN_IF_ERROR(CheckDeclaration(info));
    return StoredPort{std::move(info), name};
  }

  const paddle::Program& proto_;
  std::vector<bool> block_is_used_;
  absl::flat_hash_map<std::string_view, const paddle::Variable*> variables_;
  Columns feeds_;
  Columns fetches_;
  StoredProgram program_;
};

}  // namespace

absl::StatusOr<StoredProgram> ParsePdmodel(std::string_view bytes) {
  SKIFF_RETURN_IF_ERROR(CheckPdmodelSize(bytes));
  google::protobuf::Arena arena;
  auto* proto = google::protobuf::Arena::Create<paddle::Program>(&arena);
  if (!proto->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return CutOrDamagedProgram();
  return PdmodelParser(*proto).Parse();
}

}  // namespace skiff
