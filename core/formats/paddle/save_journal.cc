// The new files get waiting names, in order, and then their own, in the same order. So the last one
// decides: if it is waiting, all are on the disk and the save goes ahead. If not, either no file
// has been replaced, or all have.
#include "core/formats/paddle/save_journal.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"
#include "core/formats/common/byte_reader.h"
#include "core/formats/paddle/model_paths.h"

namespace skiff {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeader = "Skiff is saving this model. To finish the save, load it.\n";
constexpr int64_t kMostBytes = 1 << 20;

// After the header come "ID/+WRITTEN/+WRITTEN/-REMOVED": no file's name holds a slash.
struct Changes {
  static std::optional<Changes> Parse(std::string_view text);
  std::string ToString() const;

  std::string WaitingName(size_t position) const {
    return absl::StrCat("skiff-", id, "-", position, ".waiting");
  }

  uint64_t id = 0;
  std::vector<std::string> written = {};
  std::vector<std::string> removed = {};
};

// A journal may have come with a download, so it can name only the files of a model: on Windows, a
// backslash or a colon would lead elsewhere.
bool IsOfAModel(std::string_view suffix) {
  constexpr std::string_view kEndings[] = {".pdmodel", ".json", ".pdiparams", ".pdiparams.info",
                                           ".meta"};
  return suffix.starts_with('.') && suffix.find_first_of("\\:") == std::string_view::npos &&
         std::ranges::any_of(kEndings, [&](auto ending) { return suffix.ends_with(ending); });
}

std::optional<Changes> Changes::Parse(std::string_view text) {
  if (!absl::ConsumePrefix(&text, kHeader)) return std::nullopt;
  const std::vector<std::string_view> fields = absl::StrSplit(text, '/');
  Changes changes;
  if (!absl::SimpleAtoi(fields[0], &changes.id)) return std::nullopt;
  for (std::string_view field : absl::MakeConstSpan(fields).subspan(1)) {
    const bool is_written = absl::ConsumePrefix(&field, "+");
    if (!(is_written || absl::ConsumePrefix(&field, "-")) || !IsOfAModel(field))
      return std::nullopt;
    (is_written ? changes.written : changes.removed).emplace_back(field);
  }
  return changes;
}

std::string Changes::ToString() const {
  std::string text = absl::StrCat(kHeader, id);
  for (const std::string& suffix : written) absl::StrAppend(&text, "/+", suffix);
  for (const std::string& suffix : removed) absl::StrAppend(&text, "/-", suffix);
  return text;
}

fs::path JournalOf(const fs::path& prefix) { return WithSuffix(prefix, kJournalExtension); }

absl::Status About(const fs::path& file, const absl::Status& status) {
  return WithContext(status, Quoted(file));
}

// The result holds the journal's lock.
absl::StatusOr<os::StagedFile> WriteJournal(const fs::path& prefix, const Changes& changes,
                                            os::IfExists if_exists) {
  SKIFF_ASSIGN_OR_RETURN(os::StagedFile file, os::StagedFile::Create(JournalOf(prefix), if_exists));
  SKIFF_RETURN_IF_ERROR(file.Write(changes.ToString()));
  SKIFF_RETURN_IF_ERROR(file.Commit());
  return file;
}

// Finishes or undoes the changes, and removes their journal, whose lock the caller holds. It may be
// killed at any point and called again.
absl::Status Settle(const fs::path& prefix, const Changes& changes) {
  std::vector<std::pair<fs::path, fs::path>> moves;
  for (const std::string& suffix : changes.written) {
    SKIFF_ASSIGN_OR_RETURN(const fs::path file, os::FollowLinks(WithSuffix(prefix, suffix)));
    moves.emplace_back(file.parent_path() / changes.WaitingName(moves.size()), file);
  }
  const bool goes_ahead = moves.empty() || FileExists(moves.back().first);
  for (const std::string& suffix : changes.removed) {
    const fs::path file = WithSuffix(prefix, suffix);
    if (goes_ahead) SKIFF_RETURN_IF_ERROR(About(file, os::RemoveFile(file)));
  }
  for (const auto& [waiting, file] : moves) {
    if (!FileExists(waiting)) continue;
    SKIFF_RETURN_IF_ERROR(goes_ahead ? About(file, os::RenameFile(waiting, file))
                                     : About(waiting, os::RemoveFile(waiting)));
  }
  return About(JournalOf(prefix), os::RemoveFile(JournalOf(prefix)));
}

// What stays at the journal's path once any save there is settled.
struct Leftover {
  // The lock of a journal that is empty, and so does not say what was changed.
  std::optional<os::FileLock> empty_journal = {};
  bool is_foreign = false;
};

absl::StatusOr<Leftover> SettleAnySave(const fs::path& prefix) {
  const fs::path path = JournalOf(prefix);
  const os::EntryKind kind = os::KindAt(path, os::Links::kDoNotFollow);
  if (kind != os::EntryKind::kFile) return Leftover{.is_foreign = kind != os::EntryKind::kNothing};
  absl::StatusOr<os::FileLock> lock = os::FileLock::Take(path);
  if (absl::IsNotFound(lock.status())) return Leftover();
  SKIFF_RETURN_IF_ERROR(About(path, lock.status()));
  const absl::StatusOr<ByteReader> file = ByteReader::Open(path);
  if (absl::IsNotFound(file.status())) return Leftover();
  SKIFF_RETURN_IF_ERROR(About(path, file.status()));
  if (file->size() == 0) return Leftover{.empty_journal = *std::move(lock)};
  const std::optional<Changes> changes = Changes::Parse(file->Head(kMostBytes));
  if (!changes) return Leftover{.is_foreign = true};
  const absl::Status status = Settle(prefix, *changes);
  // A save that was killed before it listed any change has made none.
  if (status.ok() || (changes->written.empty() && changes->removed.empty())) {
    return Leftover{.is_foreign = !status.ok()};
  }
  return absl::PermissionDeniedError(absl::StrCat(
      "a save of ", Quoted(prefix), " was cut short, and cannot be finished: ", status.message(),
      "; load the model once as a user who may change its files"));
}

}  // namespace

absl::Status SettleSave(const fs::path& prefix) {
  SKIFF_ASSIGN_OR_RETURN(const Leftover leftover, SettleAnySave(prefix));
  if (!leftover.empty_journal) return absl::OkStatus();
  return DataLoss(Quoted(JournalOf(prefix)),
                  " says that a save of this model was cut short, but not how far it got, so the "
                  "files may not belong together; save the model again from another copy of it, "
                  "or remove that file to load them as they are");
}

SaveJournal::~SaveJournal() {
  if (placeholder_) os::RemoveFile(JournalOf(prefix_)).IgnoreError();
}

absl::Status SaveJournal::Begin() {
  const fs::path path = JournalOf(prefix_);
  // Only another save that begins first leads to a further round.
  for (;;) {
    SKIFF_ASSIGN_OR_RETURN(Leftover leftover, SettleAnySave(prefix_));
    if (leftover.is_foreign) {
      return InvalidArgument(Quoted(path),
                             " is in the way of the save; remove it or choose another prefix");
    }
    if (leftover.empty_journal) {
      empty_journal_.emplace(*std::move(leftover.empty_journal));
      return absl::OkStatus();
    }
    absl::StatusOr<os::StagedFile> journal = WriteJournal(prefix_, {}, os::IfExists::kFail);
    if (absl::IsAlreadyExists(journal.status())) continue;
    SKIFF_RETURN_IF_ERROR(About(path, journal.status()));
    placeholder_.emplace(*std::move(journal));
    return absl::OkStatus();
  }
}

absl::Status SaveJournal::Commit(std::map<std::string, ByteWriter>& written,
                                 const std::set<std::string>& removed) {
  Changes changes{.id = absl::HashOf(prefix_.native(),
                                     std::chrono::system_clock::now().time_since_epoch().count()),
                  .removed = {removed.begin(), removed.end()}};
  for (const auto& [suffix, file] : written) changes.written.push_back(suffix);
  const absl::StatusOr<os::StagedFile> journal =
      WriteJournal(prefix_, changes, os::IfExists::kReplace);
  SKIFF_RETURN_IF_ERROR(About(JournalOf(prefix_), journal.status()));
  placeholder_.reset();

  absl::Status status;
  for (size_t position = 0; auto& [suffix, file] : written) {
    status = About(WithSuffix(prefix_, suffix), file.CommitAs(changes.WaitingName(position++)));
    if (!status.ok()) break;
  }
  status.Update(Settle(prefix_, changes));
  return status;
}

}  // namespace skiff
