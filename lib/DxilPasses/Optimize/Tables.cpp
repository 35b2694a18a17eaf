// An array with a varying index takes scratch memory or many registers. One
// that holds only constants need not be filled by each thread, and one that
// copies an array of a cbuffer need not exist.
//
// A flattened array of vectors is read a column at a time: every Stride'th
// element. Each column becomes a table of its own, which saves the index math.
#include "DxilAnalysis/BufferMembers.h"
#include "DxilAnalysis/ShaderInfoAnalysis.h"
#include "DxilPasses/Optimize/Steps.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;

namespace {
/// The element Row * Stride + Offset.
struct Place {
  Value *Row;
  uint64_t Stride = 1, Offset = 0;
};

struct Lookup : Place {
  LoadInst *Load;
};

/// A flat array, each element of which is only ever given one value. To read an
/// element before that is undefined, so the order does not matter.
struct Table {
  Value *Variable;
  ArrayType *T;
  /// Null for one that is never set.
  SmallVector<Value *, 16> Elements;
  SmallVector<Lookup, 8> Lookups = {};

  /// False if \p Variable is not such an array.
  bool findAccesses();
  SmallVector<Value *, 16> getColumn(const Lookup &Read) const;
};

/// The part of one component of a cbuffer that is every Step'th row from First.
struct BufferColumn {
  ExtractValueInst *First;
  uint64_t Step;
};

class TableRewriter {
public:
  TableRewriter(Module &M, ModuleAnalysisManager &Analyses)
      : M(M), Analyses(Analyses) {}

  bool makeConstant(const Table &Found);
  bool simplify(AllocaInst &Slot);

private:
  bool readFromBuffer(const Table &Found);
  std::optional<BufferColumn> findBufferColumn(ArrayRef<Value *> Column);
  bool isInOneArray(const Resource &Buffer, uint64_t First, uint64_t Last);

  Module &M;
  ModuleAnalysisManager &Analyses;
  std::optional<TypeAnnotations> Annotations;
};
} // namespace

static Place findPlace(Value *Index, uint64_t Size) {
  Value *Scaled = nullptr, *Row = nullptr;
  uint64_t Offset = 0, Stride = 0;
  if (!match(Index, m_Add(m_Value(Scaled), m_ConstantInt(Offset)))) {
    Scaled = Index;
    Offset = 0;
  }
  // A product that wraps around could lead to any column.
  if (match(Scaled, m_NSWShl(m_Value(Row), m_ConstantInt(Stride))))
    Stride = Stride < 32 ? uint64_t(1) << Stride : 0;
  else if (!match(Scaled, m_NSWMul(m_Value(Row), m_ConstantInt(Stride))))
    Stride = 0;
  if (Offset < Stride && Stride <= Size)
    return {Row, Stride, Offset};
  return {Index};
}

/// The index, if \p U is the address of an element of an array of type \p T.
static Value *getElementIndex(const User &U, const ArrayType &T) {
  const auto *Address = dyn_cast<GEPOperator>(&U);
  return Address && Address->getSourceElementType() == &T &&
                 Address->getNumIndices() == 2 &&
                 match(Address->getOperand(1), m_ZeroInt()) &&
                 Address->getOperand(2)->getType()->isIntegerTy(32)
             ? Address->getOperand(2)
             : nullptr;
}

bool Table::findAccesses() {
  auto Add = [&](User *U, Value *Index) {
    if (auto *Load = dyn_cast<LoadInst>(U)) {
      Lookups.push_back({findPlace(Index, Elements.size()), Load});
      return Load->isSimple() && Load->getType() == T->getElementType();
    }
    auto *Store = dyn_cast<StoreInst>(U);
    auto *At = dyn_cast<ConstantInt>(Index);
    if (!Store || !At || At->uge(Elements.size()) ||
        Store->getValueOperand()->getType() != T->getElementType())
      return false;
    Value *Stored = Store->getValueOperand();
    Value *Earlier = std::exchange(Elements[At->getZExtValue()], Stored);
    return !Earlier || Earlier == Stored;
  };
  Value *Zero = ConstantInt::get(Type::getInt32Ty(T->getContext()), 0);
  return all_of(Variable->users(), [&](User *U) {
    Value *Index = getElementIndex(*U, *T);
    if (!Index)
      return Add(U, Zero);
    return all_of(U->users(), [&](User *Access) { return Add(Access, Index); });
  });
}

SmallVector<Value *, 16> Table::getColumn(const Lookup &Read) const {
  SmallVector<Value *, 16> Column;
  for (uint64_t I = Read.Offset; I < Elements.size(); I += Read.Stride)
    Column.push_back(Elements[I]);
  return Column;
}

static bool hasOneStride(const Table &Found) {
  return all_equal(map_range(Found.Lookups, std::mem_fn(&Lookup::Stride)));
}

bool TableRewriter::makeConstant(const Table &Found) {
  if (!hasOneStride(Found) || !all_of(Found.Elements, [](const Value *V) {
        return !V || isa<ConstantInt, ConstantFP>(V);
      }))
    return false;
  if (isa<GlobalVariable>(Found.Variable) && Found.Lookups[0].Stride == 1)
    return false;
  Type *Element = Found.T->getElementType();
  SmallDenseMap<uint64_t, GlobalVariable *> Columns;
  for (const Lookup &Read : Found.Lookups) {
    GlobalVariable *&Column = Columns[Read.Offset];
    if (!Column) {
      SmallVector<Constant *, 16> Numbers;
      for (Value *V : Found.getColumn(Read))
        Numbers.push_back(V ? cast<Constant>(V)
                            : Constant::getNullValue(Element));
      auto *T = ArrayType::get(Element, Numbers.size());
      Column = new GlobalVariable(M, T, /*isConstant=*/true,
                                  GlobalValue::InternalLinkage,
                                  ConstantArray::get(T, Numbers), "table");
    }
    IRBuilder<> B(Read.Load);
    Read.Load->setOperand(
        LoadInst::getPointerOperandIndex(),
        B.CreateGEP(Column->getValueType(), Column, {B.getInt32(0), Read.Row}));
    Read.Load->setAlignment(M.getDataLayout().getABITypeAlign(Element));
  }
  return true;
}

/// To --set and to reflection, a varying row is one of an array or a matrix.
bool TableRewriter::isInOneArray(const Resource &Buffer, uint64_t First,
                                 uint64_t Last) {
  if (!Annotations)
    Annotations = expectedToOptional(TypeAnnotations::read(M))
                      .value_or(TypeAnnotations());
  BufferMembers Members(Buffer, *Annotations, M.getDataLayout());
  for (std::optional<BufferMember> Outer = Members.getContents(); Outer;) {
    if (!Outer->Extents.empty() || Outer->Kind == BufferMember::Matrix)
      return true;
    for (BufferMember &Inner : Members.getMembers(*std::exchange(Outer, {})))
      if (Inner.Offset <= First && Last < Inner.Offset + Inner.getSize())
        Outer = std::move(Inner);
  }
  return false;
}

std::optional<BufferColumn>
TableRewriter::findBufferColumn(ArrayRef<Value *> Column) {
  SmallVector<uint64_t, 16> Rows;
  auto *First = dyn_cast_or_null<ExtractValueInst>(Column.front());
  for (Value *V : Column) {
    auto *Part = dyn_cast_or_null<ExtractValueInst>(V);
    auto Load = Part ? OpCall::match(Part->getAggregateOperand(),
                                     OpCode::CBufferLoadLegacy)
                     : std::nullopt;
    if (!Load || !Load->constant(OperandRole::Coordinate) ||
        Part->getIndices() != First->getIndices() ||
        Load->resource() != OpCall(*First->getAggregateOperand()).resource())
      return std::nullopt;
    Rows.push_back(*Load->constant(OperandRole::Coordinate));
  }
  if (Rows.size() < 2 || Rows[1] <= Rows[0])
    return std::nullopt;
  uint64_t Step = Rows[1] - Rows[0];
  for (auto [N, Row] : enumerate(Rows))
    if (Row != Rows[0] + N * Step)
      return std::nullopt;

  // A handle that is made at the start is the same at every lookup.
  auto *Handle =
      dyn_cast<Instruction>(OpCall(*First->getAggregateOperand()).resource());
  if (!Handle || !Handle->getParent()->isEntryBlock())
    return std::nullopt;
  const Resource *Buffer = getHandleTracer(M, Analyses).trace(Handle).Declared;
  uint64_t Byte =
      First->getIndices()[0] * CBufferRowBytes /
      First->getAggregateOperand()->getType()->getNumContainedTypes();
  if (!Buffer || !isInOneArray(*Buffer, Rows.front() * CBufferRowBytes + Byte,
                               Rows.back() * CBufferRowBytes + Byte))
    return std::nullopt;
  return BufferColumn{First, Step};
}

bool TableRewriter::readFromBuffer(const Table &Found) {
  if (!hasOneStride(Found))
    return false;
  SmallDenseMap<uint64_t, BufferColumn> Columns;
  for (const Lookup &Read : Found.Lookups) {
    if (!Columns.contains(Read.Offset)) {
      auto Column = findBufferColumn(Found.getColumn(Read));
      if (!Column)
        return false;
      Columns[Read.Offset] = *Column;
    }
    OpCall Load(*Columns[Read.Offset].First->getAggregateOperand());
    if (Read.Load->getParent()->isEntryBlock() &&
        Read.Load->comesBefore(cast<Instruction>(Load.resource())))
      return false;
  }
  for (const Lookup &Read : Found.Lookups) {
    auto [First, Step] = Columns[Read.Offset];
    IRBuilder<> B(Read.Load);
    OpCall Original(*First->getAggregateOperand());
    Value *Row = B.CreateAdd(B.CreateMul(Read.Row, B.getInt32(Step)),
                             Original.coordinate());
    Instruction *Load = B.Insert(Original.call().clone());
    OpCall(*Load).use(OperandRole::Coordinate) = Row;
    Read.Load->replaceAllUsesWith(
        B.CreateExtractValue(Load, First->getIndices()));
  }
  return true;
}

/// Makes an array of each column of \p Slot, as DXC has for a local array of
/// vectors.
static bool splitColumns(AllocaInst &Slot, ArrayType &T) {
  SmallVector<std::pair<GetElementPtrInst *, Place>, 16> Addresses;
  uint64_t Stride = 0, Size = T.getNumElements();
  auto IsAccess = [&](const Use &U) {
    return getLoadStorePointerOperand(U.getUser()) == U &&
           getLoadStoreType(U.getUser()) == T.getElementType();
  };
  for (Use &U : Slot.uses()) {
    Value *Index = getElementIndex(*U.getUser(), T);
    if (!Index) {
      if (!IsAccess(U))
        return false;
      continue;
    }
    Place At = findPlace(Index, Size);
    if (!all_of(U.getUser()->uses(), IsAccess))
      return false;
    if (!isa<ConstantInt>(Index) &&
        !is_contained({uint64_t(0), At.Stride},
                      std::exchange(Stride, At.Stride)))
      return false;
    Addresses.emplace_back(cast<GetElementPtrInst>(U.getUser()), At);
  }
  if (Stride < 2 || Size % Stride)
    return false;

  IRBuilder<> B(&Slot);
  auto *Column = ArrayType::get(T.getElementType(), Size / Stride);
  SmallVector<Value *, 4> Columns;
  while (Columns.size() != Stride)
    Columns.push_back(B.CreateAlloca(Column));
  for (auto [Address, At] : Addresses) {
    if (auto *Index = dyn_cast<ConstantInt>(Address->getOperand(2)))
      At = {B.getInt32(Index->getZExtValue() / Stride), Stride,
            Index->getZExtValue() % Stride};
    for (User *Access : Address->users())
      setLoadStoreAlignment(
          Access, Slot.getDataLayout().getABITypeAlign(T.getElementType()));
    Address->setSourceElementType(Column);
    Address->setOperand(0, Columns[At.Offset]);
    Address->setOperand(2, At.Row);
  }
  // What is left accesses the first element. A debugger must not be shown it as
  // the whole.
  for (Use &U : make_early_inc_range(Slot.uses()))
    U = Columns.front();
  return true;
}

/// A table without elements, if \p T is that of one.
static std::optional<Table> makeTable(Value &Variable, Type *T) {
  constexpr uint64_t MostElements = 4096;
  auto *Array = dyn_cast<ArrayType>(T);
  if (!Array || Array->getNumElements() > MostElements ||
      !Array->getNumElements() ||
      !(Array->getElementType()->isIntegerTy() ||
        Array->getElementType()->isFloatingPointTy()))
    return std::nullopt;
  return Table{&Variable, Array,
               SmallVector<Value *, 16>(Array->getNumElements())};
}

bool TableRewriter::simplify(AllocaInst &Slot) {
  std::optional<Table> Found = makeTable(Slot, Slot.getAllocatedType());
  if (!Found || Slot.isArrayAllocation())
    return false;
  if (Found->findAccesses() && !Found->Lookups.empty() &&
      (makeConstant(*Found) || readFromBuffer(*Found)))
    return true;
  return splitColumns(Slot, *Found->T);
}

bool optimize::simplifyTables(Module &M, ModuleAnalysisManager &Analyses) {
  TableRewriter Rewriter(M, Analyses);
  bool Changed = false;
  for (GlobalVariable *Variable : to_vector(make_pointer_range(M.globals()))) {
    if (!Variable->isConstant() || !Variable->hasLocalLinkage() ||
        !Variable->hasDefinitiveInitializer())
      continue;
    std::optional<Table> Found = makeTable(*Variable, Variable->getValueType());
    if (!Found || !Found->findAccesses() || Found->Lookups.empty())
      continue;
    for (auto [N, Element] : enumerate(Found->Elements))
      Element = Variable->getInitializer()->getAggregateElement(N);
    Changed |= Rewriter.makeConstant(*Found);
  }
  for (Function &F : make_filter_range(M, std::not_fn(&Function::empty)))
    for (Instruction &I : F.getEntryBlock())
      if (auto *Slot = dyn_cast<AllocaInst>(&I))
        Changed |= Rewriter.simplify(*Slot);
  return Changed;
}
