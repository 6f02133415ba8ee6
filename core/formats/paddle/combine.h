// Combined files: whole sequences of records, with errors that say which one is at fault.
#ifndef SKIFF_CORE_FORMATS_PADDLE_COMBINE_H_
#define SKIFF_CORE_FORMATS_PADDLE_COMBINE_H_

#include <filesystem>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/formats/paddle/records.h"
#include "core/ops/argument.h"
#include "skiff/combine_options.h"

namespace skiff {

// Variables on their way into a file. It refers to their elements and tokens, and owns neither.
class Combination {
 public:
  // Errors call the variables by `names`, or else by their positions.
  explicit Combination(bool as_float16, Strings names = {})
      : as_float16_(as_float16), names_(std::move(names)) {}

  // `download` is null for a tensor on the host.
  void Add(const TensorView& tensor, Lod lod, Downloader download = nullptr);
  void Add(const Vocabulary& vocabulary);

  int64_t byte_size() const;

  // `memory` has byte_size() bytes.
  absl::Status WriteTo(std::span<std::byte> memory) const;
  // Atomic. Makes any folders that are missing.
  absl::Status Save(const std::filesystem::path& path, bool overwrite) const;

 private:
  struct Entry {
    // If not null, the other members are unused.
    const Vocabulary* vocabulary = nullptr;
    TensorView tensor = {};
    DataType stored_as = DataType::kFloat32;
    Lod lod = {};
    Downloader download = nullptr;
  };

  absl::Status Write(ByteWriter& file) const;

  bool as_float16_;
  Strings names_;
  std::vector<Entry> entries_;
};

// Takes the records of a file, one after another.
struct RecordSink {
  // Must read or skip the elements. The LoD fits the shape, and the elements are all there.
  absl::FunctionRef<absl::Status(size_t position, const TensorHeader& header)> tensor;
  absl::FunctionRef<absl::Status(size_t position, Vocabulary vocabulary)> vocabulary;
};

// Reads a file that holds exactly `kinds`; if that is empty, any number of tensors. `names` are as
// in Combination.
absl::Status ReadCombined(ByteReader& file, absl::Span<const VariableKind> kinds,
                          const Strings& names, RecordSink sink);

// Calls `read` with what load_combine is to read: `bytes` if they are given, or else `file_path`
// itself, or else the file of that name. The last is named in any error.
absl::Status ReadSource(const TensorView* bytes, std::string_view file_path, bool is_from_memory,
                        absl::FunctionRef<absl::Status(ByteReader& file)> read);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_COMBINE_H_
