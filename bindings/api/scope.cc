#include "bindings/api/scope.h"

#include <utility>

namespace skiff::bindings {

NewScope MakeScope() { return std::make_unique<Scope>(); }
NewScope MakeChildScope(const Scope& scope) { return std::make_unique<Scope>(scope.NewChild()); }

NewScope ScopeParent(const Scope& scope) {
  const std::optional<Scope> parent = scope.parent();
  return parent ? std::make_unique<Scope>(*parent) : nullptr;
}

void FreeScope(const Scope* scope) { delete scope; }

void SetVariable(const Scope& scope, std::string name, Variable value, bool is_pinned) {
  if (is_pinned) value = std::get<Tensor>(value).Clone();
  Scope(scope).Set(std::move(name), std::move(value));  // Copies are the same scope.
}

bool EraseVariable(const Scope& scope, std::string name) { return Scope(scope).Erase(name); }

Strings ScopeNames(const Scope& scope) { return scope.names(); }
bool ScopeContains(const Scope& scope, std::string name) { return scope.Contains(name); }
OptionalVariable FindVariable(const Scope& scope, std::string name) { return scope.Find(name); }
Tensor ScopeTensor(const Scope& scope, std::string name) { return scope.GetTensor(name); }
Vocabulary ScopeVocabulary(const Scope& scope, std::string name) {
  return scope.GetVocabulary(name);
}

}  // namespace skiff::bindings
