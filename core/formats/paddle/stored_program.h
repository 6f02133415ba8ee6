// A program as a file gives it, in one form for both formats. Nothing in it has been checked
// against a schema.
#ifndef SKIFF_CORE_FORMATS_PADDLE_STORED_PROGRAM_H_
#define SKIFF_CORE_FORMATS_PADDLE_STORED_PROGRAM_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/formats/common/byte_reader.h"
#include "core/formats/paddle/paddle_codes.h"
#include "core/ops/op_spec.h"
#include "skiff/records.h"

namespace skiff {

// The variables in one input or output of an op. In PIR, slots have positions and no names.
struct StoredSlot {
  std::string name;
  Strings variables;
};

struct StoredOp;

struct StoredBlock {
  std::vector<StoredOp> ops;
  // PIR only: the variables that a loop sets on entry, and those that the block yields.
  Strings arguments;
  Strings results;
};

struct StoredOp {
  std::string type;
  // An attribute that the file gives as variables is among the inputs.
  std::vector<StoredSlot> inputs;
  std::vector<StoredSlot> outputs;
  std::vector<std::pair<std::string, Argument>> attrs;
  // The bodies of a loop or a branch.
  std::vector<StoredBlock> blocks;
};

// An input, an output or a weight.
struct StoredPort {
  TensorInfo info;
  // The name by which ops know it.
  std::string variable;
};

// What a file says of one variable.
struct Declaration {
  // In a graph, a complex number is a pair on a further axis, and a sparse table is its record.
  enum class Kind { kTensor, kArray, kVocabulary, kComplex, kSparseTable, kOther };

  Kind kind = Kind::kOther;
  // The rest is for tensors. The dtype is none if Skiff has no such dtype.
  std::optional<DataType> dtype = {};
  std::optional<Ints> shape = {};
  int lod_level = 0;
};
using Declarations = absl::flat_hash_map<std::string, Declaration>;

// Null if the variable is not declared.
const Declaration* FindDeclaration(const Declarations& declarations, const std::string& variable);

struct StoredProgram {
  bool Declares(const std::string& variable, Declaration::Kind kind) const {
    const Declaration* declared = FindDeclaration(declarations, variable);
    return declared != nullptr && declared->kind == kind;
  }

  Format format = Format::kPdmodel;
  // That of the exporter: 2004002 for 2.4.2, and 0 if the file does not say.
  int64_t paddle_version = 0;
  std::vector<StoredPort> inputs;
  std::vector<StoredPort> outputs;
  // In the order of the weights file: by name.
  std::vector<StoredPort> weights;
  // The names of the vocabularies that are stored among the weights.
  Strings vocabularies;
  StoredBlock body;
  Declarations declarations;
};

// The contents of a program file. Fails on any other file, saying what that seems to be.
absl::StatusOr<std::string> ReadProgramBytes(ByteReader file);

// Parses a program in either format, and holds it to the limits.
absl::StatusOr<StoredProgram> ParseProgram(std::string_view bytes);

absl::StatusOr<StoredProgram> ParsePdmodel(std::string_view bytes);
absl::StatusOr<StoredProgram> ParsePir(std::string_view text);

// For the parsers: these hold a name, and an input, output or weight, to the limits.
absl::Status CheckName(std::string_view name);
absl::Status CheckDeclaration(const TensorInfo& info);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_STORED_PROGRAM_H_
