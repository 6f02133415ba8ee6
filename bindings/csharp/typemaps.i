// How each type crosses P/Invoke. The work is done in wire.h on this side, and in Wire.cs and
// Call.cs on the other, so that a wrapper is one call for each argument.
%{
#include "bindings/csharp/wire.h"
%}

%pragma(csharp) moduleimports="using System;\nusing System.Collections.Generic;"
%pragma(csharp) moduleclassmodifiers="internal static unsafe class"
%pragma(csharp) imclassclassmodifiers="internal static class"

// Not %exception, which would insist on SWIG's own way of throwing.
%feature("except") %{
  try {
    $action
  } catch (...) {
    RecordFailure();
    return $null;
  }
%}

// TYPE is CSHARP to callers of `Native`, and crosses as WIRE, which C++ sees as CTYPE.
%define %skiff_type(TYPE, CSHARP, WIRE, CTYPE)
%typemap(cstype) TYPE CSHARP
%typemap(imtype) TYPE WIRE
%typemap(ctype) TYPE CTYPE
%enddef

// The C# function ENCODE turns an argument into its WIRE form.
%define %skiff_in(TYPE, ENCODE)
%typemap(csin) TYPE "ENCODE($csinput)"
%typemap(in) TYPE "if (!Accept($input, $1)) return $null;"
%enddef

// The C# function DECODE makes a result from its WIRE form. `call` ends every borrow.
%define %skiff_out(TYPE, DECODE)
%typemap(out, null="{}") TYPE "$result = Deliver($1);"
%typemap(csout) TYPE {
    using var call = new Call();
    return DECODE(Wire.Checked($imcall));
  }
%enddef

%define %skiff_number(TYPE, CSHARP, CTYPE)
%skiff_type(TYPE, CSHARP, CSHARP, CTYPE)
%typemap(csin) TYPE "$csinput"
%typemap(in) TYPE "$1 = $input;"
%typemap(out) TYPE "$result = $1;"
%typemap(csout) TYPE {
    using var call = new Call();
    return Wire.Checked($imcall);
  }
%enddef

%define %skiff_enum(TYPE)
%skiff_type(TYPE, #TYPE, "int", "int")
%typemap(csin) TYPE "(int)Wire.Defined($csinput)"
%typemap(in) TYPE "$1 = static_cast<$1_ltype>($input);"
%enddef

// A span is pinned for the call, and read in place.
%define %skiff_span(TYPE, ELEMENT)
%skiff_type(TYPE, "ReadOnlySpan<ELEMENT>", "Slice", "Slice")
%typemap(csin, pre="    fixed (ELEMENT* $csinputPinned = $csinput) {", terminator="    }") TYPE
    "new Slice($csinputPinned, $csinput.Length)"
%typemap(in) TYPE "if (!Accept($input, $1)) return $null;"
%enddef

// A reference is CSHARP, which ENCODE turns into the SafeHandle that the runtime holds for the
// call. A pointer is a bare address, to be freed.
%define %skiff_object(TYPE, CSHARP, HANDLE, ENCODE)
%skiff_type(const TYPE&, #CSHARP, #HANDLE, "void*")
%skiff_type(const TYPE*, "nint", "nint", "void*")
%typemap(csin) const TYPE& "ENCODE($csinput)"
%typemap(csin) const TYPE* "$csinput"
%typemap(in) const TYPE&, const TYPE* "$1 = static_cast<$1_ltype>($input);"
%enddef

%define %skiff_quoted(WORD) #WORD %enddef

// An object that callers of `Native` give and get as its SafeHandle.
%define %skiff_class(TYPE)
%skiff_object(TYPE, TYPE##Handle, TYPE##Handle, )
%skiff_type(New##TYPE, %skiff_quoted(TYPE##Handle), %skiff_quoted(TYPE##Handle), "void*")
%skiff_out(New##TYPE, Reclaimer.AfterMaking)
%enddef

// A structure crosses as a packet: see packet.h.
%define %skiff_packed(TYPE, CSHARP)
%skiff_type(TYPE, CSHARP, "Slice", "Slice")
%skiff_in(TYPE, new Packer(call).Pack)
%enddef

%define %skiff_unpacked(TYPE, CSHARP)
%skiff_type(TYPE, CSHARP, "Slice", "Slice")
%skiff_out(TYPE, Unpacker.To##TYPE)
%enddef

// The records of schema/api/ pack and unpack themselves. Null options have no packet.
%define %skiff_options(TYPE)
%skiff_type(TYPE, #TYPE, "Slice", "Slice")
%skiff_in(TYPE, )
%typemap(csin) TYPE "$csinput?.Pack(new Packer(call)).Finish() ?? default"
%enddef

%define %skiff_result(TYPE)
%skiff_type(TYPE, #TYPE, "Slice", "Slice")
%skiff_in(TYPE, )
%typemap(csin) TYPE "$csinput.Pack(new Packer(call)).Finish()"
%skiff_out(TYPE, Unpacker.One(TYPE.Unpack))
%skiff_type(TYPE##List, "IReadOnlyList<TYPE>", "Slice", "Slice")
%skiff_out(TYPE##List, Unpacker.Many(TYPE.Unpack))
%enddef

%typemap(csout) void {
    using var call = new Call();
    $imcall;
    Wire.ThrowIfFailed();
  }

%skiff_number(bool, "bool", "unsigned int")
%skiff_number(int, "int", "int")
%skiff_number(int64_t, "long", "int64_t")
%skiff_number(double, "double", "double")

%skiff_enum(DataType)
%skiff_out(DataType, (DataType))

%skiff_type(Scalar, "Scalar", "Scalar", "ScalarWords")
%skiff_in(Scalar, )

%skiff_type(std::string, "string", "Slice", "Slice")
%skiff_in(std::string, call.FromText)
%skiff_out(std::string, Wire.ToText)

%skiff_type(Blob, "byte[]", "Slice", "Slice")
%skiff_out(Blob, Wire.ToArray<byte>)

%skiff_type(Path, "string", "Slice", "Slice")
%skiff_in(Path, call.FromText)

%skiff_span(Ints, long)
%skiff_out(Ints, Wire.ToArray<long>)
%skiff_span(Floats, double)
%skiff_span(Scalars, Scalar)
%skiff_span(Bytes, byte)

%skiff_type(PinnedBytes, "Slice", "Slice", "Slice")
%skiff_in(PinnedBytes, )

%skiff_type(Strings, "ReadOnlySpan<string>", "Slice", "Slice")
%skiff_in(Strings, call.FromTexts)
%skiff_out(Strings, Wire.ToTexts)

%skiff_type(ByteView, "Slice", "Slice", "Slice")
%skiff_out(ByteView, )

%skiff_object(Tensor, Tensor, TensorHandle, Wire.HandleOf)
%skiff_type(Tensor, "Tensor", "TensorHandle", "void*")
%skiff_out(Tensor, Wire.ToTensor)
// This handle must be given its pin before anything can dispose of it.
%typemap(cstype) Tensor WrapTensor "TensorHandle"
%skiff_out(Tensor WrapTensor, )

%skiff_type(OptionalTensor, "Tensor", "TensorHandle", "void*")
%skiff_in(OptionalTensor, Wire.HandleIfGiven)

%skiff_type(Tensors, "IReadOnlyList<Tensor>", "Slice", "Slice")
%skiff_in(Tensors, call.BorrowAll)
%skiff_out(Tensors, Wire.ToTensors)

%skiff_type(TensorGroups, "IReadOnlyList<IReadOnlyList<Tensor>>", "Slice", "Slice")
%skiff_out(TensorGroups, Wire.ToTensorGroups)

%skiff_packed(OpArguments, "IEnumerable<(string, object)>")
%skiff_packed(OpDesc, "OpDesc")
%skiff_packed(Variable, "Variable")
%skiff_packed(Variables, "IReadOnlyList<Variable>")

%skiff_unpacked(Properties, "IReadOnlyDictionary<string, object>")
%skiff_unpacked(Vocabulary, "Vocabulary")
%skiff_unpacked(TensorsByName, "IReadOnlyDictionary<string, Tensor>")
%skiff_unpacked(Vocabularies, "IReadOnlyDictionary<string, Vocabulary>")
%skiff_unpacked(OpDesc, "OpDesc")
%skiff_unpacked(OptionalVariable, "Variable")
%skiff_unpacked(Variables, "IReadOnlyList<Variable>")

%skiff_class(Model)
%skiff_class(GraphBuilder)
%skiff_class(Scope)
%skiff_class(Operator)
%skiff_class(Monitor)

%skiff_type(OptionalMonitor, "MonitorHandle", "MonitorHandle", "void*")
%typemap(csin) OptionalMonitor "$csinput ?? MonitorHandle.None"
%typemap(in) OptionalMonitor "$1 = static_cast<Monitor*>($input);"
