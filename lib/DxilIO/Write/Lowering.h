// What the lowering of globals and of function bodies share: types, constants,
// attributes and metadata, each lowered once.
#ifndef DXC_LIB_DXILIO_WRITE_LOWERING_H
#define DXC_LIB_DXILIO_WRITE_LOWERING_H

#include "DxilIO/Legacy/DebugLinks.h"
#include "DxilIO/Write/LegacyModule.h"
#include "DxilIO/Write/PointeeInference.h"

#include <map>

namespace dxc::legacy {

/// A failure is kept in Problem, and a stand-in is returned in its place.
class Lowering {
public:
  Lowering(const llvm::Module &M, const Selection &Selected, Module &Result)
      : M(M), Selected(Selected), Result(Result), Pointees(M), Homeless(M) {}

  void fail(const llvm::Twine &What, const llvm::Twine &WayOut);
  void failUnsupported(const llvm::Twine &What);

  /// Lists \p Typed and its parts in the result.
  llvm::Type *useType(llvm::Type *Typed, unsigned Depth = 0);
  /// The typed type of \p V, listed.
  llvm::Type *getType(const llvm::Value *V);
  unsigned useAttributes(AttributeGroups Groups);

  template <typename T>
  T *make(Value::KindType Kind, llvm::Type *Type, const llvm::Value *Source) {
    T *Made = new (Result.Allocator.Allocate<T>()) T{};
    Made->Kind = Kind;
    Made->Type = Type == LastUsed ? Type : LastUsed = useType(Type);
    Made->Source = Source;
    return Made;
  }
  void setOperands(Value &User, llvm::ArrayRef<Value *> Operands) {
    User.Operands = Operands.copy(Result.Allocator);
  }

  /// \p C with the type \p Wanted, or with its own.
  Value *getConstant(const llvm::Constant *C, llvm::Type *Wanted = nullptr);
  /// \p Pointer as the type \p Wanted. \p Make adds a value of a given type.
  Value *castPointer(Value *Pointer, llvm::Type *Wanted,
                     llvm::function_ref<Value *(llvm::Type *)> Make);

  /// Null for null, and for what is not written.
  Node *getNode(const llvm::Metadata *MD);
  Node *wrap(Value *V);
  llvm::ArrayRef<Attachment>
  getAttachments(llvm::ArrayRef<std::pair<unsigned, llvm::MDNode *>> All);

  /// The 3.7 declaration of a lifetime or debug intrinsic.
  Global *getIntrinsic(llvm::Intrinsic::ID Id);
  Global *addGlobal(llvm::StringRef Name, llvm::Type *Pointee,
                    unsigned AddressSpace);

  const llvm::Module &M;
  const Selection &Selected;
  Module &Result;
  PointeeInference Pointees;
  HomelessFields Homeless;
  llvm::DenseMap<const llvm::GlobalValue *, Global *> Globals;
  llvm::MapVector<llvm::Intrinsic::ID, Global *> Intrinsics;
  /// Names where the problem is, if that is known.
  const llvm::Value *Current = nullptr;
  std::string Problem;

private:
  Value *lowerConstant(const llvm::Constant *C, llvm::Type *Wanted);
  Value *lowerExpression(const llvm::ConstantExpr &Expression);
  Node *startNode(const llvm::Metadata *MD);
  void fillNode(const llvm::MDNode &From, Node &To);

  llvm::DenseMap<std::pair<const llvm::Constant *, llvm::Type *>, Value *>
      Constants{256};
  llvm::DenseMap<const llvm::Metadata *, Node *> Nodes{128};
  llvm::SmallVector<std::pair<const llvm::MDNode *, Node *>, 16> Unfilled;
  std::map<AttributeGroups, unsigned> AttributeIds;
  llvm::Type *LastUsed = nullptr;
};

void lowerBody(Lowering &Shared, const llvm::Function &F, Global &Lowered);

} // namespace dxc::legacy

#endif
