// A module as LLVM 3.7 would hold it, laid out for writing as bitcode or text.
//
// It adds only what LLVM 22's IR cannot say: typed pointers, the casts that
// they need, and the old shapes of intrinsics and metadata. For the rest, such
// as flags and alignment, each part points at the IR that it stands for.
#ifndef DXC_LIB_DXILIO_WRITE_LEGACYMODULE_H
#define DXC_LIB_DXILIO_WRITE_LEGACYMODULE_H

#include "DxilIO/Bitcode.h"
#include "DxilIO/Legacy/Attributes.h"
#include "DxilIO/Legacy/DebugSchema.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace dxc::legacy {

struct Node;

constexpr unsigned Unnumbered = ~0U;

struct Value {
  enum KindType : uint8_t {
    Global,
    Argument,
    Block,
    Instruction,
    /// A number, null, undef or an array of numbers.
    PlainConstant,
    AggregateConstant,
    /// A cast or a getelementptr.
    ConstantExpression,
    /// An argument of a debug intrinsic.
    Metadata,
  };
  KindType Kind;
  unsigned Opcode = 0;
  /// For the writer to use.
  unsigned Id = Unnumbered;
  /// Typed. An object keeps its imported type.
  llvm::Type *Type = nullptr;
  /// Null for what was added.
  const llvm::Value *Source = nullptr;
  llvm::StringRef Name;
  /// In LLVM's order, but a phi has a block after each value and a shuffle has
  /// its mask. A variable has its initializer.
  llvm::MutableArrayRef<Value *> Operands;
  Node *Wrapped = nullptr;

  bool isConstant() const {
    return Kind >= PlainConstant && Kind <= ConstantExpression;
  }
  llvm::Type *getPointee() const { return Type->getContainedType(0); }
  bool isInBounds() const;
};

struct Attachment {
  unsigned Kind;
  Node *Attached;
};

struct Instruction : Value {
  /// One more than the index into Module::Attributes; zero is none.
  unsigned Attributes = 0;
  Node *Location = nullptr;
  llvm::ArrayRef<Attachment> Attachments;

  /// Of a load, a store or an alloca; zero if it is to be left out.
  uint64_t getAlignment() const;
  bool isVolatile() const;
};

struct Block : Value {
  std::vector<legacy::Instruction *> Instructions;
};

struct Global : Value {
  llvm::GlobalValue::LinkageTypes Linkage = llvm::GlobalValue::ExternalLinkage;
  const llvm::Comdat *Comdat = nullptr;
  llvm::StringRef Section;
  uint64_t Alignment = 0;
  bool HasUnnamedAddress = false;
  // Of a variable.
  bool IsConstant = false;
  bool IsExternallyInitialized = false;
  // Of a function.
  unsigned CallingConvention = 0;
  unsigned Attributes = 0;
  llvm::ArrayRef<Attachment> Attachments;
  std::vector<Value *> Arguments;
  std::vector<legacy::Block *> Blocks;
};

/// A piece of metadata.
struct Node {
  enum KindType : uint8_t { String, Wrapper, Tuple, Debug };
  KindType Kind;
  bool Distinct = false;
  /// For the writer to use.
  unsigned Id = Unnumbered;
  llvm::StringRef Text;
  Value *Wrapped = nullptr;
  const NodeSchema *Schema = nullptr;
  /// A debug node has both, by position; an operand may be null.
  llvm::MutableArrayRef<Node *> Operands;
  llvm::MutableArrayRef<uint64_t> Numbers;
};

struct NamedNodes {
  llvm::StringRef Name;
  std::vector<Node *> Nodes;
};

struct Module {
  llvm::StringRef Triple;
  llvm::StringRef Layout;
  /// Every type, after its parts unless it is recursive.
  llvm::SetVector<llvm::Type *> Types;
  /// The typed fields of each named struct and object, in order of first use.
  llvm::MapVector<llvm::Type *, llvm::SmallVector<llvm::Type *, 4>> Structs;
  llvm::SetVector<const llvm::Comdat *> Comdats;
  std::vector<AttributeGroups> Attributes;
  std::vector<Global *> Variables;
  std::vector<Global *> Functions;
  std::vector<NamedNodes> NamedMetadata;
  /// By an attachment's kind.
  llvm::SmallVector<llvm::StringRef, 0> KindNames;

  llvm::BumpPtrAllocator Allocator;
  std::deque<Global> GlobalStorage;
  std::deque<Block> BlockStorage;

  template <typename T> llvm::MutableArrayRef<T> allocate(size_t Count) {
    T *First = Allocator.Allocate<T>(Count);
    std::uninitialized_value_construct_n(First, Count);
    return {First, Count};
  }
};

/// DXIL's name of a named struct or an object; empty for an unnamed struct.
llvm::StringRef getStructName(const llvm::Type *T);

/// An error names the first construct that DXIL lacks.
llvm::Error lowerModule(const llvm::Module &M, const Selection &Selected,
                        Module &Result);

} // namespace dxc::legacy

#endif
