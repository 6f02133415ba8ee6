// What an API schema must keep to, so that the code which is made of it compiles in every language.
#ifndef SKIFF_TOOLS_OPGEN_API_CHECKER_H_
#define SKIFF_TOOLS_OPGEN_API_CHECKER_H_

#include <set>
#include <string>
#include <string_view>

#include "core/schema/schema_file.h"
#include "tools/opgen/api/api.h"

namespace skiff::opgen::api {

// Calls `visit` with each of `members` and its location, until one fails. They are the field `name`
// of the message at `at`.
template <class Members, class Visit>
absl::Status ForEach(const Members& members, const Location& at, std::string_view name,
                     const Visit& visit) {
  for (int i = 0; i < members.size(); ++i)
    SKIFF_RETURN_IF_ERROR(visit(members[i], at.Field(name, i)));
  return absl::OkStatus();
}

// Checks the declarations of one file, against the types that have been declared so far.
class Checker {
 public:
  Checker(const Api& api, const SchemaFile& file) : api_(api), file_(file) {}

  absl::Status CheckIncludes(const Location& at) const;
  absl::Status Check(const def::Enum& declared, const Location& at) const;
  absl::Status Check(const def::Result& declared, bool is_nested, const Location& at) const;
  absl::Status Check(const def::Options& declared, const Location& at) const;
  absl::Status Check(const def::Class& declared, const Location& at) const;

 private:
  using Names = std::set<std::string>;

  absl::Status CheckType(const std::string& name, Role role, const Location& at) const;
  absl::Status CheckResultField(const def::Field& field, bool is_constructible,
                                const Location& at) const;
  absl::Status CheckOption(const def::Field& field, const Location& at) const;
  absl::Status CheckDefault(const def::Field& field, const Location& at) const;
  absl::Status CheckFlag(const def::Field& field, const def::Flag& flag, const Location& at) const;
  // Adds the flags of `field`, and of any options within it, to `taken`.
  absl::Status ClaimFlags(const def::Field& field, Names& taken, const Location& at) const;
  absl::Status CheckMethod(const def::Method& method, bool is_factory, const Location& at) const;
  absl::Status CheckParameters(const def::Method& method, bool is_factory,
                               const Location& at) const;
  bool HoldsLog(const std::string& type_name) const;

  const Api& api_;
  const SchemaFile& file_;
};

}  // namespace skiff::opgen::api

#endif  // SKIFF_TOOLS_OPGEN_API_CHECKER_H_
