// The Java enums, options and results.
#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "tools/opgen/api/emitters.h"
#include "tools/opgen/api/prose.h"
#include "tools/opgen/api/spelling.h"

namespace skiff::opgen::api {
namespace {

constexpr Language kJava = Language::kJava;

using Strings = std::vector<std::string>;

// Generated code, and the spellings in schemas, name these without their packages.
constexpr std::array<std::string_view, 13> kImports = {"java.awt.image.BufferedImage",
                                                       "java.io.IOException",
                                                       "java.io.InputStream",
                                                       "java.nio.file.Path",
                                                       "java.nio.file.Paths",
                                                       "java.time.Duration",
                                                       "java.util.Arrays",
                                                       "java.util.Collections",
                                                       "java.util.Iterator",
                                                       "java.util.List",
                                                       "java.util.Objects",
                                                       "java.util.concurrent.CompletableFuture",
                                                       "java.util.function.BiConsumer"};

// `body` with the package, and the imports that it names, after its notice.
std::string AsFile(const Code& body) {
  std::string imports;
  for (const std::string_view path : kImports) {
    const std::string_view name = path.substr(path.rfind('.') + 1);
    if (absl::StrContains(body.text(), name)) absl::StrAppend(&imports, "import ", path, ";\n");
  }
  std::string text = body.text();
  return text.insert(text.find('\n') + 1,
                     "package dev.skiff;\n\n" + imports + (imports.empty() ? "" : "\n"));
}

bool IsPrimitive(std::string_view type) { return std::ranges::all_of(type, absl::ascii_islower); }

// The argument `name`, which is of `type`, once it has been checked.
std::string Checked(const std::string& name, std::string_view type) {
  return IsPrimitive(type) ? name
                           : absl::StrCat("Objects.requireNonNull(", name, ", \"", name, "\")");
}

void EmitEnum(const Api& api, const def::Enum& declared, Code& code) {
  const Prose prose(api, kJava);
  prose.Write(declared.doc(), code);
  code.Open("public enum ", declared.name(), " {");
  for (const def::Enum::Value& value : declared.value()) {
    prose.Write(value.doc(), code);
    code.Line(ValueName(kJava, value.name()), ",");
  }
  code.Close("}");
}

void EmitSetter(const Api& api, const def::Options& options, const def::Field& field, Code& code) {
  const std::string name = FieldName(kJava, field);
  std::string type = field.has_type() ? api.TypeOf(field).java.name : field.java().type();
  std::string value = Checked(name, type);
  if (field.list()) {
    if (IsPrimitive(type)) type = api.TypeOf(field).java_box;
    type += "...";
    value = "Wire.copyOf(Arrays.asList(" + name + "))";
  }
  Prose(api, kJava).WriteOption(field, options, code);
  code.Open("public ", options.name(), " ", name, "(", type, " ", name, ") {");
  code.Line("this.", name, " = ", value, ";");
  code.Line("return this;");
  code.Close("}\n");
}

// A statement that packs the value of that name.
std::string Packed(const Type& type, const std::string& name) {
  const bool is_record = type.options != nullptr || type.result != nullptr;
  return is_record ? name + ".pack(packer)" : "packer.put(" + name + ")";
}

void EmitPack(const Api& api, const Repeated<def::Field>& fields, Code& code) {
  code.Open("Packer pack(Packer packer) {");
  for (const def::Field& field : fields) {
    if (!IsPacked(field)) continue;
    const std::string name = FieldName(kJava, field);
    if (field.list() || field.optional()) {
      code.Line("packer.", field.list() ? "putAll(" : "putOptional(", name, ", value -> ",
                Packed(api.TypeOf(field), "value"), ");");
    } else {
      code.Line(Packed(api.TypeOf(field), name), ";");
    }
  }
  code.Line("return packer;");
  code.Close("}");
}

void EmitOptions(const Api& api, const def::Options& declared, Code& code) {
  const std::string& name = declared.name();
  const std::vector<const def::Field*> fields = FieldsIn(kJava, declared.field());
  Prose(api, kJava).Write(declared.doc(), code);
  code.Open("public final class ", name, " {");
  for (const def::Field* field : fields) {
    const std::string value = InitialValue(api, kJava, *field);
    code.Line(FieldType(api, kJava, *field), " ", FieldName(kJava, *field),
              value.empty() ? "" : " = ", value, ";");
  }
  code.Line();
  code.Line("/** Starts from the defaults. */");
  code.Line("public ", name, "() {}\n");
  if (name == kRunOptions) {  // A run may start after its caller has gone on to change them.
    code.Open(name, "(", name, " other) {");
    for (const def::Field* field : fields) {
      code.Line(FieldName(kJava, *field), " = other.", FieldName(kJava, *field), ";");
    }
    code.Close("}\n");
  }
  for (const def::Field* field : fields) EmitSetter(api, declared, *field, code);
  EmitPack(api, declared.field(), code);
  code.Close("}");
}

void EmitConstructor(const Api& api, const def::Result& declared, Code& code) {
  Strings parameters;
  for (const def::Field& field : declared.field()) {
    parameters.push_back(FieldType(api, kJava, field) + " " + FieldName(kJava, field));
  }
  if (declared.constructible()) code.Line("/** One with these values. */");
  code.List((declared.constructible() ? "public " : "") + declared.name() + "(", parameters, ") {");
  for (const def::Field& field : declared.field()) {
    const std::string name = FieldName(kJava, field);
    code.Line(
        "  this.", name, " = ",
        field.list() ? "Wire.copyOf(" + name + ")" : Checked(name, FieldType(api, kJava, field)),
        ";");
  }
  code.Line("}\n");
}

std::string TextOf(const def::Result& declared) {
  if (declared.own_text()) return "Descriptions.of(this)";
  Strings parts;
  for (const def::Field& field : declared.field()) {
    const std::string name = FieldName(kJava, field);
    parts.push_back(name + "=\" + " +
                    (field.type() == "shape" ? "Arrays.toString(" + name + ")" : name));
  }
  return absl::StrCat("\"", declared.name(), "{", absl::StrJoin(parts, " + \", "), " + \"}\"");
}

void EmitObjectMethods(const def::Result& declared, Code& code) {
  const std::string& name = declared.name();
  const auto emit = [&](std::string_view signature, std::string_view result) {
    code.Line("@Override");
    code.Open("public ", signature, " {");
    code.Line("return ", result, ";");
    code.Close("}\n");
  };
  emit("boolean equals(Object other)",
       absl::StrCat("other instanceof ", name, " && Arrays.deepEquals(values_(), ((", name,
                    ") other).values_())"));
  emit("int hashCode()", "Arrays.deepHashCode(values_())");
  emit("String toString()", TextOf(declared));
  Strings names;
  for (const def::Field& field : declared.field()) names.push_back(FieldName(kJava, field));
  code.Line("private Object[] values_() {");
  code.BodyList("return new Object[] {", names, "};");
  code.Line("}");
}

void EmitResult(const Api& api, const def::Result& declared, bool is_nested, Code& code) {
  const Prose prose(api, kJava);
  const std::string& name = declared.name();
  prose.Write(declared.doc(), code);
  code.Open("public ", is_nested ? "static " : "", "final class ", name, " {");
  for (const def::Result& inner : declared.result()) {
    EmitResult(api, inner, /*is_nested=*/true, code);
    code.Line();
  }
  Strings unpacked;
  for (const def::Field& field : declared.field()) {
    code.Line("private final ", FieldType(api, kJava, field), " ", FieldName(kJava, field), ";");
    unpacked.push_back(Unpacked(api, kJava, field));
  }
  code.Line();
  EmitConstructor(api, declared, code);
  code.Line("static ", name, " unpack(Unpacker packet) {");
  code.BodyList("return new " + name + "(", unpacked, ");");
  code.Line("}\n");
  for (const def::Field& field : declared.field()) {
    prose.WriteField(field, declared.field(), code);
    code.Open("public ", FieldType(api, kJava, field), " ", FieldName(kJava, field), "() {");
    code.Line("return ", FieldName(kJava, field), field.type() == "shape" ? ".clone();" : ";");
    code.Close("}\n");
  }
  EmitObjectMethods(declared, code);
  if (api.IsSent(declared)) EmitPack(api, declared.field(), code);
  code.Close("}");
}

void EmitOuterResult(const Api& api, const def::Result& declared, Code& code) {
  EmitResult(api, declared, /*is_nested=*/false, code);
}

}  // namespace

void EmitJava(const Api& api, Files& files) {
  const auto emit_each = [&](const auto& declarations, auto emit) {
    for (const auto& declared : declarations) {
      Code code;
      emit(api, declared, code);
      files["java/dev/skiff/" + declared.name() + ".java"] = AsFile(code);
    }
  };
  for (const auto& file : api.files) {
    emit_each(file->contents.enum_(), EmitEnum);
    emit_each(file->contents.result(), EmitOuterResult);
    emit_each(file->contents.options(), EmitOptions);
    emit_each(file->contents.class_(), EmitJavaClass);
  }
}

}  // namespace skiff::opgen::api
