#include "tools/opgen/emitters.h"

#include <set>

#include "absl/strings/str_join.h"
#include "tools/opgen/names.h"

namespace skiff::opgen {

Files EmitAll(const Catalog& catalog) {
  Files files;
  for (const auto emit : {EmitArgs, EmitSpecs, EmitOpDefs, EmitKernels, EmitCuda, EmitCppApi,
                          EmitSwig, EmitJava, EmitCsharp, EmitReference}) {
    emit(catalog, files);
  }
  return files;
}

std::string DataTypesCode(DataTypeSet dtypes) {
  if (dtypes == DataTypeSet::All()) return "DataTypeSet::All()";
  Strings names;
  for (int i = 0; i < kDataTypeCount; ++i) {
    const auto dtype = static_cast<DataType>(i);
    if (dtypes.contains(dtype)) names.push_back("k" + CamelCase(NameOf(dtype)));
  }
  return absl::StrCat("{", absl::StrJoin(names, ", "), "}");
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
