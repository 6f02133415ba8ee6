#include "core/ops/registry.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace skiff {
namespace {

std::pair<Format, std::string_view> KeyOf(const SpelledOp& entry) {
  return {entry.spelling->format, entry.spelling->type};
}

const std::vector<SpelledOp>& SortedSpellings() {
  static const auto* const sorted = [] {
    auto* all = new std::vector<SpelledOp>;
    for (const OpSpec* op : BuiltInOps()) {
      for (const SpellingSpec& spelling : op->spellings) all->push_back({op, &spelling});
    }
    std::ranges::stable_sort(*all, {}, KeyOf);
    return all;
  }();
  return *sorted;
}

}  // namespace

const OpSpec* FindOp(std::string_view name) {
  const auto ops = BuiltInOps();
  const auto* found = std::ranges::lower_bound(ops, name, {}, &OpSpec::name);
  return found != ops.end() && (*found)->name == name ? *found : nullptr;
}

absl::Span<const SpelledOp> FindSpellings(Format format, std::string_view type) {
  const auto found =
      std::ranges::equal_range(SortedSpellings(), std::pair(format, type), {}, KeyOf);
  return {found.data(), found.size()};
}

bool IsBookkeeping(std::string_view attribute) {
  return absl::c_linear_search(BookkeepingNames(), attribute) ||
         absl::c_any_of(BookkeepingSuffixes(), [&](std::string_view suffix) {
           std::string_view stem = attribute;
           return absl::ConsumeSuffix(&stem, suffix) && !stem.empty() &&
                  absl::ascii_isdigit(stem.back());
         });
}

}  // namespace skiff
