// What opgen writes for a plug-in.
#ifndef SKIFF_TOOLS_OPGEN_LIBRARY_H_
#define SKIFF_TOOLS_OPGEN_LIBRARY_H_

#include <string>
#include <vector>

#include "core/schema/catalog.h"
#include "tools/opgen/code.h"

namespace skiff::opgen {

struct Library {
  absl::Status Check() const;
  // Of its Java and C# classes: "MyOps" for "my_ops", and "BlurOps" for "blur".
  std::string ClassName() const;

  // Also its C++ namespace.
  std::string name;
  std::string java_package = "dev.skiff.plugins";
  std::string csharp_namespace = "Skiff.Plugins";
  // The text of each op's schema, in the catalog's order. Loading the plug-in runs their examples.
  std::vector<std::string> schemas = {};
};

// NAME_kernels.h, which declares what must be written; NAME_plugin.cc, which exports it; starters/.
void EmitPlugin(const Library& library, const Catalog& catalog, Files& files);

// include/, java/ and csharp/: a typed call of each op.
void EmitCppCalls(const Library& library, const Catalog& catalog, Files& files);
void EmitJavaCalls(const Library& library, const Catalog& catalog, Files& files);
void EmitCsharpCalls(const Library& library, const Catalog& catalog, Files& files);

// Runs those, and writes NAME.md, the ops' reference.
Files EmitLibrary(const Library& library, const Catalog& catalog);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_LIBRARY_H_
