#ifndef SKIFF_ERROR_H_
#define SKIFF_ERROR_H_

#include <stdexcept>
#include <string>

#include "skiff/export.h"

namespace skiff {

enum class ErrorCode {
  kInvalidArgument,    // An input, option or attribute is wrong.
  kNotFound,           // There is no such file, op or output.
  kDataLoss,           // A file is damaged, or is not what it should be.
  kUnimplemented,      // A model is sound, but uses something that Skiff lacks.
  kResourceExhausted,  // Memory ran out, or reached its limit.
  kCancelled,
  kDeadlineExceeded,
  kUnavailable,  // A device cannot be used.
  kFileAccess,   // The system refused to read or write a file.
  kInternal,     // A fault in Skiff, or in a plug-in.
};

// What every function of Skiff throws. The objects involved stay usable.
class SKIFF_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ~Error() override;

  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace skiff

#endif  // SKIFF_ERROR_H_
