#ifndef SKIFF_TOOLS_CLI_HUB_HTTP_H_
#define SKIFF_TOOLS_CLI_HUB_HTTP_H_

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace skiff::cli {

class HttpError : public std::runtime_error {
 public:
  HttpError(long status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  // Zero if there was no whole answer.
  long status() const { return status_; }
  bool may_pass() const { return status_ == 0 || status_ == 429 || status_ >= 500; }

 private:
  long status_;
};

struct HttpRequest {
  std::string url;
  // It is not passed on to another host.
  std::string token = {};
  // The first byte that is wanted.
  int64_t offset = 0;
};

// Gives `receive` the body from the offset on, even if the server starts earlier, and returns the
// answer's Link header. Throws HttpError, or what `receive` does.
std::string HttpGet(const HttpRequest& request,
                    const std::function<void(std::string_view)>& receive);

// As one part of a URL's path.
std::string UrlEscaped(std::string_view text);

// Empty if it is not set.
std::string EnvironmentVariable(const char* name);

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_HUB_HTTP_H_
