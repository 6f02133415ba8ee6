// Works out which of the programs under one prefix are functions of one model, and where their
// weights are. Paddle gives each function a weights file of its own. With `combine_params` it then
// overwrites one of those files, or adds one, with the weights of all.
#ifndef SKIFF_CORE_FORMATS_PADDLE_SHARED_WEIGHTS_H_
#define SKIFF_CORE_FORMATS_PADDLE_SHARED_WEIGHTS_H_

#include <optional>
#include <string>
#include <vector>

#include "core/formats/paddle/weights.h"

namespace skiff {

struct WeightsFile {
  // As errors name it.
  std::string name;
  // kNotFound if there is no such file.
  absl::StatusOr<ByteReader> bytes;
  // Paddle 3 combines all of a layer's weights, even those that no function uses.
  bool may_hold_others = false;
};

// A program that may be a function of the model.
struct WeightsCandidate {
  const StoredProgram* program;
  // The one that is named after it.
  WeightsFile own_file;
  // Whether its weights may be in the prefix's file, if it has no file of its own.
  bool may_share;
};

struct Membership {
  // Why the candidate is no function of the model, if it is not.
  absl::Status status;
  // Whether the model's weights could not be told apart without it.
  bool shares_a_file = false;
};

struct SharedWeights {
  // Holds one record for each name.
  WeightIndex index;
  // One for each candidate.
  std::vector<Membership> members;
};

// The model is that of the first candidate, and fails if the weights of that one are not found.
// Another belongs to it if its weights are found, and none differs from the model's of that name.
absl::StatusOr<SharedWeights> FindSharedWeights(absl::Span<const WeightsCandidate> candidates,
                                                const WeightsFile& prefix_file);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_SHARED_WEIGHTS_H_
