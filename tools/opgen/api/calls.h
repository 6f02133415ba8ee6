// A class's methods as the languages overload them, and as they cross into native code.
#ifndef SKIFF_TOOLS_OPGEN_API_CALLS_H_
#define SKIFF_TOOLS_OPGEN_API_CALLS_H_

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "tools/opgen/api/api.h"

namespace skiff::opgen::api {

struct Parameter {
  std::string name;
  const Type* type;
};

// Pixels cross as one argument for each of their fields, so that their bytes are not packed.
struct PixelsField {
  std::string_view name;
  std::string_view wire;
};
inline constexpr std::array<PixelsField, 5> kPixelsFields = {{{"bytes", "Bytes"},
                                                              {"width", "int"},
                                                              {"height", "int"},
                                                              {"format", "PixelFormat"},
                                                              {"stride", "int"}}};

// One overload of a method. Its native function takes the object unless it is a factory, and then
// the parameters. One that is stoppable then takes a timeout and a monitor, and one that has a log
// takes a monitor.
struct Call {
  bool is_stoppable() const {
    return !parameters.empty() && parameters.back().type->name == kRunOptions;
  }
  bool returns_object() const { return returns != nullptr && returns->object != nullptr; }
  // Whether Java and C# also have a form that returns at once.
  bool has_async_form() const;
  // Whether it takes a file or an image as "path", "bytes" or "pixels".
  bool takes_file_as(std::string_view form) const {
    return file >= 0 && parameters[file].type->name == form;
  }
  // "The image is " and `form`, with the name that the schema gives that parameter.
  std::string FileIs(std::string_view form) const;
  // For a factory with a supplier: the parameters that come from that.
  std::vector<std::string> Supplied(Language language) const;
  // What follows the parameter's name to reach the log: ".load_options.log".
  std::string LogPath(Language language) const;
  // In Java or C#: what the native function is given for the parameters.
  std::vector<std::string> Arguments(Language language) const;
  // "void", a type, or a list of one.
  std::string ReturnType(Language language) const;

  const def::Method* method;
  // The class, if the method is a factory; null if it returns nothing.
  const Type* returns;
  bool is_factory;
  // Its function in the SWIG module: "OcrReadPixels".
  std::string native;
  std::vector<Parameter> parameters = {};
  // If the method takes a file or an image: the position of that, and a sentence on its form here.
  int file = -1;
  std::string file_doc = {};
  // If it has a log: the parameter, and the fields that lead from that to the log.
  std::string log_parameter = {};
  std::vector<const def::Field*> path_to_log = {};
};

inline constexpr std::string_view kStreamForm = "the rest of the stream, which stays open.";

// The factories and then the methods. One that takes a file has a call for each form of that.
std::vector<Call> CallsOf(const Api& api, const def::Class& declared);

// The one of those that gives the members of the class's sequence, or null.
const Call* MemberOf(const def::Class& declared, const std::vector<Call>& calls);

}  // namespace skiff::opgen::api

#endif  // SKIFF_TOOLS_OPGEN_API_CALLS_H_
