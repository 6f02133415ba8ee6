// Structures cross as packets of bytes, which Packer writes and Unpacker reads in each language.
//
//   integer, bool or enum  An int64, in the machine's order.
//   double                 Its bits, likewise.
//   text, path or Place    Its length, and then its UTF-8.
//   Tensor                 Its address. One that comes in is borrowed for the call.
//   list or map            Its size, and then each member, or each key and value.
//   optional               Whether there is a value, and then any value.
//   variant                The position of its value's type in Kinds, and then the value.
//   struct                 The fields that Fields lists.
//
// Kinds and Fields are in packet.cc.
#ifndef SKIFF_BINDINGS_PACKET_H_
#define SKIFF_BINDINGS_PACKET_H_

#include "bindings/encoding.h"
#include "bindings/types.h"

namespace skiff::bindings {

// Options come without their `log`.
void Unpack(Bytes packet, LoadOptions& options);
void Unpack(Bytes packet, SaveOptions& options);
void Unpack(Bytes packet, LoadVariablesOptions& options);
void Unpack(Bytes packet, SaveVariablesOptions& options);
void Unpack(Bytes packet, OcrOptions& options);
void Unpack(Bytes packet, OpArguments& arguments);
void Unpack(Bytes packet, OpDesc& desc);
void Unpack(Bytes packet, Variable& variable);
void Unpack(Bytes packet, Variables& variables);

// A packet on its way out.
struct Packet {
  std::string bytes;
  Handover tensors;
};

Packet Pack(const TensorInfos& infos);
Packet Pack(const Properties& properties);
Packet Pack(const Vocabulary& vocabulary);
Packet Pack(const Vocabularies& vocabularies);
Packet Pack(const TensorsByName& tensors);
Packet Pack(const TextLines& lines);
Packet Pack(const OpDesc& desc);
Packet Pack(const OptionalVariable& variable);
Packet Pack(const Variables& variables);

template <class T>
concept Unpackable = requires(Bytes packet, T& value) { Unpack(packet, value); };

template <class T>
concept Packable = requires(const T& value) { Pack(value); };

}  // namespace skiff::bindings

#endif  // SKIFF_BINDINGS_PACKET_H_
