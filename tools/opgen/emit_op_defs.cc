#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "google/protobuf/text_format.h"
#include "schema/op_def.pb.h"
#include "tools/opgen/emitters.h"

namespace skiff::opgen {
namespace {

// A line for each field of the op, and for each field of those. Anything deeper stays on that line,
// which is easier to read, and keeps the library small.
Strings LinesOf(schema::OpDef def) {
  def.clear_example();
  google::protobuf::TextFormat::Printer printer;
  printer.SetUseShortRepeatedPrimitives(true);
  printer.SetUseUtf8StringEscaping(true);
  std::string text;
  printer.PrintToString(def, &text);

  Strings lines;
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (line.starts_with("    ") || line == "  }" || (line == "}" && lines.back().ends_with('{'))) {
      absl::StrAppend(&lines.back(), " ", absl::StripLeadingAsciiWhitespace(line));
    } else {
      lines.emplace_back(line);
    }
  }
  return lines;
}

}  // namespace

void EmitOpDefs(const Catalog& catalog, Files& files) {
  Code code;
  code.Line("#include \"core/ops/registry.h\"\n");
  code.Line("namespace skiff {\nnamespace {\n");
  code.Line("constexpr std::string_view kTexts[] = {");
  for (const OpSpec& op : catalog.ops) {
    const Strings lines = LinesOf(*catalog.defs.at(op.name));
    for (const std::string& line : lines) {
      code.Line("  ", CppString(line + "\n"), &line == &lines.back() ? ",\n" : "");
    }
  }
  code.Line("};\n\n}  // namespace\n");
  code.Line("NameList BuiltInOpDefs() { return kTexts; }");
  code.Line("\n}  // namespace skiff");
  files["op_defs.cc"] = code.text();
}

}  // namespace skiff::opgen
