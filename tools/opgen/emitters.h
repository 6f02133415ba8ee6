// Each emitter adds its part of generated/ to `files`.
#ifndef SKIFF_TOOLS_OPGEN_EMITTERS_H_
#define SKIFF_TOOLS_OPGEN_EMITTERS_H_

#include "core/schema/catalog.h"
#include "tools/opgen/code.h"

namespace skiff::opgen {

// args/: each kernel's argument struct, and the functions that must be written for it.
void EmitArgs(const Catalog& catalog, Files& files);

// specs/: the tables of the attribute checker and the importer, and the list of all ops.
void EmitSpecs(const Catalog& catalog, Files& files);

// op_defs.cc: each schema as text, for the registry to hand out.
void EmitOpDefs(const Catalog& catalog, Files& files);

// kernels/: element-wise formulas, and the registration of every kernel.
void EmitKernels(const Catalog& catalog, Files& files);
// The declarations and the table of the CUDA kernels, and the formulas that they choose among.
void EmitCuda(const Catalog& catalog, Files& files);

// include/ and api/: the public C++ function of each op.
void EmitCppApi(const Catalog& catalog, Files& files);

// swig/: a wrapper around each of those functions, for SWIG to read.
void EmitSwig(const Catalog& catalog, Files& files);

// java/ and csharp/: the class Ops, which calls those wrappers, and its enums.
void EmitJava(const Catalog& catalog, Files& files);
void EmitCsharp(const Catalog& catalog, Files& files);

// reference/: the op reference.
void EmitReference(const Catalog& catalog, Files& files);
std::string ReferencePage(std::string_view family, const std::vector<const OpSpec*>& ops,
                          const Catalog& catalog);

// Runs every emitter of ops. Those of the API are in api/.
Files EmitAll(const Catalog& catalog);

// Includes the header of each enum that `ops` use.
void IncludeEnums(const std::vector<const OpSpec*>& ops, Code& code);

// A DataTypeSet, for code that has `using enum DataType`.
std::string DataTypesCode(DataTypeSet dtypes);

// Whether, on a GPU, the op leaves float32 tensors there.
bool RunsOnCuda(const OpSpec& op, const Catalog& catalog);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_EMITTERS_H_
