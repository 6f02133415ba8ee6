// Turns a model's names, which may be any bytes, into names that a compiler takes.
#ifndef SKIFF_TOOLS_CLI_IDENTIFIERS_H_
#define SKIFF_TOOLS_CLI_IDENTIFIERS_H_

#include <set>
#include <string>
#include <string_view>

namespace skiff::cli {

enum class Casing { kSnake, kCamel, kPascal };

// Hands out the distinct names of one scope.
class Identifiers {
 public:
  // `reserved` is words between spaces.
  Identifiers(Casing casing, std::string reserved)
      : casing_(casing), reserved_(std::move(reserved)) {}

  // The ASCII letters and digits of `name`, after `fallback` if they do not start with a letter,
  // and before a number if they are taken: "save_infer_model/scale_0" gives "saveInferModelScale0".
  std::string From(std::string_view name, std::string_view fallback);

 private:
  Casing casing_;
  std::string reserved_;
  std::set<std::string> taken_;
};

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_IDENTIFIERS_H_
