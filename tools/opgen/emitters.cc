#include "tools/opgen/emitters.h"

#include <set>

#include "tools/opgen/names.h"

namespace skiff::opgen {

Files EmitAll(const Catalog& catalog) {
  Files files;
  for (const auto emit : {EmitArgs, EmitSpecs, EmitKernels, EmitCppApi, EmitSwig, EmitJava,
                          EmitCsharp, EmitReference}) {
    emit(catalog, files);
  }
  return files;
}

void IncludeEnums(const std::vector<const OpSpec*>& ops, Code& code) {
  std::set<std::string> paths;
  for (const OpSpec* op : ops) {
    for (const AttrSpec& attr : op->attrs) {
      if (attr.kind == AttrKind::kEnum) paths.insert(EnumHeaderPath(attr.enum_name));
    }
  }
  for (const std::string& path : paths) code.Line("#include \"", path, "\"");
}

}  // namespace skiff::opgen
