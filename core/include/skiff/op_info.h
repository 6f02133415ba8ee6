#ifndef SKIFF_OP_INFO_H_
#define SKIFF_OP_INFO_H_

#include <string>
#include <string_view>
#include <vector>

#include "skiff/export.h"

namespace skiff {

// An input, attribute or output of an op.
struct ParameterInfo {
  std::string name;
  // For people to read: "float32 or float64, optional", "list of 2 ints".
  std::string type;
  // An attribute's default; empty if it has none.
  std::string default_value;
  std::string doc;
};

// An op's entry in the reference.
struct OpInfo {
  std::string name;
  std::string family;
  std::string summary;
  std::string description;
  std::vector<ParameterInfo> inputs;
  std::vector<ParameterInfo> attributes;
  std::vector<ParameterInfo> outputs;
  // Its names in .pdmodel and in PIR files.
  std::vector<std::string> pdmodel_names;
  std::vector<std::string> pir_names;
  // "cpu", and "cuda" if on a GPU the op leaves float32 tensors there.
  std::vector<std::string> devices;
  // "none", or else a phrase for people, which says where the gradient comes from.
  std::string gradient;
  // The ONNX ops that load as it, each with its opsets: "Relu (6+)".
  std::vector<std::string> onnx_names = {};
};

// Every op, sorted by name.
SKIFF_API std::vector<OpInfo> ListOps();

// Throws kNotFound if there is no such op.
SKIFF_API OpInfo DescribeOp(std::string_view name);

// The op's schema without its examples, as the protobuf text of a skiff.schema.OpDef. Any thread
// may ask. Throws kNotFound if there is no such op.
SKIFF_API std::string OpDefText(std::string_view name);

}  // namespace skiff

#endif  // SKIFF_OP_INFO_H_
