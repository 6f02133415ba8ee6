#ifndef SKIFF_BINDINGS_API_SCOPE_H_
#define SKIFF_BINDINGS_API_SCOPE_H_

#include "bindings/types.h"

namespace skiff::bindings {

NewScope MakeScope();
NewScope MakeChildScope(const Scope& scope);
// Null if there is none.
NewScope ScopeParent(const Scope& scope);
void FreeScope(const Scope* scope);

// A tensor over PinnedBytes is copied, since nothing would keep those pinned for the scope.
void SetVariable(const Scope& scope, std::string name, Variable value, bool is_pinned);
bool EraseVariable(const Scope& scope, std::string name);

Strings ScopeNames(const Scope& scope);
bool ScopeContains(const Scope& scope, std::string name);
OptionalVariable FindVariable(const Scope& scope, std::string name);
Tensor ScopeTensor(const Scope& scope, std::string name);
Vocabulary ScopeVocabulary(const Scope& scope, std::string name);

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_API_SCOPE_H_
