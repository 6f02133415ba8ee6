// The types of fields, parameters and return values, as each language has them.
#ifndef SKIFF_TOOLS_OPGEN_API_TYPES_H_
#define SKIFF_TOOLS_OPGEN_API_TYPES_H_

#include <string>
#include <vector>

#include "schema/api_def.pb.h"

namespace skiff::opgen::api {

namespace def = schema::api;

template <class T>
using Repeated = google::protobuf::RepeatedPtrField<T>;

enum class Language { kCpp, kJava, kCsharp };

// Where a type may stand. A type has a set of these.
enum Role {
  kOption = 1 << 0,
  kOptionalOption = 1 << 1,
  kListOption = 1 << 2,
  kResultField = 1 << 3,
  kListResultField = 1 << 4,
  kParameter = 1 << 5,
  kReturn = 1 << 6,
  kListReturn = 1 << 7,
};

// The options of a call that can be timed out and cancelled.
inline constexpr std::string_view kRunOptions = "RunOptions";

struct Type {
  struct Spelling {
    std::string name;
    // The value of a field that has no default.
    std::string zero = {};
  };

  const Spelling& In(Language language) const;
  bool is_file() const { return name == "file" || name == "image"; }
  // Whether it is a number, a bool or an enum, which C# cannot leave null.
  bool is_scalar() const { return !java_box.empty() || enumeration != nullptr; }

  // As schemas spell it.
  std::string name;
  int roles = 0;
  Spelling cpp = {};
  Spelling java = {};
  Spelling csharp = {};
  // What C++ includes for it.
  std::vector<std::string> headers = {};
  // The class of a Java primitive.
  std::string java_box = {};
  // Its name in bindings/types.h, if it crosses as an argument.
  std::string wire = {};
  // The end of the name of the Unpacker's method that takes it from a packet.
  std::string take = {};

  // For a type that a schema declares: that file's name, and at most one declaration.
  std::string file = {};
  const def::Enum* enumeration = nullptr;
  const def::Options* options = nullptr;
  const def::Result* result = nullptr;
  const def::Class* object = nullptr;
  // For a result: whether it is a parameter, or within one, and so must pack itself too.
  bool is_sent = false;
};

std::vector<Type> BuiltInTypes();

Type DeclaredType(const def::Enum& declared);
Type DeclaredType(const def::Options& declared);
// `outer` is null unless the record is within another.
Type DeclaredType(const def::Result& declared, const Type* outer);
Type DeclaredType(const def::Class& declared);

}  // namespace skiff::opgen::api

#endif  // SKIFF_TOOLS_OPGEN_API_TYPES_H_
