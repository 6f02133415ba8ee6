// A program as it is about to be written: the ops of one format, with all that Paddle asks of them.
#ifndef SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITTEN_PROGRAM_H_
#define SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITTEN_PROGRAM_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/ops/writing_spec.h"

namespace skiff {

struct WrittenVariable {
  enum class Kind {
    kTensor,
    kWeight,
    kArray,
    // What a branch or a loop of a .pdmodel keeps its bodies' variables in.
    kScopes,
  };

  Kind kind = Kind::kTensor;
  // Only inputs and weights have names.
  std::string name = {};
  DataType dtype = DataType::kFloat32;
  // None if even the rank is unknown.
  std::optional<Ints> shape = {};
  int lod_level = 0;
};

// In PIR, slots go by position, and an empty one is an absent operand.
struct WrittenSlot {
  std::string_view name;
  ValueList variables;
  bool is_list = false;
  // .pdmodel only: the variables stand in the place of an attribute's value.
  bool is_attribute = false;
};

struct WrittenAttr {
  std::string_view name;
  StoredType type;
  // As in kernels: a list of booleans is Ints. Only a dtype or a place may be none.
  Argument value;
};

struct WrittenOp;

struct WrittenBlock {
  std::vector<WrittenOp> ops;
  // PIR only: the variables that a loop sets on entry, and those that the block yields.
  ValueList arguments;
  ValueList results;
};

struct WrittenOp {
  std::string_view type;
  std::vector<WrittenSlot> inputs = {};
  std::vector<WrittenSlot> outputs = {};
  std::vector<WrittenAttr> attrs = {};
  std::vector<WrittenBlock> blocks = {};
  bool is_custom = false;
  // .pdmodel only: the file declares the op's variables, and leaves the op out.
  bool is_declaration = false;
};

struct WrittenProgram {
  // By ValueId. Not all are used.
  std::vector<WrittenVariable> variables;
  ValueList inputs;
  ValueList weights;
  Strings vocabularies;
  // In a .pdmodel these name their variables, so outputs of different names never share one.
  std::vector<std::pair<std::string, ValueId>> outputs;
  WrittenBlock body;
};

absl::StatusOr<std::string> SerializePdmodel(const WrittenProgram& program);
absl::StatusOr<std::string> SerializePir(const WrittenProgram& program);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_EXPORT_WRITTEN_PROGRAM_H_
