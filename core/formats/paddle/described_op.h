#ifndef SKIFF_CORE_FORMATS_PADDLE_DESCRIBED_OP_H_
#define SKIFF_CORE_FORMATS_PADDLE_DESCRIBED_OP_H_

#include <string>
#include <vector>

#include "core/formats/paddle/spelling.h"
#include "core/formats/paddle/stored_program.h"
#include "core/graph/graph.h"

namespace skiff {

// One op outside any program, in its schema's own names or in those of .pdmodel files.
class DescribedOp {
 public:
  // Checks all that can be checked without tensors.
  static absl::StatusOr<DescribedOp> Check(StoredOp stored);

  // As it was given.
  const std::string& type() const { return stored_.type; }
  const OpSpec& op() const { return *op_; }
  // The variables that it reads, each once.
  const Strings& reads() const { return reads_; }
  // For each of the op's outputs, the variables that it is written to.
  const std::vector<Strings>& writes() const { return writes_; }
  // A checked input or attribute, in which tensors are positions in reads(). It is none if the
  // spelling computes it from tensors.
  const Argument& argument(std::string_view name) const {
    return arguments_.at(ArgumentIndex(*op_, name));
  }

  // `inputs` describe reads(). The graph's outputs are writes(), in line.
  absl::StatusOr<Graph> ToGraph(std::vector<TensorInfo> inputs) const;

 private:
  explicit DescribedOp(StoredOp stored);

  absl::Status CheckCanonical();
  absl::Status CheckSpelled();
  absl::Status CheckWrites(std::string_view first_slot) const;
  absl::Status AppendCanonical(Graph& graph) const;

  StoredOp stored_;
  const OpSpec* op_ = nullptr;
  bool is_canonical_ = false;
  Strings reads_;
  std::vector<Strings> writes_;
  Arguments arguments_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_DESCRIBED_OP_H_
