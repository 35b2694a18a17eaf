#include "DxilRun/Interpreter/Symbols.h"

#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

static bool isSharedByLibraries(const GlobalVariable &Global) {
  return Global.getAddressSpace() == GroupSharedAddressSpace &&
         !Global.hasLocalLinkage();
}

/// DXC adds these suffixes as it flattens a variable, in one library or not.
static std::string getPlainName(const GlobalVariable &Global) {
  auto Parts = to_vector(split(Global.getName(), '.'));
  erase_if(Parts, [](StringRef Part) { return Part == "v" || Part == "1dim"; });
  return join(Parts, ".");
}

Symbols::Symbols(Code &C, ArrayRef<const Module *> Libraries) : C(C) {
  Modules.insert(C.Entry.getParent());
  Modules.insert_range(Libraries);
  for (const Module *M : Modules)
    for (const GlobalVariable &Global : M->globals())
      if (isSharedByLibraries(Global))
        Shared[getPlainName(Global)].push_back(&Global);
}

Expected<const Unit &> Symbols::getUnit(const Module &M) {
  for (const Unit &Known : C.Units)
    if (Known.M == &M)
      return Known;
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  Expected<MatrixTypes> Matrices = MatrixTypes::read(M);
  if (!Matrices)
    return Matrices.takeError();
  Type *Half = Type::getHalfTy(M.getContext());
  return C.Units.emplace_back(
      Unit{&M, std::move(*Info), std::move(*Matrices),
           M.getDataLayout().getTypeAllocSize(Half) > 2});
}

const Function *Symbols::findDefinition(const Function &F) const {
  if (!F.empty())
    return &F;
  for (const Module *M : Modules)
    if (const Function *Other = M->getFunction(F.getName());
        Other && !Other->empty() && !Other->hasLocalLinkage())
      return Other;
  return nullptr;
}

bool Symbols::initialize(MarkedBytes &Memory, uint64_t Offset,
                         const Constant &Value) {
  Type *T = Value.getType();
  if (isa<UndefValue>(Value) || !C.Types.getSize(T))
    return true;
  if (uint64_t Parts = countParts(T))
    return all_of(seq(Parts), [&](uint64_t I) {
      const Constant *Part = Value.getAggregateElement(I);
      return Part &&
             initialize(Memory, Offset + C.Types.getOffset(T, I), *Part);
    });
  SmallVector<Scalar, 1> Scalars;
  if (T->isPointerTy() || !flatten(Value, Scalars))
    return false;
  for (auto [Part, Bits] : zip_equal(C.Types.get(T)->Leaves, Scalars))
    Memory.write(Offset + Part.Offset, Part.getBytes(), Bits);
  return true;
}

std::optional<Pointer> Symbols::allocate(Variable New, Type *T,
                                         const Constant *Initial) {
  MarkedBytes &Memory = New.Kind == Variable::Private  ? C.Private
                        : New.Kind == Variable::Shared ? C.Shared
                                                       : C.ReadOnly;
  uint64_t Size = C.Types.getSize(T);
  if (Size > MaxBytes - Memory.size())
    return std::nullopt;
  New.Start = Memory.size();
  New.Size = Size;
  Memory.resize(alignTo(New.Start + Size, 4));
  if (Initial && !initialize(Memory, New.Start, *Initial))
    return std::nullopt;
  C.Variables.push_back(New);
  return Pointer{uint32_t(C.Variables.size() - 1)};
}

std::optional<Pointer> Symbols::placeGlobal(const GlobalVariable &Global) {
  Type *T = Global.getValueType();
  uint64_t Size = C.Types.getSize(T);
  Expected<const Unit &> Home = getUnit(*Global.getParent());
  if (!Home) {
    consumeError(Home.takeError());
    return std::nullopt;
  }
  for (const Resource &Declared : Home->Info.Resources)
    if (Declared.Symbol->stripPointerCasts() == &Global) {
      C.Variables.push_back({Variable::Resources, 0,
                             uint32_t(C.Types.getSize(stripArrays(T))), &Global,
                             &Declared});
      return Pointer{uint32_t(C.Variables.size() - 1)};
    }

  if (isSharedByLibraries(Global)) {
    std::string Name = getPlainName(Global);
    for (const GlobalVariable *Other : Shared.lookup(Name)) {
      if (Other == &Global)
        break;
      if (Other->getParent() != Global.getParent() &&
          C.Types.getSize(Other->getValueType()) == Size)
        return getAddress(*Other);
    }
    // A library that indexes a vector only by constants splits it.
    auto [Whole, Suffix] = StringRef(Name).rsplit('.');
    if (uint32_t Lane = 0; !countParts(T) && !Suffix.getAsInteger(10, Lane))
      for (const GlobalVariable *Other : Shared.lookup(Whole)) {
        Type *Vector = Other->getValueType();
        if (Other->getParent() == Global.getParent() || Vector->isStructTy() ||
            Lane >= countParts(Vector) ||
            C.Types.getSize(Vector->getContainedType(0)) != Size)
          continue;
        std::optional<Pointer> Start = getAddress(*Other);
        return Start ? *Start + int64_t(Lane * Size) : Start;
      }
  } else if (Global.isDeclaration()) {
    for (const Module *M : Modules)
      if (const GlobalVariable *Other = M->getGlobalVariable(Global.getName());
          Other && !Other->isDeclaration())
        return getAddress(*Other);
  }

  Variable New{Global.getAddressSpace() == GroupSharedAddressSpace
                   ? Variable::Shared
               : Global.isConstant() ? Variable::ReadOnly
                                     : Variable::Private};
  New.Source = &Global;
  return allocate(New, T,
                  Global.hasInitializer() ? Global.getInitializer() : nullptr);
}

std::optional<Pointer> Symbols::getAddress(const Value &V) {
  if (auto Known = Addresses.find(&V); Known != Addresses.end())
    return Known->second;
  std::optional<Pointer> Found;
  if (const auto *Global = dyn_cast<GlobalVariable>(&V)) {
    Found = placeGlobal(*Global);
  } else if (const auto &Local = cast<AllocaInst>(V);
             const auto *Count = dyn_cast<ConstantInt>(Local.getArraySize())) {
    Found = allocate({Variable::Private, 0, 0, &Local},
                     ArrayType::get(Local.getAllocatedType(),
                                    Count->getLimitedValue(MaxBytes + 1)),
                     nullptr);
  }
  return Addresses[&V] = Found;
}

/// Stock passes fold an address to bytes of LLVM's layout, which lacks DXIL's
/// padding in a vector of minimum-precision numbers.
bool Symbols::countsOtherBytes(const GEPOperator &Address) {
  if (!Address.getSourceElementType()->isIntegerTy(8))
    return false;
  const Value *Base = getUnderlyingObject(&Address);
  const auto *Global = dyn_cast<GlobalVariable>(Base);
  const auto *Local = dyn_cast<AllocaInst>(Base);
  Type *T = Global  ? Global->getValueType()
            : Local ? Local->getAllocatedType()
                    : nullptr;
  return T && T->isSized() &&
         C.Entry.getDataLayout().getTypeAllocSize(T) != C.Types.getSize(T);
}

std::optional<AddressSum> Symbols::decompose(const GEPOperator &Address) {
  if (Address.getType()->isVectorTy() || countsOtherBytes(Address))
    return std::nullopt;
  AddressSum Sum;
  Type *T = nullptr;
  for (const Value *Index : Address.indices()) {
    const auto *Known = dyn_cast<ConstantInt>(Index);
    if (Index->getType()->getScalarSizeInBits() > 64)
      return std::nullopt;
    if (T && T->isStructTy()) {
      Sum.Constant +=
          int64_t(Lo_32(C.Types.getOffset(T, Known->getZExtValue())));
      T = T->getStructElementType(Known->getZExtValue());
      continue;
    }
    T = T ? T->getContainedType(0) : Address.getSourceElementType();
    auto Stride = int64_t(std::min<uint64_t>(C.Types.getSize(T), INT32_MAX));
    if (Known && isInt<16>(Known->getSExtValue())) {
      Sum.Constant += Known->getSExtValue() * Stride;
    } else {
      Sum.Indices.push_back(Index);
      Sum.Strides.push_back(Stride);
    }
  }
  return Sum;
}

std::optional<Pointer> Symbols::evaluatePointer(const Constant &Value) {
  if (isa<GlobalVariable>(Value))
    return getAddress(Value);
  if (isa<BitCastOperator, AddrSpaceCastOperator>(Value))
    return evaluatePointer(*cast<Constant>(Value.getOperand(0)));
  const auto *Address = dyn_cast<GEPOperator>(&Value);
  if (!Address)
    return isa<ConstantPointerNull, UndefValue>(Value)
               ? std::optional(Pointer())
               : std::nullopt;
  std::optional<Pointer> Result =
      evaluatePointer(*cast<Constant>(Address->getPointerOperand()));
  std::optional<AddressSum> Sum = decompose(*Address);
  if (!Result || !Sum)
    return std::nullopt;
  for (auto [Index, Stride] : zip_equal(Sum->Indices, Sum->Strides)) {
    const auto *Known = dyn_cast<ConstantInt>(Index);
    bool Fits = Known && isInt<32>(Known->getSExtValue());
    Result = *Result + (Fits ? Known->getSExtValue() * Stride : INT64_MAX);
  }
  return *Result + Sum->Constant;
}

bool Symbols::flatten(const Constant &Value, SmallVectorImpl<Scalar> &Out) {
  Type *T = Value.getType();
  const Shape *Form = C.Types.get(T);
  if (!Form)
    return false;
  if (isa<UndefValue>(Value) || Value.isNullValue() || Form->Leaves.empty()) {
    Out.append(Form->Leaves.size(), {0, isa<UndefValue>(Value)});
    return true;
  }
  if (uint64_t Parts = countParts(T))
    return all_of(seq(Parts), [&](uint64_t I) {
      const Constant *Part = Value.getAggregateElement(I);
      return Part && flatten(*Part, Out);
    });
  if (T->isPointerTy()) {
    std::optional<Pointer> Address = evaluatePointer(Value);
    if (Address)
      Out.push_back({Address->pack()});
    return Address.has_value();
  }
  if (!isa<ConstantInt, ConstantFP>(Value))
    return false;
  const auto *Real = dyn_cast<ConstantFP>(&Value);
  APInt Bits =
      Real ? Real->getValueAPF().bitcastToAPInt() : Value.getUniqueInteger();
  for (const Leaf &Part : Form->Leaves)
    Out.push_back({Bits.extractBitsAsZExtValue(Part.Bits, Part.Offset * 8)});
  return true;
}
