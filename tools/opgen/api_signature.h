// The shape of an op's public function, which is the same in every language.
#ifndef SKIFF_TOOLS_OPGEN_API_SIGNATURE_H_
#define SKIFF_TOOLS_OPGEN_API_SIGNATURE_H_

#include <string_view>
#include <vector>

#include "core/ops/op_spec.h"

namespace skiff::opgen {

// An input or an attribute: one of the two pointers is set.
struct Parameter {
  std::string_view name;
  std::string_view doc;
  const OperandSpec* input = nullptr;
  const AttrSpec* attr = nullptr;
};

struct ApiSignature {
  explicit ApiSignature(const OpSpec& op);

  // The inputs that are not optional, then the attributes that have no default.
  std::vector<Parameter> required;
  // The rest, in the same order.
  std::vector<Parameter> options;
};

// An attribute's default, in the form of its kind; none if it has none.
Argument DefaultOf(const AttrSpec& attr);

}  // namespace skiff::opgen

#endif  // SKIFF_TOOLS_OPGEN_API_SIGNATURE_H_
