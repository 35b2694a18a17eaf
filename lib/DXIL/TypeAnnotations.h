// !dx.typeAnnotations: what HLSL says about structs and functions.
#ifndef DXC_LIB_DXIL_TYPEANNOTATIONS_H
#define DXC_LIB_DXIL_TYPEANNOTATIONS_H

#include "DXIL/ComponentType.h"
#include "DXIL/MetadataRecord.h"

#include "llvm/ADT/MapVector.h"

namespace dxc {

constexpr llvm::StringLiteral TypeAnnotationsMetadata = "dx.typeAnnotations";

struct MatrixShape {
  uint32_t Rows;
  uint32_t Columns;
  bool IsRowMajor;
};

struct FieldAnnotation {
  llvm::StringRef Name;
  /// In the layout of a cbuffer, from the start of the struct.
  uint32_t Offset = 0;
  /// Invalid for a struct.
  ComponentType Type = ComponentType::Invalid;
  std::optional<MatrixShape> Matrix;
  bool HasBitFields = false;
  llvm::SmallVector<uint8_t, 0> BitFieldWidths;
  /// Whether the shader reads this member of a cbuffer. Only this is written.
  bool IsUsed = false;
  llvm::MDNode *Tags = nullptr;
};

struct StructAnnotation {
  /// In the layout of a cbuffer.
  uint32_t Size = 0;
  /// One for each element of the struct.
  std::vector<FieldAnnotation> Fields;
  /// Template arguments, or null.
  llvm::MDNode *Extra = nullptr;
};

/// A snapshot, like ShaderInfo.
struct TypeAnnotations {
  llvm::MapVector<llvm::StructType *, StructAnnotation> Structs;
  /// A node for the result, then one for each parameter.
  llvm::MapVector<llvm::Function *, llvm::MDNode *> Functions;

  /// Leaves out the annotations of functions that were erased.
  static llvm::Expected<TypeAnnotations> read(const llvm::Module &M);

  /// Null if \p T is not an annotated struct.
  const StructAnnotation *find(llvm::Type *T) const;

  /// Empty if \p F has no annotation.
  FieldAnnotation findResult(llvm::Function &F) const;
  FieldAnnotation findParameter(llvm::Function &F, unsigned Index) const;

  /// Drops the tags that a program for shader model 6.Minor does not carry.
  void restrictTo(unsigned Minor);

  /// The operands of !dx.typeAnnotations.
  MetadataList makeNodes(llvm::LLVMContext &Context) const;
  /// True if that changed anything.
  bool write(llvm::Module &M) const;
};

/// True for %class.matrix.*, an HLSL matrix.
bool isHlslMatrix(const llvm::Type *T);

/// The vector that code reads and writes \p Matrix as; a bool takes 32 bits.
llvm::FixedVectorType *getFlatMatrixType(const llvm::Type *Matrix);

} // namespace dxc

#endif
