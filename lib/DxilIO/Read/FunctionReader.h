// One function body of a bitcode file.
#ifndef DXC_LIB_DXILIO_READ_FUNCTIONREADER_H
#define DXC_LIB_DXILIO_READ_FUNCTIONREADER_H

#include "DxilIO/Read/AttributeTable.h"
#include "DxilIO/Read/MetadataTable.h"

namespace dxc::legacy {

/// What the module's blocks define and function bodies refer to.
struct Tables {
  Tables(llvm::StringRef Bytes, llvm::Module &M)
      : Stream(Bytes), Attributes(Stream), Types(Stream, M),
        Values(Stream, Types), Metadata(Stream, Types, Values, M) {}

  RecordStream Stream;
  AttributeTable Attributes;
  TypeTable Types;
  ValueTable Values;
  MetadataTable Metadata;
};

/// Reads the function block at the stream's position into \p F. Only what
/// building an instruction relies on is checked; the verifier does the rest.
bool readFunctionBody(Tables &Shared, llvm::Function &F);

/// Nothing if \p Field, a logarithm plus one, is zero or out of range.
inline llvm::MaybeAlign decodeAlignment(uint64_t Field) {
  return llvm::decodeMaybeAlign(Field <= 30 ? Field : 0);
}

} // namespace dxc::legacy

#endif
