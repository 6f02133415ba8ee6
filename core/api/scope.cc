#include <map>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "core/api/errors.h"
#include "core/api/footprints.h"
#include "core/base/holding.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "skiff/scope.h"

namespace skiff {
namespace {

// Freeing a scope frees its ancestors by recursion.
constexpr int kMaxDepth = 1000;

}  // namespace

struct Scope::Impl {
  struct Entry {
    Variable variable;
    Holding holding{FootprintOf(variable)};
  };
  // Shared, so that a variable is neither copied nor freed under the lock.
  using Held = std::shared_ptr<const Entry>;

  Held Find(std::string_view name) const {
    for (const Impl* scope = this; scope != nullptr; scope = scope->parent.get()) {
      const std::shared_lock lock(scope->mutex);
      if (const auto found = scope->variables.find(name); found != scope->variables.end()) {
        return found->second;
      }
    }
    return nullptr;
  }

  template <class Kind>
  Kind Get(std::string_view name, std::string_view kind) const {
    const Held entry = Find(name);
    if (entry == nullptr) Throw(NotFound("the scope has no variable ", Quoted(name)));
    if (const auto* value = std::get_if<Kind>(&entry->variable)) return *value;
    Throw(InvalidArgument("variable ", Quoted(name), " is not a ", kind));
  }

  const std::shared_ptr<Impl> parent = nullptr;
  const int depth = 0;
  mutable std::shared_mutex mutex = {};
  std::map<std::string, Held, std::less<>> variables = {};
  const Holding holding{{.bytes = kObjectBytes}};
};

Scope::Scope() : impl_(std::make_shared<Impl>()) {}
Scope::Scope(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

Scope Scope::NewChild() const {
  if (impl_->depth == kMaxDepth) Throw(ResourceExhausted("scopes nest deeper than ", kMaxDepth));
  return Scope(std::make_shared<Impl>(impl_, impl_->depth + 1));
}

std::optional<Scope> Scope::parent() const {
  if (impl_->parent == nullptr) return std::nullopt;
  return Scope(impl_->parent);
}

void Scope::Set(std::string name, Variable value) {
  if (name.empty()) Throw(InvalidArgument("a variable needs a name"));
  if (const auto* tensor = std::get_if<Tensor>(&value);
      tensor != nullptr && tensor->is_symbolic()) {
    Throw(InvalidArgument("variable ", Quoted(name), " cannot be a symbolic tensor"));
  }
  Impl::Held held = std::make_shared<const Impl::Entry>(std::move(value));
  const std::scoped_lock lock(impl_->mutex);
  impl_->variables[std::move(name)].swap(held);
}

bool Scope::Erase(std::string_view name) {
  Impl::Held held;
  const std::scoped_lock lock(impl_->mutex);
  const auto found = impl_->variables.find(name);
  if (found == impl_->variables.end()) return false;
  held = std::move(found->second);
  impl_->variables.erase(found);
  return true;
}

std::vector<std::string> Scope::names() const {
  const std::shared_lock lock(impl_->mutex);
  std::vector<std::string> names;
  names.reserve(impl_->variables.size());
  for (const auto& [name, variable] : impl_->variables) names.push_back(name);
  return names;
}

bool Scope::Contains(std::string_view name) const { return impl_->Find(name) != nullptr; }

std::optional<Variable> Scope::Find(std::string_view name) const {
  if (const Impl::Held entry = impl_->Find(name)) return entry->variable;
  return std::nullopt;
}

Tensor Scope::GetTensor(std::string_view name) const { return impl_->Get<Tensor>(name, "tensor"); }

Vocabulary Scope::GetVocabulary(std::string_view name) const {
  return impl_->Get<Vocabulary>(name, "vocabulary");
}

}  // namespace skiff
