// Turns a program's variables, which may be written many times, into a graph's values.
#ifndef SKIFF_CORE_FORMATS_PADDLE_VARIABLES_H_
#define SKIFF_CORE_FORMATS_PADDLE_VARIABLES_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/formats/paddle/stored_program.h"
#include "core/graph/graph.h"
#include "core/graph/widener.h"

namespace skiff {

// The value that each variable holds at the current point of one block.
class Variables {
 public:
  // A variable of an enclosing block that this one has read, and the input that stands for it.
  struct Capture {
    std::string name;
    ValueId outer;
    ValueId inner;
  };

  // Each value that is written takes note of its variable's shape in `declared`, if that is given.
  explicit Variables(Graph& graph, const Declarations* declared = nullptr)
      : graph_(graph), declared_(declared) {}
  Variables(Graph& graph, Variables* outer)
      : graph_(graph), declared_(outer->declared_), outer_(outer) {}

  Graph& graph() const { return graph_; }
  Widener& widener() { return widener_; }

  // Whether the variable has been written, here or in an enclosing block.
  bool Has(const std::string& name) const;
  absl::StatusOr<ValueId> Read(const std::string& name);
  absl::StatusOr<ValueList> Read(const Strings& names);
  void Write(const std::string& name, ValueId id);

  // From here on `name` is the storage of `other`: a write to either is a write to both.
  void Alias(const std::string& name, const std::string& other);
  // For an output that only training uses. A variable that already has a value keeps it.
  void MarkNotComputed(const std::string& name);

  // Both are in the order of first use.
  const std::vector<Capture>& captures() const { return captures_; }
  const Strings& written() const { return written_; }

  // A ragged tensor's offsets are values of their own, one for each level. They stay in the block.
  ValueList LodOf(ValueId id) const;
  void SetLod(ValueId id, const ValueList& offsets);

 private:
  struct State {
    ValueId value = kAbsent;
    bool is_written = false;
  };

  std::string StorageOf(const std::string& name) const;

  Graph& graph_;
  Widener widener_{graph_, Widener::Reach::kHalvesIfNeeded};
  const Declarations* declared_;
  Variables* outer_ = nullptr;
  absl::flat_hash_map<std::string, State> states_;
  absl::flat_hash_map<std::string, std::string> aliases_;
  absl::flat_hash_map<ValueId, ValueList> lods_;
  std::vector<Capture> captures_;
  Strings written_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_VARIABLES_H_
