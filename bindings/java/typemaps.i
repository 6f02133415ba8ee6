// How each type crosses JNI. The work is done in wire.h on this side, and in Wire.java and
// Call.java on the other, so that a wrapper is one call for each argument.
%{
#include "bindings/java/wire.h"
%}

%pragma(java) moduleclassmodifiers="@SuppressWarnings(\"try\")\nfinal class"
%pragma(java) jniclassclassmodifiers="final class"

// The release that the classes belong to, which NativeLibrary asks of the library too.
%pragma(java) modulecode="  static final String VERSION = \"" SKIFF_VERSION "\";"

%rename("%(firstlowercase)s", %$isfunction) "";

%exception %{
  try {
    $action
  } catch (...) {
    RaiseInJava(jenv);
    return $null;
  }
%}

// TYPE is JAVA to callers of `Native`, and crosses as WIRE, which C++ sees as JNI.
%define %skiff_type(TYPE, JAVA, WIRE, JNI)
%typemap(jstype) TYPE JAVA
%typemap(jtype) TYPE WIRE
%typemap(jni) TYPE JNI
%enddef

// The Java function ENCODE turns an argument into its WIRE form.
%define %skiff_in(TYPE, ENCODE)
%typemap(javain) TYPE "ENCODE($javainput)"
%typemap(in) TYPE "if (!Accept(jenv, $input, $1)) return $null;"
%enddef

// The Java function DECODE makes a result from its WIRE form. `call` ends every borrow.
%define %skiff_out(TYPE, DECODE)
%typemap(out) TYPE "$result = Deliver(jenv, $1);"
%typemap(javaout) TYPE {
    try (Call call = new Call()) {
      return DECODE($jnicall);
    }
  }
%enddef

%define %skiff_number(TYPE, JAVA, JNI)
%skiff_type(TYPE, JAVA, JAVA, JNI)
%typemap(javain) TYPE "$javainput"
%typemap(in) TYPE "$1 = $input;"
%typemap(out) TYPE "$result = $1;"
%typemap(javaout) TYPE {
    try (Call call = new Call()) {
      return $jnicall;
    }
  }
%enddef

%define %skiff_enum(TYPE)
%skiff_type(TYPE, #TYPE, "int", "jint")
%typemap(javain) TYPE "$javainput.ordinal()"
%typemap(in) TYPE "$1 = static_cast<$1_ltype>($input);"
%enddef

// A reference borrows its managed owner for the call. A pointer is a bare address, to be freed.
%define %skiff_object(TYPE)
%skiff_type(const TYPE&, #TYPE, "long", "jlong")
%skiff_type(const TYPE*, "long", "long", "jlong")
%typemap(javain) const TYPE& "call.borrow($javainput, $javainput.handle)"
%typemap(javain) const TYPE* "$javainput"
%typemap(in) const TYPE&, const TYPE* "$1 = ObjectAt<TYPE>($input);"
%enddef

// A structure crosses as a packet: see packet.h.
%define %skiff_packed(TYPE, JAVA)
%skiff_type(TYPE, JAVA, "byte[]", "jbyteArray")
%skiff_in(TYPE, new Packer(call).pack)
%enddef

%define %skiff_unpacked(TYPE, JAVA)
%skiff_type(TYPE, JAVA, "byte[]", "jbyteArray")
%skiff_out(TYPE, Unpacker.to##TYPE)
%enddef

// The records of schema/api/ pack and unpack themselves. Null options have no packet.
%define %skiff_options(TYPE)
%skiff_type(TYPE, #TYPE, "byte[]", "jbyteArray")
%skiff_in(TYPE, )
%typemap(javain) TYPE "$javainput == null ? null : $javainput.pack(new Packer(call)).finish()"
%enddef

%define %skiff_result(TYPE)
%skiff_type(TYPE, #TYPE, "byte[]", "jbyteArray")
%skiff_in(TYPE, )
%typemap(javain) TYPE "Wire.nonNull($javainput).pack(new Packer(call)).finish()"
%skiff_out(TYPE, Unpacker.one(TYPE::unpack).apply)
%skiff_type(TYPE##List, "java.util.List<TYPE>", "byte[]", "jbyteArray")
%skiff_out(TYPE##List, Unpacker.many(TYPE::unpack).apply)
%enddef

// An object whose managed owner takes the address of a new one.
%define %skiff_class(TYPE)
%skiff_object(TYPE)
%skiff_type(New##TYPE, "long", "long", "jlong")
%skiff_out(New##TYPE, )
%enddef

%typemap(javaout) void {
    try (Call call = new Call()) {
      $jnicall;
    }
  }

%skiff_number(bool, "boolean", "jboolean")
%skiff_number(int, "int", "jint")
%skiff_number(int64_t, "long", "jlong")
%skiff_number(double, "double", "jdouble")

%skiff_enum(DataType)
%skiff_out(DataType, Wire.toDataType)

%skiff_type(Scalar, "Number", "long[]", "jlongArray")
%skiff_in(Scalar, Wire.fromNumbers)

%skiff_type(std::string, "String", "byte[]", "jbyteArray")
%skiff_in(std::string, Wire.fromText)
%skiff_out(std::string, Wire.toText)

%skiff_type(Blob, "byte[]", "byte[]", "jbyteArray")
%skiff_out(Blob, Wire.nonNull)

%skiff_type(Path, "java.nio.file.Path", "byte[]", "jbyteArray")
%skiff_in(Path, Wire.fromPath)

%skiff_type(Ints, "long[]", "long[]", "jlongArray")
%skiff_in(Ints, Wire.nonNull)
%skiff_out(Ints, Wire.nonNull)

%skiff_type(Floats, "double[]", "double[]", "jdoubleArray")
%skiff_in(Floats, Wire.nonNull)

%skiff_type(Scalars, "Number[]", "long[]", "jlongArray")
%skiff_in(Scalars, Wire.fromNumbers)

%skiff_type(Strings, "String[]", "byte[][]", "jobjectArray")
%skiff_in(Strings, Wire.fromTexts)
%skiff_out(Strings, Wire.toTexts)

// The collector may move an array, so the span is over a copy.
%skiff_type(Bytes, "byte[]", "byte[]", "jbyteArray")
%typemap(javain) Bytes "Wire.nonNull($javainput)"
%typemap(in) Bytes (std::string copy) %{
  if (!Accept(jenv, $input, copy)) return $null;
  $1 = std::as_bytes(std::span(copy));
%}

%skiff_type(PinnedBytes, "java.nio.Buffer", "long[]", "jlongArray")
%skiff_in(PinnedBytes, Wire.fromDirectBuffer)

%skiff_type(ByteView, "java.nio.ByteBuffer", "java.nio.ByteBuffer", "jobject")
%skiff_out(ByteView, Wire.toNativeOrder)

%skiff_object(Tensor)
%skiff_type(Tensor, "Tensor", "long", "jlong")
%skiff_out(Tensor, new Tensor)

%skiff_type(OptionalTensor, "Tensor", "long", "jlong")
%skiff_in(OptionalTensor, call.borrowIfGiven)

%skiff_type(Tensors, "java.util.List<Tensor>", "long[]", "jlongArray")
%skiff_in(Tensors, call.borrowAll)
%skiff_out(Tensors, Wire.toTensors)

%skiff_type(TensorGroups, "java.util.List<java.util.List<Tensor>>", "long[]", "jlongArray")
%skiff_out(TensorGroups, Wire.toTensorGroups)

%skiff_packed(OpArguments, "java.util.Map<String, ?>")
%skiff_packed(OpDesc, "OpDesc")
%skiff_packed(Variable, "Variable")
%skiff_packed(Variables, "java.util.List<? extends Variable>")

%skiff_unpacked(Properties, "java.util.Map<String, Object>")
%skiff_unpacked(Vocabulary, "Vocabulary")
%skiff_unpacked(TensorsByName, "java.util.Map<String, Tensor>")
%skiff_unpacked(Vocabularies, "java.util.Map<String, Vocabulary>")
%skiff_unpacked(OpDesc, "OpDesc")
%skiff_unpacked(OptionalVariable, "java.util.Optional<Variable>")
%skiff_unpacked(Variables, "java.util.List<? extends Variable>")

%skiff_class(Model)
%skiff_class(GraphBuilder)
%skiff_class(Scope)
%skiff_class(Operator)

%skiff_object(Monitor)
%skiff_type(NewMonitor, "Monitor", "long", "jlong")
%skiff_out(NewMonitor, new Monitor)

%skiff_type(OptionalMonitor, "Monitor", "long", "jlong")
%typemap(javain) OptionalMonitor "call.borrowIfGiven($javainput)"
%typemap(in) OptionalMonitor "$1 = ObjectAt<Monitor>($input);"

// Only JNI can tell where a direct buffer is. It gives zero for any other.
%skiff_type(BufferStart, "java.nio.Buffer", "java.nio.Buffer", "jobject")
%typemap(javain) BufferStart "Wire.nonNull($javainput)"
%typemap(in) BufferStart "$1 = jenv->GetDirectBufferAddress($input);"
int64_t AddressOf(BufferStart buffer);
