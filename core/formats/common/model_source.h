// What a loaded model keeps of its files, whatever their format.
#ifndef SKIFF_CORE_FORMATS_COMMON_MODEL_SOURCE_H_
#define SKIFF_CORE_FORMATS_COMMON_MODEL_SOURCE_H_

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/base/file.h"
#include "core/graph/graph.h"
#include "skiff/lod.h"
#include "skiff/records.h"
#include "skiff/vocabulary.h"

namespace skiff {

// The function that a model has if it names none.
inline constexpr std::string_view kForward = "forward";

using Properties = std::map<std::string, Property>;

// What a model says of itself. It holds no file.
struct ModelContents {
  // Sorted.
  Strings functions;
  // Programs that are named like functions of the model, but are not, and why.
  std::map<std::string, absl::Status> left_out;
  // As they are stored, sorted by name.
  std::vector<TensorInfo> parameters;
  std::map<std::string, Vocabulary> vocabularies;
  Properties properties;
};

struct StoredWeight {
  // In the stored dtype.
  DenseTensor tensor;
  // As it is stored: not checked against the shape.
  Lod lod;
  DataType declared_dtype;
};

// Holds a model's files open, so that they may be deleted or replaced, and reads them again on
// request. If one has been written to in place, that is kDataLoss. Immutable and thread-safe.
class ModelSource {
 public:
  struct Loaded {
    // Unlowered, one for each function, in order. They share their weights, and alone hold them.
    std::vector<Graph> graphs;
    std::shared_ptr<const ModelContents> contents;
    // Null unless it is kept.
    std::shared_ptr<const ModelSource> source;
  };

  virtual ~ModelSource() = default;

  // Those that it was loaded from.
  virtual const std::set<os::FileIdentity>& files() const = 0;
  // Unlowered. `function` is one of the model's.
  virtual absl::StatusOr<Graph> GraphOf(const std::string& function) const = 0;

  // In these, each name is that of one of the model's parameters.
  virtual absl::StatusOr<StoredWeight> Weight(const std::string& name) const = 0;
  // A copy of `tensor` that can be that weight. It must have its shape, and either the dtype that
  // it is declared with or the one that it is stored in.
  virtual absl::StatusOr<DenseTensor> CheckedCopy(const std::string& name,
                                                  const TensorView& tensor) const = 0;
  // The model with such copies in the place of its weights.
  virtual absl::StatusOr<Loaded> With(const std::map<std::string, DenseTensor>& weights) const = 0;
};

// Notices a change in some bytes, within one process.
size_t ChecksumOf(std::string_view bytes);
size_t ChecksumOf(const TensorView& tensor);

// The failure for when it does.
absl::Status WasWrittenTo(std::string_view file_name);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_COMMON_MODEL_SOURCE_H_
