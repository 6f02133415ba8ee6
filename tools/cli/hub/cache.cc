#include "tools/cli/hub/cache.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/base/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/hub/file_hash.h"
#include "tools/cli/hub/http.h"
#include "tools/cli/print.h"
#include "tools/cli/progress.h"

namespace skiff::cli {
namespace {

namespace fs = std::filesystem;

fs::path UserFolder() {
#ifdef _WIN32
  std::string home = EnvironmentVariable("USERPROFILE");
#else
  std::string home = EnvironmentVariable("HOME");
#endif
  if (home.empty()) throw std::runtime_error("there is no home folder for the cache; set HF_HOME");
  return home;
}

// A setting in a file for Docker or systemd keeps its tilde.
std::optional<fs::path> FolderIn(const char* variable) {
  const std::string value = EnvironmentVariable(variable);
  if (value.empty()) return std::nullopt;
  return value.starts_with("~/") ? UserFolder() / value.substr(2) : os::AbsolutePath(value);
}

fs::path HubHome() {
  if (const std::optional<fs::path> home = FolderIn("HF_HOME")) return *home;
  const std::optional<fs::path> caches = FolderIn("XDG_CACHE_HOME");
  return (caches ? *caches : UserFolder() / ".cache") / "huggingface";
}

fs::path FolderOfModel(const std::string& name) {
  const std::optional<fs::path> cache = FolderIn("HF_HUB_CACHE");
  return (cache ? *cache : HubHome() / "hub") /
         ("models--" + absl::StrReplaceAll(name, {{"/", "--"}}));
}

// It is there while a snapshot has only some files that were chosen.
fs::path MarkOfPart(const fs::path& model, const std::string& commit) {
  return model / ".skiff" / (commit + ".some");
}

std::string FirstWordOf(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

bool IsOffline() {
  const std::string value = absl::AsciiStrToLower(EnvironmentVariable("HF_HUB_OFFLINE"));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

std::string Token() {
  const std::string token(absl::StripAsciiWhitespace(EnvironmentVariable("HF_TOKEN")));
  return token.empty() ? FirstWordOf(HubHome() / "token") : token;
}

// Where files cannot be locked, the hashes still keep a wrong one out.
os::Descriptor Lock(const fs::path& file, const std::string& name) {
  CheckFile(os::CreateFoldersOf(file), file);
  std::ofstream(file, std::ios::app).close();
  absl::StatusOr<os::Descriptor> lock = os::Descriptor::OpenToLock(file);
  CheckFile(lock.status(), file);
  for (bool is_first = true; lock->TryLock() == os::Descriptor::Lock::kHeldByAnother;
       is_first = false) {
    if (is_first)
      std::cerr << "skiff: waiting for another process that is fetching " << name << '\n';
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return *std::move(lock);
}

// One call's work on one commit.
class Pull {
 public:
  Pull(const PullRequest& request, const HubModel& hub)
      : request_(request),
        hub_(hub),
        commit_(hub.CommitOf(request.revision)),
        files_(WantedFiles()),
        model_(FolderOfModel(request.name)),
        lock_(Lock(model_ / ".skiff" / "lock", request.name)) {}

  fs::path Run() {
    fs::path snapshot = model_ / "snapshots" / commit_;
    const fs::path staged = model_ / ".skiff" / commit_;
    std::erase_if(files_, [&](const HubFile& file) {
      return Matches(snapshot / PathFromUtf8(file.path), file);
    });
    int64_t total = 0;
    for (const HubFile& file : files_) total += std::min(file.size, INT64_MAX - total);
    if (!files_.empty()) {
      DownloadBar bar(request_.name, hub_.endpoint(), total);
      for (const HubFile& file : files_) Fetch(file, staged / PathFromUtf8(file.path), bar);
    }
    if (!IsFolder(snapshot)) {
      if (!request_.files.empty()) WriteOutput(MarkOfPart(model_, commit_), "");
      Move(staged, snapshot);
    } else {
      for (const HubFile& file : files_)
        Move(staged / PathFromUtf8(file.path), snapshot / PathFromUtf8(file.path));
    }
    if (request_.files.empty()) CheckFile(os::RemoveFile(MarkOfPart(model_, commit_)), snapshot);
    if (request_.revision != commit_)
      WriteOutput(model_ / "refs" / PathFromUtf8(request_.revision), commit_);
    return snapshot;
  }

 private:
  static void Move(const fs::path& from, const fs::path& to) {
    CheckFile(os::CreateFoldersOf(to), to);
    CheckFile(os::RenameFile(from, to), to);
  }

  std::vector<HubFile> WantedFiles() const {
    std::vector<HubFile> files = hub_.FilesAt(commit_);
    if (files.empty()) throw std::runtime_error("it has no files");
    for (const std::string& path : request_.files) {
      if (std::ranges::count(files, path, &HubFile::path) == 0)
        throw std::runtime_error("it has no file " + Quoted(path));
    }
    if (!request_.files.empty())
      std::erase_if(files, [&](const HubFile& file) {
        return std::ranges::count(request_.files, file.path) == 0;
      });
    return files;
  }

  // What an earlier call left may be the part that is damaged, so there is a second try from the
  // start.
  void Fetch(const HubFile& file, const fs::path& to, DownloadBar& bar) const {
    if (Matches(to, file)) return bar.Add(file.size);
    const fs::path partial = model_ / ".skiff" / (file.hash + ".part");
    CheckFile(os::CreateFoldersOf(to), to);
    for (int tries = 0; tries < 2; ++tries) {
      Download(file, partial, bar);
      absl::StatusOr<os::StagedFile> copy = os::StagedFile::Create(to);
      CheckFile(copy.status(), to);
      const bool is_sound = Matches(
          partial, file, [&](std::string_view bytes) { CheckFile(copy->Write(bytes), to); });
      if (is_sound) CheckFile(copy->Commit(), to);
      CheckFile(os::RemoveFile(partial), partial);
      if (is_sound) return;
      bar.Add(-file.size);
    }
    throw std::runtime_error(Quoted(file.path) +
                             " arrived damaged: it has another hash than the server lists");
  }

  void Download(const HubFile& file, const fs::path& partial, DownloadBar& bar) const {
    std::ofstream out(partial, std::ios::binary | std::ios::app | std::ios::ate);
    const auto check = [&] {
      if (!out.flush()) throw std::runtime_error("cannot write " + Quoted(partial));
    };
    check();
    const int64_t held = std::min<int64_t>(out.tellp(), file.size);
    bar.Add(held);
    hub_.Fetch(commit_, file, held, [&](std::string_view bytes) {
      out << bytes;
      check();
      bar.Add(std::ssize(bytes));
    });
  }

  const PullRequest& request_;
  const HubModel& hub_;
  std::string commit_;
  std::vector<HubFile> files_;
  fs::path model_;
  os::Descriptor lock_;
};

}  // namespace

std::optional<fs::path> CachedModel(const PullRequest& request) {
  const fs::path model = FolderOfModel(request.name);
  const std::string commit = IsCommit(request.revision)
                                 ? request.revision
                                 : FirstWordOf(model / "refs" / PathFromUtf8(request.revision));
  fs::path snapshot = model / "snapshots" / commit;
  const auto is_there = [&](const std::string& file) {
    return os::KindAt(snapshot / PathFromUtf8(file)) == os::EntryKind::kFile;
  };
  if (!IsCommit(commit) || !IsFolder(snapshot) || !std::ranges::all_of(request.files, is_there))
    return std::nullopt;
  if (request.files.empty() && os::KindAt(MarkOfPart(model, commit)) != os::EntryKind::kNothing)
    return std::nullopt;
  return snapshot;
}

fs::path PullModel(const PullRequest& request) {
  if (!IsModelName(request.name))
    throw UsageError(Quoted(request.name) +
                     " is not a model's name, such as PaddlePaddle/PP-OCRv6_small_det");
  if (!IsSafePath(request.revision))
    throw UsageError(Quoted(request.revision) + " is not a branch, a tag or a commit");
  if (IsOffline()) {
    if (const std::optional<fs::path> cached = CachedModel(request)) return *cached;
    throw std::runtime_error(request.name + " is not in the cache, and HF_HUB_OFFLINE is set");
  }
  const HubModel hub(request.name, Token());
  const auto failure = [&](std::string_view cause, std::string_view advice = "") {
    return std::runtime_error(Harmless(absl::StrCat("cannot fetch ", request.name, " from ",
                                                    hub.endpoint(), ": ", cause, advice)));
  };
  try {
    return Pull(request, hub).Run();
  } catch (const HttpError& error) {
    const bool is_denied = error.status() == 401 || error.status() == 403 || error.status() == 404;
    throw failure(error.what(),
                  is_denied ? "; check its name, or set HF_TOKEN if it is private" : "");
  } catch (const std::runtime_error& error) {
    throw failure(error.what());
  }
}

fs::path PathOrCachedModel(const fs::path& path) {
  const std::string name = Utf8Of(path);
  // A model's prefix leads nowhere too, but its folder is there.
  if (!IsModelName(name) || !path.has_parent_path() || IsFolder(path.parent_path())) return path;
  return CachedModel({name}).value_or(path);
}

}  // namespace skiff::cli
