// The C# enums, options and results.
#include "absl/strings/str_join.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/api/prose.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr Language kCsharp = Language::kCsharp;

using Strings = std::vector<std::string>;

// The build for .NET Standard has no System.Text.Json.
void EmitForJson(const std::string& line, Code& code) {
  code.Line("#if NET");
  code.Line(line);
  code.Line("#endif");
}

void EmitConverter(const auto& declared, Code& code) {
  if (!declared.has_json_converter()) return;
  EmitForJson(absl::StrCat("[JsonConverter(typeof(Json.", declared.json_converter(), "))]"), code);
}

// A property that is set as its record is made.
void EmitInitProperty(const Api& api, const def::Field& field, Code& code) {
  const std::string value = InitialValue(api, kCsharp, field);
  if (field.type() == "log") EmitForJson("[JsonIgnore]", code);
  EmitConverter(field, code);
  code.Line("public ", FieldType(api, kCsharp, field), " ", FieldName(kCsharp, field),
            " { get; init; }", value.empty() ? "" : " = " + value + ";", "\n");
}

void EmitEnum(const Api& api, const def::Enum& declared, Code& code) {
  const Prose prose(api, kCsharp);
  prose.Write(declared.doc(), code);
  code.Line("public enum ", api.Find(declared.name())->csharp.name);
  code.Open("{");
  for (const def::Enum::Value& value : declared.value()) {
    prose.Write(value.doc(), code);
    code.Line(ValueName(kCsharp, value.name()), ",");
  }
  code.Close("}");
}

// A lambda that packs one value of a list, or of an optional.
std::string PackerOf(const Type& type) {
  if (type.result == nullptr) return "value => packer.Put(value)";
  if (!type.result->has_csharp_type()) return "value => value.Pack(packer)";
  std::string puts;
  for (const def::Field& field : type.result->field())
    absl::StrAppend(&puts, "packer.Put(value.", FieldName(kCsharp, field), "); ");
  return "value => { " + puts + "}";
}

void EmitPack(const Api& api, const Repeated<def::Field>& fields, Code& code) {
  code.Line("internal Packer Pack(Packer packer)");
  code.Open("{");
  for (const def::Field& field : fields) {
    if (!IsPacked(field)) continue;
    const std::string name = FieldName(kCsharp, field);
    const Type& type = api.TypeOf(field);
    if (field.list() || field.optional()) {
      code.Line("packer.", field.list() ? "PutAll(" : "PutOptional(", name, ", ", PackerOf(type),
                ");");
    } else if (type.options != nullptr) {
      code.Line("(", name, " ?? new()).Pack(packer);");
    } else if (type.result != nullptr) {
      code.Line(name, ".Pack(packer);");
    } else {
      code.Line("packer.Put(", name, field.type() == "path" ? " ?? \"\");" : ");");
    }
  }
  code.Line("return packer;");
  code.Close("}");
}

void EmitOptions(const Api& api, const def::Options& declared, Code& code) {
  const Prose prose(api, kCsharp);
  prose.Write(declared.doc(), code);
  code.Line("public sealed record ", declared.name());
  code.Open("{");
  for (const def::Field* field : FieldsIn(kCsharp, declared.field())) {
    prose.WriteOption(*field, declared, code);
    EmitInitProperty(api, *field, code);
  }
  EmitPack(api, declared.field(), code);
  code.Close("}");
}

// A record would compare its lists by reference.
void EmitEquality(const def::Result& declared, Code& code) {
  Strings hashed;
  code.Line(
      "/// <summary>Whether the values are equal. Lists are compared member by member.</summary>");
  code.Open("public bool Equals(", declared.name(), "? other) => other is not null");
  for (const def::Field& field : declared.field()) {
    const std::string name = FieldName(kCsharp, field);
    const bool is_last = &field == &*declared.field().rbegin();
    code.Line("&& ", field.list() ? name + ".SequenceEqual(" : "Equals(" + name + ", ", "other.",
              name, is_last ? ");" : ")");
    hashed.push_back(field.list() ? name + ".Count" : name);
  }
  code.Close();
  code.Line("/// <inheritdoc/>");
  code.List("public override int GetHashCode() => (", hashed, ").GetHashCode();\n");
}

// The members of a result that programs may make.
void EmitRecordMembers(const Api& api, const def::Result& declared, Code& code) {
  for (const def::Field& field : declared.field()) {
    Prose(api, kCsharp).WriteField(field, declared.field(), code);
    EmitInitProperty(api, field, code);
  }
  EmitEquality(declared, code);
  code.Line("internal static ", declared.name(), " Unpack(Unpacker packet) => new()");
  code.Open("{");
  for (const def::Field& field : declared.field()) {
    code.Line(FieldName(kCsharp, field), " = ", Unpacked(api, kCsharp, field), ",");
  }
  code.Close("};\n");
}

// A shape is shown as a span, so its array is kept in a private field.
std::string StorageOf(const def::Field& field) {
  if (field.type() != "shape") return FieldName(kCsharp, field);
  return "_" + VariableName(kCsharp, field.name());
}

// The members of a result that only Skiff makes.
void EmitClassMembers(const Api& api, const def::Result& declared, Code& code) {
  Strings parameters;
  Strings unpacked;
  for (const def::Field& field : declared.field()) {
    if (field.type() == "shape") code.Line("private readonly long[] ", StorageOf(field), ";\n");
    parameters.push_back(FieldType(api, kCsharp, field) + " " +
                         VariableName(kCsharp, field.name()));
    unpacked.push_back(Unpacked(api, kCsharp, field));
  }
  code.List("internal " + declared.name() + "(", parameters, ")");
  code.Open("{");
  for (const def::Field& field : declared.field()) {
    code.Line(StorageOf(field), " = ", VariableName(kCsharp, field.name()), ";");
  }
  code.Close("}\n");
  for (const def::Field& field : declared.field()) {
    const std::string name = FieldName(kCsharp, field);
    Prose(api, kCsharp).WriteField(field, declared.field(), code);
    EmitConverter(field, code);
    if (field.type() == "shape") {
      code.Line("public ReadOnlySpan<long> ", name, " => ", StorageOf(field), ";\n");
    } else {
      code.Line("public ", FieldType(api, kCsharp, field), " ", name, " { get; }\n");
    }
  }
  code.List("internal static " + declared.name() + " Unpack(Unpacker packet) => new(", unpacked,
            ");");
  code.Line();
}

std::string TextOf(const def::Result& declared) {
  if (declared.own_text()) return "Descriptions.Of(this)";
  Strings parts;
  for (const def::Field& field : declared.field()) {
    const bool is_list = field.list() || field.type() == "shape";
    parts.push_back(absl::StrCat(
        FieldName(kCsharp, field), " = {",
        is_list ? "Descriptions.OfList(" + StorageOf(field) + ")" : StorageOf(field), "}"));
  }
  return absl::StrCat("FormattableString.Invariant($\"", declared.name(), " {{ ",
                      absl::StrJoin(parts, ", "), " }}\")");
}

void EmitResult(const Api& api, const def::Result& declared, Code& code) {
  Prose(api, kCsharp).Write(declared.doc(), code);
  EmitConverter(declared, code);
  code.Line("public sealed ", declared.constructible() ? "record " : "class ", declared.name());
  code.Open("{");
  for (const def::Result& inner : declared.result()) {
    if (inner.has_csharp_type()) continue;
    EmitResult(api, inner, code);
    code.Line();
  }
  (declared.constructible() ? EmitRecordMembers : EmitClassMembers)(api, declared, code);
  if (api.IsSent(declared)) EmitPack(api, declared.field(), code);
  code.Line("/// <inheritdoc/>");
  code.Line("public override string ToString() => ", TextOf(declared), ";");
  code.Close("}");
}

}  // namespace

void EmitCsharp(const Api& api, Files& files) {
  Code code(/*indent_step=*/4);
  EmitForJson("using System.Text.Json.Serialization;", code);
  code.Line("\nnamespace Skiff;");
  const auto emit_each = [&](const auto& declarations, auto emit) {
    for (const auto& declared : declarations) {
      code.Line();
      emit(api, declared, code);
    }
  };
  for (const auto& file : api.files) {
    emit_each(file->contents.enum_(), EmitEnum);
    emit_each(file->contents.result(), EmitResult);
    emit_each(file->contents.options(), EmitOptions);
    emit_each(file->contents.class_(), EmitCsharpClass);
  }
  files["csharp/Api.cs"] = code.text();
}

}  // namespace skiff::opgen::api
