#include "tools/cli/hub/hub.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"
#include "nlohmann/json.hpp"
#include "tools/cli/hub/http.h"
#include "tools/cli/print.h"

namespace skiff::cli {
namespace {

constexpr size_t kSha1Digits = 40;
constexpr size_t kSha256Digits = 64;

bool IsHash(std::string_view text, size_t digits) {
  return text.size() == digits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool IsSafePart(std::string_view part) {
  const std::string stem =
      absl::AsciiStrToUpper(absl::StripTrailingAsciiWhitespace(part.substr(0, part.find('.'))));
  const bool is_port = stem.size() == 4 && (stem.starts_with("COM") || stem.starts_with("LPT")) &&
                       absl::ascii_isdigit(stem[3]);
  const bool is_device =
      is_port || stem == "CON" || stem == "PRN" || stem == "AUX" || stem == "NUL";
  return !part.empty() && !part.ends_with('.') && !part.ends_with(' ') && !is_device &&
         part.find_first_of("\\:") == std::string_view::npos &&
         std::ranges::none_of(part, absl::ascii_iscntrl);
}

// Returns `attempt()`. `progress` is a count that shows whether a failed one got anywhere.
template <class Attempt>
auto Persistently(const Attempt& attempt, const int64_t& progress = 0) {
  constexpr int kMostFailures = 3;
  for (int failures = 0;;) {
    const int64_t before = progress;
    try {
      return attempt();
    } catch (const HttpError& error) {
      failures = progress > before ? 0 : failures + 1;
      if (!error.may_pass() || failures == kMostFailures) throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(500) * failures);
  }
}

[[noreturn]] void RefuseAnswer() {
  throw std::runtime_error("the server's answer is not that of a model hub");
}

HubFile FileIn(const Json& entry) {
  const bool is_large = entry.contains("lfs") && entry["lfs"].is_object();
  HubFile file{entry.at("path"), entry.at("size"), (is_large ? entry["lfs"] : entry).at("oid")};
  if (!IsSafePath(file.path))
    throw std::runtime_error("it has a file named " + Quoted(file.path) +
                             ", which is not safe to write");
  if (file.size < 0 || !IsHash(file.hash, is_large ? kSha256Digits : kSha1Digits))
    throw std::runtime_error("the server gives no hash for " + Quoted(file.path) +
                             "; if the model is gated, set HF_TOKEN");
  return file;
}

// A mirror's link may lead to the hub itself, so only its query is taken.
std::string NextQueryIn(std::string_view link) {
  const size_t end = link.find(">; rel=\"next\"");
  const size_t start = link.rfind('?', end);
  return end != link.npos && start != link.npos ? std::string(link.substr(start, end - start)) : "";
}

}  // namespace

bool IsModelName(std::string_view name) {
  const auto is_allowed = [](char one) {
    return absl::ascii_isalnum(one) || absl::StrContains("-_./", one);
  };
  return IsSafePath(name) && std::ranges::count(name, '/') <= 1 &&
         std::ranges::all_of(name, is_allowed) && !absl::StrContains(name, "--") &&
         !name.starts_with('.');
}

bool IsSafePath(std::string_view path) {
  const std::vector<std::string_view> parts = absl::StrSplit(path, '/');
  return IsUtf8(path) && std::ranges::all_of(parts, IsSafePart);
}

bool IsCommit(std::string_view text) { return IsHash(text, kSha1Digits); }

HubModel::HubModel(std::string name, std::string token)
    : name_(std::move(name)),
      token_(std::move(token)),
      endpoint_(absl::StripSuffix(EnvironmentVariable("HF_ENDPOINT"), "/")) {
  if (endpoint_.empty()) endpoint_ = "https://huggingface.co";
}

std::string HubModel::Ask(const std::string& question, std::string& link) const {
  constexpr size_t kLongestAnswer = 16 << 20;
  return Persistently([&] {
    std::string answer;
    link = HttpGet({absl::StrCat(endpoint_, "/api/models/", name_, "/", question), token_},
                   [&](std::string_view bytes) {
                     if (answer.append(bytes).size() > kLongestAnswer) RefuseAnswer();
                   });
    return answer;
  });
}

std::string HubModel::CommitOf(const std::string& revision) const try {
  std::string link;
  std::string commit = Json::parse(Ask("revision/" + UrlEscaped(revision), link)).at("sha");
  if (!IsCommit(commit)) RefuseAnswer();
  return commit;
} catch (const Json::exception&) {
  RefuseAnswer();
}

std::vector<HubFile> HubModel::FilesAt(const std::string& commit) const try {
  constexpr int kMostListings = 100;
  std::vector<HubFile> files;
  std::string query = "?recursive=true";
  for (int listings = 0; !query.empty(); ++listings) {
    if (listings == kMostListings) throw std::runtime_error("it has too many files to be a model");
    std::string link;
    for (const Json& entry : Json::parse(Ask(absl::StrCat("tree/", commit, query), link))) {
      if (entry.at("type") == "file") files.push_back(FileIn(entry));
    }
    query = NextQueryIn(link);
  }
  return files;
} catch (const Json::exception&) {
  RefuseAnswer();
}

void HubModel::Fetch(const std::string& commit, const HubFile& file, int64_t offset,
                     const std::function<void(std::string_view)>& receive) const {
  const auto escape = [](std::string* all, std::string_view part) { *all += UrlEscaped(part); };
  const std::string url = absl::StrCat(endpoint_, "/", name_, "/resolve/", commit, "/",
                                       absl::StrJoin(absl::StrSplit(file.path, '/'), "/", escape));
  const auto fetch_rest = [&] {
    if (offset == file.size) return;
    HttpGet({url, token_, offset}, [&](std::string_view bytes) {
      if (offset + std::ssize(bytes) > file.size)
        throw std::runtime_error("the server sent more of " + Quoted(file.path) + " than it has");
      receive(bytes);
      offset += std::ssize(bytes);
    });
    if (offset < file.size) throw HttpError(0, Quoted(file.path) + " was cut off");
  };
  Persistently(fetch_rest, offset);
}

}  // namespace skiff::cli
