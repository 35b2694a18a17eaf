#include "DXIL/MatrixHandleOps.h"
#include "DXIL/ImportedForm.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace dxc;

namespace {
struct HandleOpInfo {
  StringLiteral Class;
  /// The result, then each operand, as matches() reads them.
  StringLiteral Signature;
  ModRefInfo Access;
};
} // namespace

/// In the order of HandleOp.
static constexpr HandleOpInfo Table[] = {
    {"createMatrix", "mi", ModRefInfo::ModRef},
    {"matrixOuterProduct", "miccccvv", ModRefInfo::ModRef},
    {"annotateMatrix", "mimp", ModRefInfo::NoModRef},
    {"fillMatrix", "-ims", ModRefInfo::ModRef},
    {"castMatrix", "-imm", ModRefInfo::ModRef},
    {"matrixLoadFromDescriptor", "-imhiii", ModRefInfo::ModRef},
    {"matrixLoadFromMemory", "-imgiii", ModRefInfo::ModRef},
    {"matrixSetElement", "-imis", ModRefInfo::ModRef},
    {"matrixOp", "-cmmm", ModRefInfo::ModRef},
    {"matrixLength", "iim", ModRefInfo::Ref},
    {"matrixGetCoordinate", "2imi", ModRefInfo::Ref},
    {"matrixGetElement", "simi", ModRefInfo::Ref},
    {"matrixStoreToDescriptor", "-imhiii", ModRefInfo::ModRef},
    {"matrixStoreToMemory", "-imgiii", ModRefInfo::ModRef},
    {"matrixAccumulateToDescriptor", "-imhiii", ModRefInfo::ModRef},
    {"matrixAccumulateToMemory", "-imgiii", ModRefInfo::ModRef},
    {"matvecmul", "vimvc", ModRefInfo::Ref},
    {"matvecmuladd", "vimvcvc", ModRefInfo::Ref},
    {"matrixQueryAccumulatorLayout", "ii", ModRefInfo::NoModRef},
};
static_assert(std::size(Table) == size_t(HandleOp::QueryAccumulatorLayout) + 1);

Type *dxc::getMatrixRefType(LLVMContext &Context) {
  return getObjectType(Context, "dx.types.MatrixRef");
}

std::optional<HandleOp> dxc::getHandleOp(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *F = Call ? Call->getCalledFunction() : dyn_cast<Function>(V);
  StringRef Name = F ? F->getName() : "";
  if (!Name.consume_front("dx.op."))
    return std::nullopt;
  Name = Name.split('.').first;
  for (auto [Index, Info] : enumerate(Table))
    if (Info.Class == Name)
      return HandleOp(Index);
  return std::nullopt;
}

static bool isNumber(const Type *T) {
  return T->isHalfTy() || T->isFloatTy() || T->isDoubleTy() ||
         T->isIntegerTy(16) || T->isIntegerTy(32) || T->isIntegerTy(64);
}

static bool matches(const Value *V, char Kind) {
  Type *T = V->getType();
  switch (Kind) {
  case '-':
    return T->isVoidTy();
  case 'm':
    return T == getMatrixRefType(T->getContext());
  case 'h':
    return T == getHandleType(T->getContext());
  case 'i':
    return T->isIntegerTy(32);
  case 'c':
    return isa<ConstantInt>(V) && T->isIntegerTy();
  case 's':
    return isNumber(T);
  case 'v':
    return isa<FixedVectorType>(T) && isNumber(T->getScalarType());
  case '2':
    return T == FixedVectorType::get(Type::getInt32Ty(T->getContext()), 2);
  case 'g':
    return T->isPointerTy() &&
           T->getPointerAddressSpace() == GroupSharedAddressSpace;
  default: // The five constant properties.
    return isa<Constant>(V) && T->isStructTy() &&
           T->getStructNumElements() == 5 && all_of(seq(5U), [&](unsigned I) {
             return isa_and_nonnull<ConstantInt>(
                 cast<Constant>(V)->getAggregateElement(I));
           });
  }
}

bool dxc::isWellFormedHandleOp(const CallInst &Call) {
  StringRef Signature = Table[size_t(*getHandleOp(&Call))].Signature;
  return Call.arg_size() + 1 == Signature.size() &&
         matches(&Call, Signature[0]) &&
         all_of(Call.args(), [&](const Use &Operand) {
           return matches(Operand, Signature[Operand.getOperandNo() + 1]);
         });
}

void dxc::protectHandleOp(Function &F) {
  ModRefInfo Access = Table[size_t(*getHandleOp(&F))].Access;
  AttrBuilder Truth(F.getContext());
  Truth.addAttribute(Attribute::NoUnwind).addAttribute(Attribute::WillReturn);
  Truth.addMemoryAttr(hasPointer(F.getFunctionType())
                          ? MemoryEffects::inaccessibleOrArgMemOnly(Access)
                          : MemoryEffects::inaccessibleMemOnly(Access));
  // Merging the calls of two branches, or copying a creation as jump threading
  // and loop rotation do, would leave a phi of two matrices.
  Truth.addAttribute(Attribute::NoMerge).addAttribute(Attribute::Convergent);
  if (createsMatrix(&F))
    Truth.addAllocKindAttr(AllocFnKind::Alloc | AllocFnKind::Uninitialized);
  F.setAttributes(
      AttributeList::get(F.getContext(), AttributeList::FunctionIndex, Truth));
}

void dxc::markCallSite(CallInst &Call, const Twine &Site) {
  Call.addFnAttr(
      Attribute::get(Call.getContext(), "dxil.site",
                     (Call.getCaller()->getName() + ":" + Site).str()));
}

Function *dxc::declareCreateMatrix(Module &M) {
  LLVMContext &Context = M.getContext();
  auto *Signature = FunctionType::get(getMatrixRefType(Context),
                                      Type::getInt32Ty(Context), false);
  StringRef Name = "dx.op.createMatrix";
  Function *F = M.getFunction(Name);
  if (!F || F->getFunctionType() != Signature)
    F = Function::Create(Signature, GlobalValue::ExternalLinkage, Name, M);
  if (createsMatrix(F))
    protectHandleOp(*F);
  return F;
}
