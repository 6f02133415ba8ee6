#include "tools/opgen/emitters.h"

namespace skiff::opgen {

Files EmitAll(const Catalog& catalog) {
  Files files;
  for (const auto emit : {EmitArgs, EmitSpecs, EmitKernels, EmitCppApi, EmitSwig, EmitJava,
                          EmitCsharp, EmitReference}) {
    emit(catalog, files);
  }
  return files;
}

}  // namespace skiff::opgen
