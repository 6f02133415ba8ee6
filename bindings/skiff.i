// The one SWIG module, for both languages. It wraps functions only, so there are no proxy classes:
// the typemaps convert straight to and from the public classes.
%module Native

%{
#include "bindings/api/collection.h"
#include "bindings/api/combine.h"
#include "bindings/api/graph_builder.h"
#include "bindings/api/image.h"
#include "bindings/api/library.h"
#include "bindings/api/model.h"
#include "bindings/api/monitor.h"
#include "bindings/api/operator.h"
#include "bindings/api/registry.h"
#include "bindings/api/scope.h"
#include "bindings/api/tensor.h"
#include "skiff/ops.h"

using namespace skiff;
using namespace skiff::bindings;
%}

// SWIG would wrap a type that has no typemap of ours in an opaque pointer. Warnings are errors.
%typemap(in, warning="901:$1_type has no typemap") SWIGTYPE, SWIGTYPE *, SWIGTYPE & ""
%typemap(out, warning="901:$1_type has no typemap") SWIGTYPE, SWIGTYPE *, SWIGTYPE & ""

#if defined(SWIGJAVA)
%include "bindings/java/typemaps.i"
#elif defined(SWIGCSHARP)
%include "bindings/csharp/typemaps.i"
#endif

// All that Java and C# can call. SWIG reads these and none of the core's headers, and makes each
// function a static method of the internal class `Native`.
%include "swig/api.i"
%include "bindings/api/collection.h"
%include "bindings/api/combine.h"
%include "bindings/api/graph_builder.h"
%include "bindings/api/image.h"
%include "bindings/api/library.h"
%include "bindings/api/model.h"
%include "bindings/api/monitor.h"
%include "bindings/api/operator.h"
%include "bindings/api/registry.h"
%include "bindings/api/scope.h"
%include "bindings/api/tensor.h"
%include "swig/ops.i"
