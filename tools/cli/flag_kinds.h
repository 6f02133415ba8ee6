// The kinds of flag that set an option. generated/cli/flags.h adds one for each `flag` in
// schema/api/.
#ifndef SKIFF_TOOLS_CLI_FLAG_KINDS_H_
#define SKIFF_TOOLS_CLI_FLAG_KINDS_H_

#include <algorithm>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "skiff/error.h"
#include "skiff/place.h"
#include "tools/cli/commands.h"

namespace skiff::cli {

// A number, a string or a path. For a list of those, the flag is repeated.
template <class Field>
CLI::Option* AddValue(CLI::App& command, const char* flag, Field& field, const char* help) {
  return command.add_option(flag, field, help)->allow_extra_args(false);
}

// A flag with no value, which gives the field `given`. FLAG=false gives it `denied`.
template <class Field, class Value>
CLI::Option* AddSwitch(CLI::App& command, const char* flag, Field& field, Value given, Value denied,
                       const char* help) {
  const auto set = [&field, given, denied](bool is_given) { field = is_given ? given : denied; };
  return command.add_option_function<bool>(flag, set, help)
      ->expected(0)
      ->take_last()
      ->type_name("");
}

// `names` are those of the enum's values, in order.
template <class Enum, class Field>
CLI::Option* AddChoice(CLI::App& command, const char* flag, Field& field,
                       const std::vector<std::string>& names, const char* help) {
  const auto set = [&field, names](const std::string& name) {
    field = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  };
  return command.add_option_function<std::string>(flag, set, help)->check(CLI::IsMember(names));
}

inline CLI::Option* AddDevice(CLI::App& command, const char* flag, Place& field, const char* help) {
  const auto set = [&field](const std::string& name) {
    try {
      field = Place::Parse(name);
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
  };
  return command.add_option_function<std::string>(flag, set, help);
}

// Bounds that the help does not show.
inline CLI::Validator Within(int least, int most) {
  return CLI::Range(least, most).description("");
}

}  // namespace skiff::cli

#endif  // SKIFF_TOOLS_CLI_FLAG_KINDS_H_
