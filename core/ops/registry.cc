#include "core/ops/registry.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace skiff {
namespace {

std::pair<Format, std::string_view> KeyOf(const SpelledOp& entry) {
  return {entry.spelling->format, entry.spelling->type};
}

std::string_view OnnxTypeOf(const OnnxSpelledOp& entry) { return entry.spelling->type; }

// Readers take no lock: each addition makes a new index, and the old one stays for them.
struct Index {
  void Add(absl::Span<const OpSpec* const> more) {
    for (const OpSpec* op : more) {
      for (const SpellingSpec& spelling : op->spellings) spellings.push_back({op, &spelling});
      for (const OnnxSpellingSpec& spelling : op->onnx) onnx.push_back({op, &spelling});
    }
    const auto is_added = [](const auto& entry) { return !IsBuiltIn(*entry.op); };
    std::ranges::stable_partition(spellings, is_added);
    std::ranges::stable_partition(onnx, is_added);
    ops.insert(ops.begin(), more.begin(), more.end());
    std::ranges::stable_sort(ops, {}, &OpSpec::name);
    ops.erase(std::ranges::unique(ops, {}, &OpSpec::name).begin(), ops.end());
    std::ranges::stable_sort(spellings, {}, KeyOf);
    std::ranges::stable_sort(onnx, {}, OnnxTypeOf);
  }

  std::vector<const OpSpec*> ops;
  std::vector<SpelledOp> spellings;
  std::vector<OnnxSpelledOp> onnx;
  std::vector<DefinedOp> added;
  const Index* earlier = nullptr;
};

std::atomic<const Index*>& Latest() {
  static std::atomic<const Index*> latest = [] {
    auto index = std::make_unique<Index>();
    index->Add(BuiltInOps());
    return index.release();
  }();
  return latest;
}

thread_local const Index* trial = nullptr;

const Index& Visible() { return trial != nullptr ? *trial : *Latest().load(); }

std::unique_ptr<const Index> LatestWith(absl::Span<const DefinedOp> ops) {
  auto index = std::make_unique<Index>(*Latest().load());
  index->earlier = Latest().load();
  index->added.insert(index->added.end(), ops.begin(), ops.end());
  std::vector<const OpSpec*> specs;
  for (const DefinedOp& defined : ops) specs.push_back(defined.op);
  index->Add(specs);
  return index;
}

const OpSpec* const* FindIn(absl::Span<const OpSpec* const> ops, std::string_view name) {
  const auto* found = std::ranges::lower_bound(ops, name, {}, &OpSpec::name);
  return found != ops.end() && (*found)->name == name ? found : nullptr;
}

}  // namespace

absl::Span<const OpSpec* const> AllOps() { return Visible().ops; }

const OpSpec* FindOp(std::string_view name) {
  const auto* found = FindIn(AllOps(), name);
  return found != nullptr ? *found : nullptr;
}

const OpSpec* FindBuiltInOp(std::string_view name) {
  const auto* found = FindIn(BuiltInOps(), name);
  return found != nullptr ? *found : nullptr;
}

const OpSpec* FindCallee(const OpSpec& caller, std::string_view name) {
  return IsBuiltIn(caller) ? FindBuiltInOp(name) : FindOp(name);
}

bool IsBuiltIn(const OpSpec& op) { return FindBuiltInOp(op.name) == &op; }

std::string_view DefinitionOf(const OpSpec& op) {
  if (IsBuiltIn(op)) return BuiltInOpDefs()[FindIn(BuiltInOps(), op.name) - BuiltInOps().begin()];
  return std::ranges::find(Visible().added, &op, &DefinedOp::op)->definition;
}

absl::Span<const SpelledOp> FindSpellings(Format format, std::string_view type) {
  const auto found =
      std::ranges::equal_range(Visible().spellings, std::pair(format, type), {}, KeyOf);
  return {found.data(), found.size()};
}

absl::Span<const OnnxSpelledOp> FindOnnxSpellings(std::string_view type) {
  const auto found = std::ranges::equal_range(Visible().onnx, type, {}, OnnxTypeOf);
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

void AddOps(absl::Span<const DefinedOp> ops) { Latest() = LatestWith(ops).release(); }

TrialOps::TrialOps(absl::Span<const DefinedOp> ops) { trial = LatestWith(ops).release(); }

TrialOps::~TrialOps() { delete std::exchange(trial, nullptr); }

}  // namespace skiff
