// Each emitter adds its part of generated/ to `files`.
#ifndef SKIFF_TOOLS_OPGEN_API_EMITTERS_H_
#define SKIFF_TOOLS_OPGEN_API_EMITTERS_H_

#include "tools/opgen/api/api.h"
#include "tools/opgen/code.h"

namespace skiff::opgen::api {

// include/skiff/: a header for each schema file.
void EmitCpp(const Api& api, Files& files);

// swig/api.i: the native side. It says which fields are packed, and wraps the methods.
void EmitSwig(const Api& api, Files& files);

// java/: a file for each type. The code keeps to Java 8, and leaves the rest to hand-written
// classes.
void EmitJava(const Api& api, Files& files);
void EmitJavaClass(const Api& api, const def::Class& declared, Code& code);

// csharp/Api.cs: all the types.
void EmitCsharp(const Api& api, Files& files);
void EmitCsharpClass(const Api& api, const def::Class& declared, Code& code);

// cli/flags.h: for each of the options that have flags, a function that adds those to a command.
void EmitFlags(const Api& api, Files& files);

inline void EmitAll(const Api& api, Files& files) {
  for (const auto emit : {EmitCpp, EmitSwig, EmitJava, EmitCsharp, EmitFlags}) emit(api, files);
}

}  // namespace skiff::opgen::api

#endif  // SKIFF_TOOLS_OPGEN_API_EMITTERS_H_
