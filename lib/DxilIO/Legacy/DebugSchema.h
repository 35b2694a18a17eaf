// LLVM 3.7's debug nodes as rows of fields, and LLVM 22's nodes as such rows.
#ifndef DXC_LIB_DXILIO_LEGACY_DEBUGSCHEMA_H
#define DXC_LIB_DXILIO_LEGACY_DEBUGSCHEMA_H

#include "llvm/IR/Metadata.h"

namespace dxc::legacy {

enum class FieldKind : uint8_t {
  // Numbers.
  Number,
  Signed,
  /// Signed, with the sign in the low bit of the bitcode's field.
  Rotated,
  Bool,
  Tag,
  Encoding,
  Language,
  Flags,
  // References, null unless said otherwise.
  String,
  File,
  Scope,
  /// Never null.
  LocalScope,
  Type,
  Signature,
  Location,
  /// A tuple of debug nodes.
  List,
  Any,
};

inline bool isReference(FieldKind Kind) { return Kind >= FieldKind::String; }

/// The tags of a DILocalVariable, which has none today.
constexpr unsigned AutoVariableTag = 0x100, ArgumentVariableTag = 0x101;

struct FieldSchema {
  llvm::StringLiteral Name;
  FieldKind Kind;
  /// The place in the bitcode record, after the distinct flag.
  uint8_t Position;
  enum : uint8_t {
    /// Printed even if zero or null.
    Required = 1,
    /// LLVM 22 has no such field; see DebugLinks.h.
    Homeless = 2,
  };
  uint8_t Traits = 0;
};

struct NodeSchema {
  llvm::StringLiteral Name;
  /// The bitcode record.
  unsigned Code;
  /// In the order of the text form. Empty for DIExpression, a list of numbers.
  llvm::ArrayRef<FieldSchema> Fields;
};

const NodeSchema *findSchema(unsigned Code);
const NodeSchema *findSchema(llvm::StringRef Name);

/// In bitcode a reference is an id plus one, unless it is a location's scope.
bool isStoredBare(const NodeSchema &Node, const FieldSchema &Field);

struct Field {
  Field(uint64_t Number = 0) : Number(Number) {}
  Field(llvm::Metadata *Reference) : Reference(Reference) {}
  uint64_t Number = 0;
  llvm::Metadata *Reference = nullptr;
};

/// A debug node with its fields by position.
struct FlatNode {
  const NodeSchema *Schema;
  llvm::SmallVector<Field, 20> Fields;
};

/// Homeless fields are ignored. String fields must be strings or null.
llvm::MDNode *buildDebugNode(llvm::LLVMContext &Context, const FlatNode &Flat,
                             bool Distinct);

/// Homeless fields are zero. Nothing if 3.7 has no such node.
std::optional<FlatNode> flattenDebugNode(const llvm::MDNode &Node);

} // namespace dxc::legacy

#endif
