#include "tools/cli/hub/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "absl/strings/str_cat.h"
#include "core/base/file_system.h"
#include "skiff/version.h"

namespace skiff::cli {
namespace {

// A static library does not know where this system keeps them. Windows' own TLS does.
std::string TrustedAuthorities() {
#ifndef _WIN32
  for (const char* name : {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (std::string file = EnvironmentVariable(name); !file.empty()) return file;
  }
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (os::KindAt(file) == os::EntryKind::kFile) return file;
  }
#endif
  return "";
}

struct Transfer {
  static size_t Receive(char* data, size_t /*one*/, size_t size, void* self) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    try {
      constexpr long kPartialContent = 206;
      const int64_t skipped =
          transfer.status() == kPartialContent ? 0 : std::min<int64_t>(transfer.unwanted, size);
      transfer.unwanted -= skipped;
      transfer.receive(std::string_view(data, size).substr(skipped));
      return size;
    } catch (...) {
      transfer.failure = std::current_exception();
      return CURL_WRITEFUNC_ERROR;
    }
  }

  long status() const {
    long code = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  const std::function<void(std::string_view)>& receive;
  int64_t unwanted;
  std::unique_ptr<CURL, void (*)(CURL*)> curl = {curl_easy_init(), curl_easy_cleanup};
  std::exception_ptr failure = nullptr;
};

}  // namespace

std::string HttpGet(const HttpRequest& request,
                    const std::function<void(std::string_view)>& receive) {
  constexpr long kSecondsToConnect = 15;
  constexpr long kSecondsOfSilence = 60;
  std::array<char, CURL_ERROR_SIZE> cause = {};
  Transfer transfer{receive, request.offset};
  CURL* curl = transfer.curl.get();
  if (curl == nullptr) throw std::bad_alloc();
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR,
                   request.url.starts_with("http:") ? "http,https" : "https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, absl::StrCat("skiff/", Version()).c_str());
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kSecondsToConnect);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kSecondsOfSilence);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Transfer::Receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  if (const std::string file = TrustedAuthorities(); !file.empty())
    curl_easy_setopt(curl, CURLOPT_CAINFO, file.c_str());
  if (request.offset > 0)
    curl_easy_setopt(curl, CURLOPT_RANGE, absl::StrCat(request.offset, "-").c_str());
  if (!request.token.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.token.c_str());
  }

  const CURLcode result = curl_easy_perform(curl);
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  if (result == CURLE_HTTP_RETURNED_ERROR)
    throw HttpError(transfer.status(), absl::StrCat("the server answered ", transfer.status()));
  if (result != CURLE_OK)
    throw HttpError(0, cause[0] != 0 ? cause.data() : curl_easy_strerror(result));
  curl_header* link = nullptr;
  return curl_easy_header(curl, "Link", 0, CURLH_HEADER, -1, &link) == CURLHE_OK ? link->value : "";
}

std::string UrlEscaped(std::string_view text) {
  const std::unique_ptr<char, void (*)(void*)> escaped(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (escaped == nullptr) throw std::bad_alloc();
  return escaped.get();
}

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return value != nullptr ? value : "";
}

}  // namespace skiff::cli
