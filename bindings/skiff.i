// The one SWIG module, for both languages. It wraps functions only, so there are no proxy classes:
// the typemaps convert straight to and from the hand-written Tensor and Model.
%module Native

%{
#include "bindings/native.h"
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

%include "bindings/native.h"
%include "swig/ops.i"
