// Writes the JSON programs of Paddle 3.
#include <cmath>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/formats/paddle/export/written_program.h"
#include "core/formats/paddle/paddle_codes.h"
#include "nlohmann/json.hpp"

namespace skiff {
namespace {

using Json = nlohmann::json;
using Kind = WrittenVariable::Kind;

// The first version. Every release of Paddle 3 upgrades it as it loads.
constexpr int kVersion = 1;

Json Tagged(std::string_view tag, Json data) { return {{"#", tag}, {"D", std::move(data)}}; }

Json Real(std::string_view tag, double value) {
  if (std::isfinite(value)) return Tagged(tag, value);
  return {{"#", tag}, {"VD", std::isnan(value) ? "NAN" : value > 0 ? "INF" : "-INF"}};
}

Json AttributeValue(StoredType type, const Argument& value);

template <class List>
Json Array(StoredType member_type, const Argument& list) {
  Json members = Json::array();
  for (const auto& member : std::get<List>(list))
    members.push_back(AttributeValue(member_type, member));
  return Tagged("0.a_array", std::move(members));
}

Json AttributeValue(StoredType type, const Argument& value) {
  using enum StoredType;
  const Scalar number = AsNumber(value).value_or(0);
  switch (type) {
    case kInt:
      return Tagged("0.a_i32", number.integer());
    case kLong:
      return Tagged("0.a_i64", number.integer());
    case kFloat:
      return Real("0.a_f32", number.real());
    case kFloat64:
      return Real("0.a_f64", number.real());
    case kBoolean:
      return Tagged("0.a_bool", number.integer() != 0);
    case kString:
      return Tagged("0.a_str", std::get<std::string>(value));
    case kInts:
      return Array<Ints>(kInt, value);
    case kLongs:
      return Array<Ints>(kLong, value);
    case kFloats:
      return Array<Floats>(kFloat, value);
    case kFloat64s:
      return Array<Floats>(kFloat64, value);
    case kStrings:
      return Array<Strings>(kString, value);
    case kIntArray:
      return Tagged("1.a_intarray", std::get<Ints>(value));
    case kDataType:
      return Tagged("1.a_dtype", AsText(value).value_or("Undefined(ALL_DTYPE)"));
    default:  // A place: opgen allows no other type in this format.
      return Tagged("1.a_place", {0, 0, ""});
  }
}

Json Named(std::string_view name, Json value) { return {{"N", name}, {"AT", std::move(value)}}; }

Json AllTrue(std::string_view name, size_t count) {
  return Named(name, Tagged("0.a_array", Json(count, Tagged("0.a_bool", true))));
}

class PirWriter {
 public:
  explicit PirWriter(const WrittenProgram& program)
      : program_(program), ids_(program.variables.size()) {}

  Json Write() {
    Json region = OpenRegion();
    Json& ops = region["blocks"][0]["ops"];
    for (const ValueId weight : program_.weights) ops.push_back(Parameter(weight));
    for (const ValueId input : program_.inputs) {
      const WrittenVariable& variable = program_.variables[input];
      AddOp({.type = "data",
             .outputs = {{"", {input}}},
             .attrs = {{"name", StoredType::kString, variable.name},
                       {"shape", StoredType::kIntArray, ShapeOf(variable)},
                       {"dtype", StoredType::kDataType, variable.dtype},
                       {"place", StoredType::kPlace, {}}}},
            ops);
    }
    for (const WrittenOp& op : program_.body.ops) AddOp(op, ops);
    for (int64_t column = 0; const auto& [name, output] : program_.outputs) {
      AddOp({"fetch",
             {{"", {output}}},
             {{"", {output}}},
             {{"name", StoredType::kString, name}, {"col", StoredType::kInt, column++}}},
            ops);
      ops.back()["OA"].push_back(AllTrue("persistable", 1));
    }
    return {{"base_code", {{"magic", "pir"}, {"trainable", true}, {"version", kVersion}}},
            {"program", {{"regions", Json::array({std::move(region)})}}}};
  }

 private:
  // PIR has no word for an unknown rank; Paddle itself gives one unknown size.
  static Ints ShapeOf(const WrittenVariable& variable) { return variable.shape.value_or(Ints{-1}); }

  Json TypeOf(ValueId id) const {
    const WrittenVariable& variable = program_.variables[id];
    const Json element = {{"#", PirTagOf(variable.dtype)}};
    return variable.kind == Kind::kArray
               ? Tagged("1.t_dense_tensor_array", {element, ShapeOf(variable), "NCHW"})
               : Tagged("0.t_dtensor", {element, ShapeOf(variable), "NCHW",
                                        Json(variable.lod_level, Json::array()), 0});
  }

  Json ListTypeOf(const ValueList& ids) const {
    Json types = Json::array();
    for (const ValueId id : ids) types.push_back(TypeOf(id));
    return Tagged("0.t_vec", std::move(types));
  }

  Json NewResult(Json type) { return {{"%", ++last_id_}, {"TT", std::move(type)}}; }

  // A variable that is written again, in place, goes on under its first id.
  Json Define(ValueId id) {
    Json result = NewResult(TypeOf(id));
    if (ids_[id] == 0) ids_[id] = last_id_;
    return result;
  }

  Json Operands(const ValueList& ids) const {
    Json operands = Json::array();
    for (const ValueId id : ids) operands.push_back({{"%", ids_[id]}});
    return operands;
  }

  static Json Op(std::string_view tag, Json operands, Json results,
                 Json attributes = Json::array()) {
    Json flags = Json::array();
    if (!results.empty()) flags.push_back(AllTrue("stop_gradient", results.size()));
    return {{"#", tag},
            {"A", std::move(attributes)},
            {"I", std::move(operands)},
            {"O", std::move(results)},
            {"OA", std::move(flags)}};
  }

  Json Parameter(ValueId weight) {
    return {{"#", "p"},
            {"A", {0, 1, 1, program_.variables[weight].name}},
            {"DA", Json::array()},
            {"O", Define(weight)},
            {"OA", {1, 0, 1}},
            {"QA", Json::array()}};
  }

  // A list is one value, which builtin ops pack before the op and unpack after it.
  void AddOp(const WrittenOp& written, Json& ops) {
    Json operands = Json::array();
    for (const WrittenSlot& slot : written.inputs) {
      if (slot.is_list) {
        ops.push_back(Op("0.combine", Operands(slot.variables),
                         Json::array({NewResult(ListTypeOf(slot.variables))})));
      }
      operands.push_back({{"%", slot.is_list             ? last_id_
                                : slot.variables.empty() ? 0
                                                         : ids_[slot.variables[0]]}});
    }
    Json attributes = Json::array();
    for (const WrittenAttr& attr : written.attrs) {
      attributes.push_back(Named(attr.name, AttributeValue(attr.type, attr.value)));
    }
    Json results = Json::array();
    for (const WrittenSlot& slot : written.outputs) {
      results.push_back(slot.is_list ? NewResult(ListTypeOf(slot.variables))
                                     : Define(slot.variables[0]));
    }
    Json op = Op(absl::StrCat(written.is_custom ? "3." : "1.", written.type), std::move(operands),
                 results, std::move(attributes));
    for (const WrittenBlock& block : written.blocks) op["regions"].push_back(Region(block));
    ops.push_back(std::move(op));
    for (size_t i = 0; i < results.size(); ++i) {
      if (!written.outputs[i].is_list) continue;
      Json members = Json::array();
      for (const ValueId id : written.outputs[i].variables) members.push_back(Define(id));
      ops.push_back(Op("0.split", Json::array({{{"%", results[i]["%"]}}}), std::move(members)));
    }
  }

  Json OpenRegion() {
    const int64_t number = regions_++;
    const Json block = {
        {"#", absl::StrCat("block_", number)}, {"args", Json::array()}, {"ops", Json::array()}};
    return {{"#", absl::StrCat("region_", number)}, {"blocks", Json::array({block})}};
  }

  Json Region(const WrittenBlock& body) {
    Json region = OpenRegion();
    Json& block = region["blocks"][0];
    for (const ValueId id : body.arguments) {
      ids_[id] = --last_argument_id_;
      block["args"].push_back({{"#", ids_[id]}, {"TT", TypeOf(id)}});
    }
    for (const WrittenOp& op : body.ops) AddOp(op, block["ops"]);
    block["ops"].push_back(Op("2.yield", Operands(body.results), Json::array()));
    return region;
  }

  const WrittenProgram& program_;
  // The file's id for each variable; 0 until it is defined.
  Ints ids_;
  int64_t last_id_ = 0;
  int64_t last_argument_id_ = 0;
  int64_t regions_ = 0;
};

}  // namespace

absl::StatusOr<std::string> SerializePir(const WrittenProgram& program) {
  if (!program.vocabularies.empty()) {
    return Unimplemented("a .json program cannot hold the vocabulary ",
                         Quoted(program.vocabularies[0]));
  }
  try {
    return PirWriter(program).Write().dump();
  } catch (const Json::type_error&) {
    return Unimplemented("a name in the model is not UTF-8, so JSON cannot hold it");
  }
}

}  // namespace skiff
