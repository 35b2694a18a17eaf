// The members of cbuffers and structured buffers, as HLSL declares them.
#ifndef DXC_LIB_DXILANALYSIS_BUFFERMEMBERS_H
#define DXC_LIB_DXILANALYSIS_BUFFERMEMBERS_H

#include "DXIL/Layout.h"
#include "DXIL/Resources.h"
#include "DXIL/TypeAnnotations.h"

namespace dxc {

/// What one load of a cbuffer reads.
constexpr uint64_t CBufferRowBytes = 16;

/// As HLSL spells it, such as "uint" or "min16int".
llvm::StringRef getHlslName(ComponentType Component, bool IsMinPrecision);

struct BufferMember {
  /// Object is what takes no bytes, such as a texture in a struct.
  enum KindType : uint8_t { Scalar, Vector, Matrix, Struct, Object };

  /// A base class is a member with the name of its type.
  llvm::StringRef Name;
  /// From the start of the buffer.
  uint64_t Offset = 0;
  /// Of an array, the outermost first. The rest describes one element.
  llvm::SmallVector<uint64_t, 2> Extents;
  uint64_t ElementSize = 0, Stride = 0;
  KindType Kind = Object;
  llvm::StructType *Fields = nullptr;
  ComponentType Component = ComponentType::Invalid;
  /// Bools and minimum precision take four bytes.
  uint32_t ComponentSize = 0;
  uint32_t Rows = 1, Columns = 1;
  /// The bytes from a component to the one below it, and to its right.
  uint64_t RowStride = 0, ColumnStride = 0;
  bool IsRowMajor = false;
  /// Null for a whole buffer.
  const FieldAnnotation *Annotation = nullptr;

  bool hasBitFields() const { return Annotation && Annotation->HasBitFields; }
  /// Without the padding after the last element.
  uint64_t getSize() const;
  /// The element of an array, the row of a matrix, or the component of a
  /// vector; none if there is no such.
  std::optional<BufferMember> getElement(uint64_t Index) const;
  /// Such as "float4x4", or the name of a struct.
  std::string describeElement() const;
  /// The same with the extents, such as "float3[8]".
  std::string describeType() const;
};

/// One level at a time, as structs that nest can have exponentially many.
class BufferMembers {
public:
  /// All arguments must outlive the results.
  BufferMembers(const Resource &Buffer, const TypeAnnotations &Annotations,
                const llvm::DataLayout &DL);

  /// A struct whose members are the variables of a cbuffer or a tbuffer, or the
  /// element of a structured buffer. None if reflection was stripped.
  std::optional<BufferMember> getContents();

  /// Those of the first element of \p Parent.
  std::vector<BufferMember> getMembers(const BufferMember &Parent);

  /// The same, but with the members of a ConstantBuffer's struct in its place.
  std::vector<BufferMember> getNamedMembers(const BufferMember &Parent);

  /// Those, and then the members of its base classes.
  std::vector<BufferMember> getVisibleMembers(const BufferMember &Parent);

private:
  BufferMember describe(llvm::Type *T, const FieldAnnotation &Field,
                        uint64_t Offset);
  void describeNumbers(llvm::Type *T, BufferMember &Member);

  const Resource &Buffer;
  const TypeAnnotations &Annotations;
  const llvm::DataLayout &DL;
  DxilLayout Layout;
  /// The offsets are those of memory, and not those of a cbuffer's rows.
  bool IsPacked;
};

/// Whether the members of \p R can be fixed to constants.
bool isSettable(const Resource &R);

struct SettableMember {
  /// Buffer.member, with the members of structs between. Of an array of structs
  /// it names the first.
  std::string Path;
  std::string Type;
};

/// The numbers, and arrays of them, in all settable buffers; up to a limit.
std::vector<SettableMember> listSettable(llvm::ArrayRef<Resource> Resources,
                                         const TypeAnnotations &Annotations,
                                         const llvm::DataLayout &DL);

} // namespace dxc

#endif
