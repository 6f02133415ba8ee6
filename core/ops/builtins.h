#ifndef SKIFF_CORE_OPS_BUILTINS_H_
#define SKIFF_CORE_OPS_BUILTINS_H_

#include <array>
#include <string_view>

namespace skiff {

// A function of load-time expressions that is not an op. The graph evaluates them; opgen checks
// their use. The name of a built-in op may not be among them.
struct BuiltIn {
  std::string_view name;
  size_t arity;
};

inline constexpr auto kBuiltIns = std::to_array<BuiltIn>({
    {"len", 1},            // The length of a list.
    {"inverse_order", 1},  // The order of axes that undoes this one.
    {"rank", 1},           // A tensor's rank; fails if it is not known at load.
    {"has_rank", 1},       // Whether it is.
    {"least", 1},          // The least of 0 and of some integers, unless those are tensors.
    {"dtype", 1},          // A tensor's dtype.
    {"is_float", 1},       // Whether that is a float's.
    {"dim", 2},            // The size of one axis; fails if the shape is not known at load.
    {"size_of", 1},        // How many elements a tensor or a list has; none if that is not known.
    {"elements_of", 1},    // Those of a constant, as a list; none if it is no constant.
    {"integers", 2},       // A list from the first up to the second, which is left out.
    {"is_constant", 1},    // Whether a tensor's elements are known at load.
    {"as_float16", 1},     // A list of dtypes, with float16 in the place of each float.
    // For spellings alone.
    {"paddle_version", 0},   // Of the exporter: 2004002 for 2.4.2, and 0 if the file does not say.
    {"writes", 1},           // Whether the stored op has a variable in the output of that name.
    {"value_before", 1},     // What that output's variable held before the op.
    {"holds_array", 1},      // Whether the variable in the slot of that name is a tensor array.
    {"holds_complex", 1},    // Whether it is a tensor of complex numbers.
    {"declared_dtypes", 1},  // The dtype that the file declares for each variable of a slot.
    {"declared_vocabularies", 1},  // The positions of those that it declares as vocabularies.
    {"declared_lod_owners", 1},    // For each level of LoD that it declares, its position.
    {"lod", 1},                    // A tensor's offsets at each level, the innermost last.
    {"outer_lod", 1},              // The same, without the innermost.
    {"every_lod", 1},              // The offsets of each member of a list, in line.
    {"lod_owners", 1},             // For each of those, the position of its member.
    // For ONNX spellings alone, which also have `writes`.
    {"onnx_opset", 0},      // The version of the stored op's domain.
    {"onnx_dtype", 1},      // The dtype that has this number; none for none or zero.
    {"stored_outputs", 0},  // How many outputs the stored op has.
    // For `write` blocks alone.
    {"is_array", 1},  // Whether a tensor stands for a tensor array.
});

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_BUILTINS_H_
