// Changes a model's files together. While that is under way, the file PREFIX.saving lists the
// changes, so that whoever next loads or saves the model can finish or undo a save that was killed.
#ifndef SKIFF_CORE_FORMATS_PADDLE_SAVE_JOURNAL_H_
#define SKIFF_CORE_FORMATS_PADDLE_SAVE_JOURNAL_H_

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/formats/common/byte_writer.h"

namespace skiff {

inline constexpr std::string_view kJournalExtension = ".saving";

// Waits for a save to `prefix` that is under way, and settles one that was killed. After success,
// the files belong to one model.
absl::Status SettleSave(const std::filesystem::path& prefix);

// One save's turn at a prefix: no other save or load of it goes on while the object lives.
class SaveJournal {
 public:
  explicit SaveJournal(std::filesystem::path prefix) : prefix_(std::move(prefix)) {}
  SaveJournal(const SaveJournal&) = delete;
  SaveJournal& operator=(const SaveJournal&) = delete;
  ~SaveJournal();

  // Waits for the turn, having settled any earlier save.
  absl::Status Begin();

  // Whether the files at the prefix are the remains of a save that cannot be settled.
  bool has_remains() const { return empty_journal_.has_value(); }

  // Makes all the changes or none. Files are named by what follows the prefix.
  absl::Status Commit(std::map<std::string, ByteWriter>& written,
                      const std::set<std::string>& removed);

 private:
  std::filesystem::path prefix_;
  // The lock is held through one of these: a journal of no changes, or an empty one that was found.
  std::optional<os::StagedFile> placeholder_;
  std::optional<os::FileLock> empty_journal_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_PADDLE_SAVE_JOURNAL_H_
