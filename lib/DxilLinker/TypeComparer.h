// Whether two libraries mean the same by a type, and where they differ.
#ifndef DXC_LIB_DXILLINKER_TYPECOMPARER_H
#define DXC_LIB_DXILLINKER_TYPECOMPARER_H

#include "DXIL/TypeAnnotations.h"

#include "llvm/ADT/DenseSet.h"

namespace dxc {

/// What each of two libraries has, where they first differ.
using Difference = std::optional<std::array<std::string, 2>>;

/// In its name, its type and its place in a buffer.
bool isSameMember(const FieldAnnotation &A, const FieldAnnotation &B);

class TypeComparer {
public:
  /// In variables, offsets follow from the types, and a single row or column
  /// lies the same way in either order.
  enum Storage { InBuffers, InVariables };

  TypeComparer(const TypeAnnotations &Left, const TypeAnnotations &Right,
               Storage Kind)
      : Sides{&Left, &Right}, Kind(Kind) {}

  Difference compare(llvm::Type *A, llvm::Type *B);
  /// Of the structs that the mangled \p Symbol names, such as a buffer's
  /// element.
  Difference compareNamedIn(llvm::StringRef Symbol);
  /// Of two parameters that point at a \p T, which holds matrices.
  Difference compareOrders(llvm::Type *T, const FieldAnnotation &A,
                           const FieldAnnotation &B) const;

private:
  bool agree(FieldAnnotation A, FieldAnnotation B) const;
  std::string describeMember(unsigned Side, llvm::StructType *Struct,
                             unsigned I) const;

  std::array<const TypeAnnotations *, 2> Sides;
  Storage Kind;
  llvm::DenseSet<std::pair<llvm::Type *, llvm::Type *>> Seen;
};

} // namespace dxc

#endif
