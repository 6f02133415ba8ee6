#include "core/formats/paddle/shared_weights.h"

#include <algorithm>
#include <utility>

namespace skiff {
namespace {

// Positions among the candidates.
using Members = std::vector<size_t>;

using Indexer = decltype(&IndexWeights);

// Functions whose weights are in one file.
struct Group {
  Members members;
  WeightIndex index;
};

bool HasWeights(const StoredProgram& program) {
  return !program.weights.empty() || !program.vocabularies.empty();
}

bool Exists(const WeightsFile& file) { return !absl::IsNotFound(file.bytes.status()); }

// The sets to try, in order: all of `members`; all but one or two, which may belong to other
// models; and none.
std::vector<Members> LikelySubsets(const Members& members) {
  constexpr size_t kMostSubsets = 256;
  std::vector<Members> subsets = {members};
  const auto add_without = [&](size_t one, size_t other) {
    if (subsets.size() == kMostSubsets) return;
    std::erase_if(subsets.emplace_back(members),
                  [&](size_t member) { return member == one || member == other; });
  };
  for (const size_t member : members) add_without(member, member);
  for (size_t i = 0; i < members.size(); ++i) {
    for (size_t j = 0; j < i; ++j) add_without(members[i], members[j]);
  }
  if (!subsets.back().empty()) subsets.emplace_back();
  return subsets;
}

class Matcher {
 public:
  explicit Matcher(absl::Span<const WeightsCandidate> candidates)
      : candidates_(candidates),
        alone_(candidates.size()),
        result_{{}, std::vector<Membership>(candidates.size())} {
    for (size_t i = 0; i < candidates.size(); ++i) {
      alone_[i] = HasWeights(*candidates[i].program)
                      ? Index(candidates[i].own_file, {i}, IndexWeights)
                      : WeightIndex();
      result_.members[i].status = alone_[i].status();
    }
  }

  absl::StatusOr<SharedWeights> Match(const WeightsFile& prefix_file) && {
    std::vector<Group> groups = FindSharedFiles(prefix_file);
    for (size_t i = 0; i < candidates_.size(); ++i) {
      if (alone_[i].ok()) groups.push_back({{i}, *std::move(alone_[i])});
    }
    const auto first = std::ranges::find_if(
        groups, [](const Group& group) { return std::ranges::count(group.members, 0) > 0; });
    if (first == groups.end()) return result_.members[0].status;
    std::rotate(groups.begin(), first, first + 1);
    std::vector<bool> has_joined(candidates_.size());
    for (Group& group : groups) Join(group, has_joined);
    return std::move(result_);
  }

 private:
  // Indexes `file` as the weights of `members`, and checks it against any files of their own.
  absl::StatusOr<WeightIndex> Index(const WeightsFile& file, const Members& members,
                                    Indexer indexer) const {
    SKIFF_RETURN_IF_ERROR(WithContext(file.bytes.status(), file.name));
    std::vector<const StoredProgram*> programs;
    for (const size_t member : members) programs.push_back(candidates_[member].program);
    SKIFF_ASSIGN_OR_RETURN(WeightIndex index, indexer(*file.bytes, file.name, programs));
    for (const size_t member : members) {
      if (!alone_[member].ok()) continue;
      SKIFF_RETURN_IF_ERROR(WithContext(CheckWeightsAgree(*alone_[member], index),
                                        candidates_[member].own_file.name));
    }
    return index;
  }

  // A function whose own file does not fit it has its weights in that file or nowhere: those in
  // another might have the same shapes, and yet be another model's.
  std::vector<Group> FindSharedFiles(const WeightsFile& prefix_file) {
    Members self_contained;
    Members without_file;
    Members owners;
    for (size_t i = 0; i < candidates_.size(); ++i) {
      if (alone_[i].ok()) {
        if (HasWeights(*candidates_[i].program)) self_contained.push_back(i);
      } else if (Exists(candidates_[i].own_file)) {
        owners.push_back(i);
      } else if (candidates_[i].may_share) {
        without_file.push_back(i);
      }
    }
    std::vector<Group> groups;
    Members prefix_owner;
    for (const size_t owner : owners) {
      if (candidates_[owner].own_file.name == prefix_file.name) {
        prefix_owner = {owner};
      } else if (!self_contained.empty()) {
        FindGroup(candidates_[owner].own_file, {owner}, self_contained, groups);
      }
    }
    Members others = self_contained;
    others.insert(others.end(), without_file.begin(), without_file.end());
    if (!prefix_owner.empty() || !without_file.empty()) {
      FindGroup(prefix_file, prefix_owner, others, groups);
    }
    return groups;
  }

  // Adds the group of `owner` and as many of `others` as `file` holds the weights of, if any.
  void FindGroup(const WeightsFile& file, const Members& owner, const Members& others,
                 std::vector<Group>& groups) {
    absl::StatusOr<Group> group = LargestGroup(file, owner, others, IndexWeights);
    if (!group.ok() && file.may_hold_others) {
      group = LargestGroup(file, owner, others, IndexWeightsAmongOthers);
    }
    if (group.ok()) return groups.push_back(*std::move(group));
    // This failure replaces each function's own only if the file was meant to be shared.
    const auto needs_it = [&](size_t member) { return !alone_[member].ok(); };
    if (!file.may_hold_others && std::ranges::none_of(others, needs_it)) return;
    for (const Members* members : {&owner, &others}) {
      for (const size_t member : *members) {
        if (needs_it(member)) result_.members[member].status = group.status();
      }
    }
  }

  absl::StatusOr<Group> LargestGroup(const WeightsFile& file, const Members& owner,
                                     const Members& others, Indexer indexer) const {
    absl::Status first_failure;
    for (Members& members : LikelySubsets(others)) {
      members.insert(members.end(), owner.begin(), owner.end());
      if (members.empty()) break;
      absl::StatusOr<WeightIndex> index = Index(file, members, indexer);
      if (index.ok()) return Group{std::move(members), *std::move(index)};
      first_failure.Update(index.status());
    }
    return first_failure;
  }

  void Join(Group& group, std::vector<bool>& has_joined) {
    std::erase_if(group.members, [&](size_t member) { return has_joined[member]; });
    if (group.members.empty()) return;
    const absl::Status status = CheckWeightsAgree(group.index, result_.index);
    for (const size_t member : group.members) {
      has_joined[member] = status.ok();
      result_.members[member] = {status, group.members.size() > 1};
    }
    if (!status.ok()) return;
    result_.index.tensors.merge(group.index.tensors);
    result_.index.vocabularies.merge(group.index.vocabularies);
  }

  absl::Span<const WeightsCandidate> candidates_;
  // For each candidate, the index of its own file as if no other shared that.
  std::vector<absl::StatusOr<WeightIndex>> alone_;
  SharedWeights result_;
};

}  // namespace

absl::StatusOr<SharedWeights> FindSharedWeights(absl::Span<const WeightsCandidate> candidates,
                                                const WeightsFile& prefix_file) {
  return Matcher(candidates).Match(prefix_file);
}

}  // namespace skiff
