// Imports a block of ops. Branches and loops are structure rather than ops: they have no schemas,
// and become nodes with graphs of their own.
#ifndef SKIFF_CORE_FORMATS_PADDLE_IMPORT_BLOCK_H_
#define SKIFF_CORE_FORMATS_PADDLE_IMPORT_BLOCK_H_

#include <string_view>

#include "core/formats/paddle/stored_program.h"
#include "core/formats/paddle/variables.h"

namespace skiff {

// The node that a stored branch or loop becomes, "if" or "while"; empty for any other op.
std::string_view ControlFlowName(Format format, std::string_view type);

// Appends the block's ops to the graph of `variables`.
absl::Status ImportBlock(const StoredProgram& program, const StoredBlock& block,
                         Variables& variables);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_IMPORT_BLOCK_H_
