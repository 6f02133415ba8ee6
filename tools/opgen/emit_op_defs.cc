#include "tools/opgen/emitters.h"

namespace skiff::opgen {

void EmitOpDefs(const Catalog& catalog, Files& files) {
  Code code;
  code.Line("#include \"core/ops/registry.h\"\n");
  code.Line("namespace skiff {\nnamespace {\n");
  // With the suffix, a compiler need not count the characters, for which Clang has too few steps.
  code.Line("using namespace std::string_view_literals;\n");
  code.Line("constexpr std::string_view kTexts[] = {");
  for (const OpSpec& op : catalog.ops) code.LongString(catalog.definitions.at(op.name), "sv,\n");
  code.Line("};\n\n}  // namespace\n");
  code.Line("NameList BuiltInOpDefs() { return kTexts; }");
  code.Line("\n}  // namespace skiff");
  files["op_defs.cc"] = code.text();
}

}  // namespace skiff::opgen
