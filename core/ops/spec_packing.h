// The built-in ops' specs as text, which opgen packs and the library unpacks as it loads. Constant
// tables would take three times the room, nearly all of it for empty fields and for pointers.
//
//   number   Its digits, and ";". Bools and enums are numbers, and a set of dtypes is its bits.
//   text     Its length, ":" and its bytes.
//   list     Its length, "[" and its members. A pointer is a list of at most one.
//   struct   For each field that differs from its default, a letter for its position and then its
//            value. Then ".".
#ifndef SKIFF_CORE_OPS_SPEC_PACKING_H_
#define SKIFF_CORE_OPS_SPEC_PACKING_H_

#include <string>
#include <vector>

#include "core/ops/op_spec.h"

namespace skiff {

// In pieces, which break where a reader would. Pointers to code are left out.
std::vector<std::string> PackSpec(const OpSpec& op);

// The spec points into `packed`, and to lists that are never freed.
OpSpec UnpackSpec(const char* packed, absl::Status (*infer_shapes)(const OpCall& call));

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SPEC_PACKING_H_
