// What a loaded model keeps of its files.
#ifndef SKIFF_CORE_FORMATS_PADDLE_PADDLE_SOURCE_H_
#define SKIFF_CORE_FORMATS_PADDLE_PADDLE_SOURCE_H_

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/formats/paddle/model_files.h"
#include "core/graph/graph.h"

namespace skiff {

// What a model says of itself. It holds no file.
struct ModelContents {
  // Sorted.
  Strings functions;
  // As in ModelFiles.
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

  // Checks that every op is known, and then reads each weight once.
  static absl::StatusOr<Loaded> Load(const ModelFiles& files, bool keep_source);

  Format format() const { return format_; }
  const ModelContents& contents() const { return *contents_; }
  // The contents of the .meta file, if there was one.
  const std::optional<std::string>& meta() const { return meta_; }
  // Those that it was loaded from.
  const std::set<os::FileIdentity>& files() const { return files_; }
  // Whether it comes from With.
  bool has_new_weights() const;

  // `function` is one of the model's.
  absl::StatusOr<std::string> ProgramBytes(const std::string& function) const;
  absl::StatusOr<StoredProgram> Program(const std::string& function) const;
  // Unlowered.
  absl::StatusOr<Graph> GraphOf(const std::string& function) const;

  // The values of `program.weights`, as Import takes them.
  absl::StatusOr<std::vector<DenseTensor>> WeightsOf(const StoredProgram& program) const;
  // kNotFound if the model has none of that name.
  absl::StatusOr<StoredWeight> Weight(const std::string& name) const;

  // A copy of `tensor` that can be the weight `name`, which is one of the model's. It must have its
  // shape, and either the dtype that it is declared with or the one that it is stored in.
  absl::StatusOr<DenseTensor> CheckedCopy(const std::string& name, const TensorView& tensor) const;
  // The model with such copies in the place of its weights.
  absl::StatusOr<Loaded> With(const std::map<std::string, DenseTensor>& weights) const;

 private:
  struct KeptProgram {
    std::string file_name;
    ByteReader bytes;
    size_t checksum;
  };
  struct KeptWeight {
    WeightRecord record;
    size_t checksum;
    // In the declared dtype.
    std::optional<DenseTensor> replacement = {};
  };

  Format format_ = Format::kPdmodel;
  std::shared_ptr<const ModelContents> contents_;
  std::optional<std::string> meta_;
  std::set<os::FileIdentity> files_;
  std::map<std::string, KeptProgram> programs_;
  std::map<std::string, KeptWeight> weights_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_PADDLE_SOURCE_H_
