// What a loaded model keeps of Paddle's files.
#ifndef SKIFF_CORE_FORMATS_PADDLE_PADDLE_SOURCE_H_
#define SKIFF_CORE_FORMATS_PADDLE_PADDLE_SOURCE_H_

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/formats/common/model_source.h"
#include "core/formats/paddle/model_files.h"

namespace skiff {

class PaddleSource : public ModelSource {
 public:
  // Checks that every op is known, and then reads each weight once.
  static absl::StatusOr<Loaded> Load(const ModelFiles& files, bool keep_source);

  Format format() const { return format_; }
  const ModelContents& contents() const { return *contents_; }
  // The contents of the .meta file, if there was one.
  const std::optional<std::string>& meta() const { return meta_; }
  const std::set<os::FileIdentity>& files() const override { return files_; }
  // Whether it comes from With.
  bool has_new_weights() const;

  // `function` is one of the model's.
  absl::StatusOr<std::string> ProgramBytes(const std::string& function) const;
  absl::StatusOr<StoredProgram> Program(const std::string& function) const;
  absl::StatusOr<Graph> GraphOf(const std::string& function) const override;

  // The values of `program.weights`, as Import takes them.
  absl::StatusOr<std::vector<DenseTensor>> WeightsOf(const StoredProgram& program) const;
  absl::StatusOr<StoredWeight> Weight(const std::string& name) const override;
  absl::StatusOr<DenseTensor> CheckedCopy(const std::string& name,
                                          const TensorView& tensor) const override;
  absl::StatusOr<Loaded> With(const std::map<std::string, DenseTensor>& weights) const override;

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
