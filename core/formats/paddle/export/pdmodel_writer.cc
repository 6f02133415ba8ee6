// Writes .pdmodel files.
#include <limits>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/formats/paddle/export/written_program.h"
#include "core/formats/paddle/paddle_codes.h"
#include "schema/paddle_program.pb.h"

namespace skiff {
namespace {

using Attribute = paddle::Op::Attribute;
using Kind = WrittenVariable::Kind;

// The release whose ops and meanings the file has.
constexpr int64_t kPaddleVersion = 2'006'000;

void SetScalar(paddle::Op::Scalar& scalar, int64_t integer) {
  scalar.set_type(2);
  scalar.set_integer(integer);
}

void SetScalar(paddle::Op::Scalar& scalar, double real) {
  scalar.set_type(3);
  scalar.set_real(real);
}

template <class List>
void Fill(auto* repeated, const Argument& list) {
  for (const auto& member : std::get<List>(list)) *repeated->Add() = member;
}

Attribute& AddAttribute(paddle::Op& op, std::string_view name, StoredType type) {
  Attribute& attribute = *op.add_attributes();
  attribute.set_name(std::string(name));
  attribute.set_type(static_cast<int>(type));
  return attribute;
}

void AddAttribute(paddle::Op& op, const WrittenAttr& attr) {
  using enum StoredType;
  const Argument& value = attr.value;
  const Scalar number = AsNumber(value).value_or(0);
  Attribute& attribute = AddAttribute(op, attr.name, attr.type == kDataType ? kInt : attr.type);
  switch (attr.type) {
    case kDataType:
      return attribute.set_int32_value(IsNone(value) ? -1
                                                     : PaddleCodeOf(std::get<DataType>(value)));
    case kInt:
      return attribute.set_int32_value(static_cast<int32_t>(number.integer()));
    case kLong:
      return attribute.set_int64_value(number.integer());
    case kFloat:
      return attribute.set_float_value(static_cast<float>(number.real()));
    case kFloat64:
      return attribute.set_double_value(number.real());
    case kBoolean:
      return attribute.set_bool_value(number.integer() != 0);
    case kString:
      return attribute.set_string_value(std::get<std::string>(value));
    case kInts:
      return Fill<Ints>(attribute.mutable_int32_values(), value);
    case kLongs:
      return Fill<Ints>(attribute.mutable_int64_values(), value);
    case kFloats:
      return Fill<Floats>(attribute.mutable_float_values(), value);
    case kFloat64s:
      return Fill<Floats>(attribute.mutable_double_values(), value);
    case kStrings:
      return Fill<Strings>(attribute.mutable_string_values(), value);
    case kScalar:
      return number.is_integer() ? SetScalar(*attribute.mutable_scalar(), number.integer())
                                 : SetScalar(*attribute.mutable_scalar(), number.real());
    default:  // opgen allows no other type in this format.
      return;
  }
}

class PdmodelWriter {
 public:
  explicit PdmodelWriter(const WrittenProgram& program)
      : program_(program), names_(program.variables.size()) {
    for (const WrittenVariable& variable : program.variables) taken_.insert(variable.name);
    taken_.insert(program.vocabularies.begin(), program.vocabularies.end());
    feed_ = UnusedName("feed");
    fetch_ = UnusedName("fetch");
  }

  paddle::Program Write() {
    proto_.mutable_version()->set_number(kPaddleVersion);
    paddle::Block& block = AddBlock(-1);
    Declare(block, feed_, kFeedList).set_persistable(true);
    Declare(block, fetch_, kFetchList).set_persistable(true);
    for (const ValueId weight : program_.weights) NameOf(weight, block);
    for (const std::string& name : program_.vocabularies)
      Declare(block, name, kVocabulary).set_persistable(true);
    for (int column = 0; const ValueId input : program_.inputs) {
      AddPort(block, "feed", feed_, NameOf(input, block), column++);
      block.mutable_variables()->rbegin()->set_need_check_feed(true);
    }
    AddOps(program_.body, block);
    for (int column = 0; const auto& [name, output] : program_.outputs) {
      AddPort(block, "fetch", NameOf(output, block), fetch_, column++);
    }
    return std::move(proto_);
  }

 private:
  std::string UnusedName(std::string name) {
    while (!taken_.insert(name).second) name += '_';
    return name;
  }

  paddle::Block& AddBlock(int parent) {
    paddle::Block& block = *proto_.add_blocks();
    block.set_index(proto_.blocks_size() - 1);
    block.set_parent_index(parent);
    return block;
  }

  static paddle::Variable& Declare(paddle::Block& block, const std::string& name, StoredKind kind) {
    paddle::Variable& variable = *block.add_variables();
    variable.set_name(name);
    variable.mutable_type()->set_kind(kind);
    return variable;
  }

  // The first block to ask declares the variable. A branch or a loop lists all that its body shares
  // with the block around it, so that is the outermost one to use it.
  const std::string& NameOf(ValueId id, paddle::Block& block) {
    std::string& name = names_[id];
    if (!name.empty()) return name;
    const WrittenVariable& variable = program_.variables[id];
    name = variable.name.empty() ? UnusedName(absl::StrCat("tmp_", temporaries_++)) : variable.name;
    if (variable.kind == Kind::kScopes) return Declare(block, name, kStepScopes), name;

    const bool is_array = variable.kind == Kind::kArray;
    paddle::Variable& declared = Declare(block, name, is_array ? kTensorArray : kDenseTensor);
    declared.set_persistable(variable.kind == Kind::kWeight);
    declared.set_is_parameter(variable.kind == Kind::kWeight);
    paddle::Variable::Dense& dense = is_array ? *declared.mutable_type()->mutable_array()
                                              : *declared.mutable_type()->mutable_dense();
    dense.set_lod_level(variable.lod_level);
    dense.mutable_tensor()->set_dtype(PaddleCodeOf(variable.dtype));
    for (const int64_t size : variable.shape.value_or(Ints()))
      dense.mutable_tensor()->add_dims(size);
    return name;
  }

  static void AddPort(paddle::Block& block, std::string_view type, const std::string& from,
                      const std::string& to, int column) {
    paddle::Op& op = *block.add_ops();
    op.set_type(std::string(type));
    op.add_inputs()->set_name("X");
    op.mutable_inputs(0)->add_variables(from);
    op.add_outputs()->set_name("Out");
    op.mutable_outputs(0)->add_variables(to);
    AddAttribute(op, "col", StoredType::kInt).set_int32_value(column);
  }

  void AddSlot(const WrittenSlot& slot, paddle::Op::Slot& proto, paddle::Block& block) {
    proto.set_name(std::string(slot.name));
    for (const ValueId id : slot.variables) proto.add_variables(NameOf(id, block));
  }

  void AddOps(const WrittenBlock& body, paddle::Block& block) {
    for (const WrittenOp& written : body.ops) {
      paddle::Op op;
      op.set_type(std::string(written.type));
      for (const WrittenSlot& slot : written.inputs) {
        slot.is_attribute ? AddVariableAttribute(slot, op, block)
                          : AddSlot(slot, *op.add_inputs(), block);
      }
      for (const WrittenSlot& slot : written.outputs) AddSlot(slot, *op.add_outputs(), block);
      for (const WrittenAttr& attr : written.attrs) AddAttribute(op, attr);
      for (const WrittenBlock& inner : written.blocks) {
        AddAttribute(op, "sub_block", StoredType::kBlock).set_block(proto_.blocks_size());
        AddOps(inner, AddBlock(block.index()));
      }
      if (!written.is_declaration) *block.add_ops() = std::move(op);
    }
  }

  void AddVariableAttribute(const WrittenSlot& slot, paddle::Op& op, paddle::Block& block) {
    Attribute& attribute =
        AddAttribute(op, slot.name, slot.is_list ? StoredType::kVars : StoredType::kVar);
    for (const ValueId id : slot.variables) {
      *(slot.is_list ? attribute.add_variables() : attribute.mutable_variable()) =
          NameOf(id, block);
    }
  }

  const WrittenProgram& program_;
  paddle::Program proto_;
  // By ValueId; empty until the variable is declared.
  Strings names_;
  absl::flat_hash_set<std::string> taken_;
  std::string feed_;
  std::string fetch_;
  int64_t temporaries_ = 0;
};

}  // namespace

absl::StatusOr<std::string> SerializePdmodel(const WrittenProgram& program) {
  const paddle::Program proto = PdmodelWriter(program).Write();
  if (proto.ByteSizeLong() > std::numeric_limits<int32_t>::max()) {
    return Unimplemented("a program cannot be larger than 2 GiB");
  }
  return proto.SerializeAsString();
}

}  // namespace skiff
