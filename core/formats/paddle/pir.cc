// Reads the JSON programs of Paddle 3.
#include <algorithm>
#include <limits>
#include <map>
#include <memory_resource>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"
#include "core/formats/common/limits.h"
#include "core/formats/paddle/stored_program.h"
#include "core/ops/evaluate.h"
#include "nlohmann/json.hpp"

namespace skiff {
namespace {

// The millions of small nodes of a large tree would take longer to free, one by one, than to parse.
// So they come from an arena, which lasts for one call of ParsePir.
thread_local std::pmr::memory_resource* tree_arena = nullptr;

template <class T>
struct TreeAllocator {
  using value_type = T;

  TreeAllocator() = default;
  template <class Other>
  explicit TreeAllocator(const TreeAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    return std::pmr::polymorphic_allocator<T>(tree_arena).allocate(count);
  }
  void deallocate(T* /*memory*/, size_t /*count*/) {}
  bool operator==(const TreeAllocator&) const = default;
};

using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t,
                                  double, TreeAllocator>;

// The newest version whose changes to attributes and operands the schemas account for.
constexpr int64_t kNewestVersion = 4;

const std::string& TagOf(const Json& object) {
  return object.at("#").get_ref<const std::string&>();
}

const Json::array_t& ArrayAt(const Json& object, const char* key) {
  return object.at(key).get_ref<const Json::array_t&>();
}

// The JSON library would round a real number, whatever its size.
int64_t WholeNumber(const Json& json) {
  if (!json.is_number_float()) return json.get<int64_t>();
  throw Json::type_error::create(302, "a number that must be whole is not", nullptr);
}

Ints WholeNumbers(const Json& json) {
  Ints numbers;
  for (const Json& number : json.get_ref<const Json::array_t&>())
    numbers.push_back(WholeNumber(number));
  return numbers;
}

int LodLevelOf(const Json& tensor_type) {
  const Json& fields = tensor_type.at("D");
  return fields.size() > 3 && fields.at(3).is_array() ? static_cast<int>(fields[3].size()) : 0;
}

// A number or a string. Non-finite numbers have no JSON, so they are spelled out under "VD".
Argument PlainValue(const Json& attribute) {
  if (const auto special = attribute.find("VD"); special != attribute.end()) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    if (*special == "INF") return kInfinity;
    return *special == "-INF" ? -kInfinity : std::numeric_limits<double>::quiet_NaN();
  }
  const Json& data = TagOf(attribute) == "1.a_scalar" ? attribute.at("D").at(1) : attribute.at("D");
  if (data.is_boolean()) return data.get<bool>();
  if (data.is_number_integer()) return data.get<int64_t>();
  if (data.is_number()) return data.get<double>();
  if (data.is_string()) return data.get<std::string>();
  return {};  // A place, a type or the like, which no op reads.
}

absl::StatusOr<Argument> AttributeValue(const Json& attribute) {
  const std::string& tag = TagOf(attribute);
  if (tag == "1.a_intarray") return WholeNumbers(attribute.at("D"));
  if (tag == "1.a_dtype") {
    const auto name = attribute.at("D").get<std::string>();
    return name.starts_with("Undefined") ? Argument() : Argument(name);
  }
  if (tag != "0.a_array") return PlainValue(attribute);
  Expression list{.kind = Expression::Kind::kList};
  for (const Json& member : ArrayAt(attribute, "D")) {
    list.operands.push_back({.literal = PlainValue(member)});
  }
  Environment none;
  return Evaluate(list, none);
}

// An error's message, without the JSON library's code before it or all of a long token after it.
std::string CauseOf(const Json::exception& error) {
  constexpr size_t kMostBytes = 200;
  const std::string_view text = error.what();
  return Printable(text.substr(text.find("] ") + 2, kMostBytes));
}

absl::Status CheckJsonDepth(std::string_view text) {
  int64_t depth = 0;
  int64_t deepest = 0;
  bool is_in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') is_in_string = !is_in_string;
    if (c == '\\') ++i;
    if (is_in_string) continue;
    if (c == '[' || c == '{') deepest = std::max(deepest, ++depth);
    if (c == ']' || c == '}') --depth;
  }
  return CheckLimit(deepest, kMaxJsonDepth, "levels of nesting");
}

class PirParser {
 public:
  explicit PirParser(int64_t file_bytes) : most_operand_bytes_(file_bytes * kMaxOperandExpansion) {}

  absl::StatusOr<StoredProgram> Parse(const Json& root) {
    if (!root.contains("base_code") || !root.contains("program")) {
      return DataLoss(
          "not a Paddle program: it is JSON, but lacks \"base_code\" or \"program\"; give the file "
          "that paddle.jit.save wrote");
    }
    if (const auto version = WholeNumber(root["base_code"].at("version"));
        version > kNewestVersion) {
      return Unimplemented("the program has PIR version ", version, ", and Skiff reads up to ",
                           kNewestVersion, "; update Skiff, or export with an older Paddle");
    }
    program_.format = Format::kPir;
    SKIFF_ASSIGN_OR_RETURN(program_.body, ParseRegion(root["program"].at("regions").at(0), 0));
    for (auto& [column, output] : outputs_) program_.outputs.push_back(std::move(output));
    return std::move(program_);
  }

 private:
  absl::StatusOr<StoredBlock> ParseRegion(const Json& region, int depth) {
    if (depth > kMaxBlockDepth) return DataLoss("blocks nest deeper than ", kMaxBlockDepth);
    SKIFF_RETURN_IF_ERROR(CheckLimit(++blocks_, kMaxBlocks, "blocks or more"));
    const Json& json = region.at("blocks").at(0);
    StoredBlock block;
    for (const Json& argument : ArrayAt(json, "args")) {
      std::ranges::copy(Define(argument.at("#"), argument.at("TT")),
                        std::back_inserter(block.arguments));
    }
    for (const Json& op : ArrayAt(json, "ops")) SKIFF_RETURN_IF_ERROR(ParseOp(op, depth, block));
    return block;
  }

  absl::Status ParseOp(const Json& json, int depth, StoredBlock& block) {
    SKIFF_RETURN_IF_ERROR(CheckLimit(++ops_, kMaxOps, "ops or more"));
    const std::string& tag = TagOf(json);
    if (tag == "p") return ParseParameter(json, depth);

    StoredOp op;
    op.type = tag.substr(tag.find('.') + 1);
    for (const Json& operand : ArrayAt(json, "I")) {
      const auto id = WholeNumber(operand.at("%"));
      if (id != 0 && !values_.contains(id))
        return DataLoss("value ", id, " is read but not defined");
      op.inputs.push_back({"", id == 0 ? Strings() : values_[id]});
      SKIFF_RETURN_IF_ERROR(Charge(op.inputs.back().variables));
    }
    for (const Json& attribute : ArrayAt(json, "A")) {
      SKIFF_ASSIGN_OR_RETURN(Argument value, AttributeValue(attribute.at("AT")));
      op.attrs.emplace_back(attribute.at("N").get<std::string>(), std::move(value));
    }
    const Json::array_t& results = ArrayAt(json, "O");
    if (tag == "0.combine" || tag == "0.split" || tag == "0.slice") return Regroup(op, results);

    if (json.contains("regions")) {
      for (const Json& region : ArrayAt(json, "regions")) {
        SKIFF_ASSIGN_OR_RETURN(op.blocks.emplace_back(), ParseRegion(region, depth + 1));
      }
    }
    for (const Json& result : results)
      op.outputs.push_back({"", Define(result.at("%"), result.at("TT"))});

    if (tag == "1.data" || tag == "1.feed") {
      SKIFF_ASSIGN_OR_RETURN(program_.inputs.emplace_back(), PortOf(op, op.outputs, json));
    } else if (tag == "1.fetch") {
      SKIFF_ASSIGN_OR_RETURN(StoredPort port, PortOf(op, op.inputs, json));
      outputs_.emplace(AsNumber(Attribute(op, "col")).value_or(0).integer(), std::move(port));
    } else if (tag == "2.yield") {
      for (const StoredSlot& slot : op.inputs) {
        std::ranges::copy(slot.variables, std::back_inserter(block.results));
      }
    } else {
      block.ops.push_back(std::move(op));
    }
    return absl::OkStatus();
  }

  absl::Status ParseParameter(const Json& json, int depth) {
    const Json& result = json.at("O");
    const auto name = json.at("A").at(3).get<std::string>();
    SKIFF_ASSIGN_OR_RETURN(TensorInfo info, InfoOf(name, result.at("TT")));
    values_[WholeNumber(result.at("%"))] = {name};
    // A parameter may be declared many times, and is stored once, if it is persistable.
    const bool is_stored = depth == 0 && (!json.contains("OA") || json["OA"].at(0) != 0);
    if (is_stored && weight_names_.insert(name).second) {
      program_.weights.push_back({std::move(info), name});
    }
    return absl::OkStatus();
  }

  // The builtin ops that pack and unpack lists only give other names to variables.
  absl::Status Regroup(const StoredOp& op, const Json::array_t& results) {
    Strings members;
    for (const StoredSlot& slot : op.inputs) {
      if (op.type == "combine" && slot.variables.size() > 1) return DataLoss("a list holds a list");
      members.insert(members.end(), slot.variables.begin(), slot.variables.end());
    }
    auto next = static_cast<size_t>(AsNumber(Attribute(op, "index")).value_or(0).integer());
    for (const Json& result : results) {
      if (op.type != "combine" && next >= members.size()) {
        return DataLoss("a list of ", members.size(), " tensors has no member ", next);
      }
      Strings& variables = values_[WholeNumber(result.at("%"))];
      variables = op.type == "combine" ? members : Strings{members[next++]};
      SKIFF_RETURN_IF_ERROR(Charge(variables));
    }
    return absl::OkStatus();
  }

  // Counts a copy of names that the file spells only once.
  absl::Status Charge(const Strings& variables) {
    constexpr size_t kBytesPerName = 32;
    for (const std::string& name : variables) operand_bytes_ += kBytesPerName + name.size();
    return CheckLimit(operand_bytes_, most_operand_bytes_, "bytes or more of operands");
  }

  // Names the variables of a value: none if it is absent, and several if it is a list.
  const Strings& Define(const Json& id, const Json& type) {
    const auto number = WholeNumber(id);
    Strings& variables = values_[number] = {};
    if (TagOf(type) == "0.t_vec") {
      for (size_t i = 0; i < ArrayAt(type, "D").size(); ++i) {
        variables.push_back(absl::StrCat("%", number, "[", i, "]"));
        Declare(variables.back(), type["D"][i]);
      }
    } else if (TagOf(type) != "NULL") {
      variables.push_back(absl::StrCat("%", number));
      Declare(variables.back(), type);
    }
    return variables;
  }

  void Declare(const std::string& variable, const Json& type) {
    using Kind = Declaration::Kind;
    Declaration declaration;
    if (TagOf(type) == "1.t_dense_tensor_array") declaration.kind = Kind::kArray;
    if (TagOf(type) == "0.t_dtensor") {
      declaration = {.kind = Kind::kTensor, .lod_level = LodLevelOf(type)};
      const absl::StatusOr<DataType> dtype = DataTypeFromPirTag(TagOf(type.at("D").at(0)));
      if (dtype.ok()) declaration.dtype = *dtype;
      if (IsComplexTag(TagOf(type.at("D").at(0)))) declaration.kind = Kind::kComplex;
      // Paddle writes an unknown rank as one unknown size.
      if (Ints shape = WholeNumbers(type.at("D").at(1)); shape != Ints{-1}) {
        declaration.shape = std::move(shape);
      }
    }
    program_.declarations.emplace(variable, std::move(declaration));
  }

  static Argument Attribute(const StoredOp& op, std::string_view name) {
    for (const auto& [key, value] : op.attrs) {
      if (key == name) return value;
    }
    return {};
  }

  static absl::StatusOr<StoredPort> PortOf(const StoredOp& op, const std::vector<StoredSlot>& slots,
                                           const Json& json) {
    if (slots.size() != 1 || slots[0].variables.size() != 1) {
      return DataLoss("a ", op.type, " op does not have exactly one tensor");
    }
    const std::string name(AsText(Attribute(op, "name")).value_or(""));
    SKIFF_ASSIGN_OR_RETURN(TensorInfo info, InfoOf(name, json.at("O").at(0).at("TT")));
    return StoredPort{std::move(info), slots[0].variables[0]};
  }

  static absl::StatusOr<TensorInfo> InfoOf(const std::string& name, const Json& type) {
    if (TagOf(type) != "0.t_dtensor") {
      return Unimplemented(Quoted(name), " has type ", Quoted(TagOf(type)),
                           "; only dense tensors can be inputs, outputs and weights");
    }
    SKIFF_ASSIGN_OR_RETURN(
        const DataType dtype,
        WithContext(DataTypeFromPirTag(TagOf(type.at("D").at(0))), Quoted(name)));
    TensorInfo info{name, dtype, WholeNumbers(type.at("D").at(1))};
    info.lod_level = LodLevelOf(type);
    SKIFF_RETURN_IF_ERROR(CheckDeclaration(info));
    return info;
  }

  const int64_t most_operand_bytes_;
  int64_t operand_bytes_ = 0;
  int64_t ops_ = 0;
  int64_t blocks_ = 0;
  StoredProgram program_;
  absl::flat_hash_map<int64_t, Strings> values_;
  absl::flat_hash_set<std::string> weight_names_;
  std::multimap<int64_t, StoredPort> outputs_;
};

}  // namespace

absl::StatusOr<StoredProgram> ParsePir(std::string_view text) {
  SKIFF_RETURN_IF_ERROR(CheckJsonDepth(text));
  std::pmr::monotonic_buffer_resource arena;
  tree_arena = &arena;
  try {
    return PirParser(std::ssize(text)).Parse(Json::parse(text));
  } catch (const Json::parse_error& error) {
    return DataLoss("the program is cut short or damaged: ", CauseOf(error),
                    "; copy or export it again");
  } catch (const Json::exception& error) {
    return DataLoss("the program's JSON lacks the structure of PIR: ", CauseOf(error));
  }
}

}  // namespace skiff
