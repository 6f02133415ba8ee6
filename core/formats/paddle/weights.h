// Finds each weight's record in a file, and reads it on request. Records have no names: they stand
// in the order of the names that the programs declare.
#ifndef SKIFF_CORE_FORMATS_PADDLE_WEIGHTS_H_
#define SKIFF_CORE_FORMATS_PADDLE_WEIGHTS_H_

#include <map>
#include <string>

#include "core/formats/paddle/records.h"
#include "core/formats/paddle/stored_program.h"

namespace skiff {

// Where one weight is stored.
struct WeightRecord {
  // As errors name the file.
  std::string file_name;
  // At the first element. All the elements exist.
  ByteReader elements;
  TensorHeader header;
  // The stored one, unless the weight was saved as float16.
  DataType declared_dtype;
};

struct WeightIndex {
  std::map<std::string, WeightRecord> tensors;
  std::map<std::string, Vocabulary> vocabularies;
};

// Indexes a file that holds exactly the weights and vocabularies of `programs`, each name once.
// Every record's dtype and shape are checked against what is declared.
absl::StatusOr<WeightIndex> IndexWeights(ByteReader file, const std::string& file_name,
                                         absl::Span<const StoredProgram* const> programs);

// The same for a file of tensors that may hold others among them. Fails unless the dtypes and
// shapes leave only one way to tell which are which.
absl::StatusOr<WeightIndex> IndexWeightsAmongOthers(
    ByteReader file, const std::string& file_name, absl::Span<const StoredProgram* const> programs);

// The same for a folder with a file for each name. The files are copied into memory, since a
// process may keep only so many open.
absl::StatusOr<WeightIndex> IndexWeightsFolder(const std::filesystem::path& folder,
                                               const StoredProgram& program);

// Fails unless all that has the same name in both is the same, to the byte.
absl::Status CheckWeightsAgree(const WeightIndex& one, const WeightIndex& other);

// The weight as it is stored.
absl::StatusOr<DenseTensor> ReadWeight(const WeightRecord& record);

// What ReadWeight gave, in the dtype that the program declares.
absl::StatusOr<DenseTensor> AsDeclared(const WeightRecord& record, DenseTensor stored);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_WEIGHTS_H_
