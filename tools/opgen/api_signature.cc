#include "tools/opgen/api_signature.h"

#include "core/ops/attribute_checker.h"

namespace skiff::opgen {

ApiSignature::ApiSignature(const OpSpec& op) {
  for (const OperandSpec& input : op.inputs) {
    (input.optional ? options : required).push_back({input.name, input.doc, &input, nullptr});
  }
  for (const AttrSpec& attr : op.attrs) {
    (attr.required() ? required : options).push_back({attr.name, attr.doc, nullptr, &attr});
  }
}

Argument DefaultOf(const AttrSpec& attr) { return CheckAttribute(attr, {}).value_or(Argument()); }

}  // namespace skiff::opgen
