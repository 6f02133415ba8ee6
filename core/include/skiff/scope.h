#ifndef SKIFF_SCOPE_H_
#define SKIFF_SCOPE_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "skiff/export.h"
#include "skiff/variable.h"

namespace skiff {

// Variables by name, for Operators to read and write. A name that a scope lacks is looked up in its
// parent, and so on; writes never reach a parent.
//
// Copies are cheap, and are the same scope. A child keeps its parent alive, and a variable that has
// been read stays valid whatever happens to the scope. Any number of threads may use a scope at
// once: each call sees a variable as it was before a write or after it.
class SKIFF_API Scope {
 public:
  // An empty scope without a parent.
  Scope();

  // There are no moves, so that no Scope is ever without a scope.
  Scope(const Scope&) = default;
  Scope& operator=(const Scope&) = default;

  // An empty scope whose parent is this one. Throws kResourceExhausted beyond 1000 ancestors.
  Scope NewChild() const;
  std::optional<Scope> parent() const;

  // Adds or replaces a variable, which hides any of that name in an ancestor. A tensor's elements
  // are shared, not copied. Throws kInvalidArgument on an empty name or a symbolic tensor.
  void Set(std::string name, Variable value);
  // Removes this scope's own variable, and returns whether there was one.
  bool Erase(std::string_view name);
  // Those of this scope's own variables, sorted.
  std::vector<std::string> names() const;

  // These look in the ancestors too.
  bool Contains(std::string_view name) const;
  std::optional<Variable> Find(std::string_view name) const;
  // These throw kNotFound if there is no such variable, and kInvalidArgument if it is of the other
  // kind.
  Tensor GetTensor(std::string_view name) const;
  Vocabulary GetVocabulary(std::string_view name) const;

 private:
  struct Impl;

  explicit Scope(std::shared_ptr<Impl> impl);

  std::shared_ptr<Impl> impl_;
};

}  // namespace skiff

#endif  // SKIFF_SCOPE_H_
