#include "tools/opgen/emitters.h"

namespace skiff::opgen {

void EmitOpDefs(const Catalog& catalog, Files& files) {
  Code code;
  code.Line("#include \"core/ops/registry.h\"\n");
  code.Line("namespace skiff {\nnamespace {\n");
  code.Line("constexpr std::string_view kTexts[] = {");
  for (const OpSpec& op : catalog.ops) code.LongString(catalog.definitions.at(op.name), ",\n");
  code.Line("};\n\n}  // namespace\n");
  code.Line("NameList BuiltInOpDefs() { return kTexts; }");
  code.Line("\n}  // namespace skiff");
  files["op_defs.cc"] = code.text();
}

}  // namespace skiff::opgen
