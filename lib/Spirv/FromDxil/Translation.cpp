#include "Spirv/FromDxil/Translation.h"
#include "DXIL/ImportedForm.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace dxc::vulkan {

/// Four times DXIL's longest vector.
constexpr size_t MaxParts = 4096;

std::string describe(const Type *T) {
  std::string Text;
  raw_string_ostream OS(Text);
  T->print(OS, false, /*NoDetails=*/true);
  return Text;
}

Ids mapParts(ArrayRef<Ids> Operands, function_ref<Id(ArrayRef<Id>)> Compute) {
  Ids Result, Column(Operands.size());
  for (size_t I = 0; I != Operands[0].size(); ++I) {
    for (auto [Part, Operand] : zip(Column, Operands))
      Part = Operand[I];
    Result.push_back(Compute(Column));
  }
  return Result;
}

Translation::Translation(spirv::Module &Output, const Module &Input,
                         const ShaderInfo &Info, const MatrixPlan &Matrices,
                         const TranslationOptions &Options)
    : E(Output), Info(Info), Matrices(Matrices), Options(Options),
      Resources(E, Options), Handles(Info.Resources),
      Workgroup(E, Options.UntypedPointers),
      HasNative16BitTypes(Input.getDataLayout().getABITypeAlign(
                              Type::getInt16Ty(Input.getContext())) == 2) {}

Error Translation::takeFailure() const {
  return failed() ? createStringError(Failure) : Error::success();
}

bool Translation::appendPartTypes(Type *T, Ids &Types) {
  if (T->isPointerTy() || T == getHandleType(T->getContext())) {
    Types.push_back(E.Word);
  } else if (T->isIntegerTy(1)) {
    Types.push_back(E.boolType());
  } else if (T->isIntegerTy()) {
    if (!is_contained({8U, 16U, 32U, 64U}, T->getIntegerBitWidth()))
      return false;
    Types.push_back(E.intType(T->getIntegerBitWidth()));
  } else if (T->isHalfTy() || T->isFloatTy() || T->isDoubleTy()) {
    Types.push_back(E.floatType(T->getScalarSizeInBits()));
  } else if (const Tiling *Tiles = Matrices.lookup(T)) {
    Types.append(Tiles->count(), Tiles->tileType(E));
  } else if (isa<StructType, ArrayType, FixedVectorType>(T)) {
    uint64_t Count = T->isStructTy() ? 1
                     : T->isArrayTy()
                         ? T->getArrayNumElements()
                         : cast<FixedVectorType>(T)->getNumElements();
    for (uint64_t I = 0; I != Count; ++I)
      for (Type *Member : T->subtypes())
        if (Member->isPointerTy() || isObjectType(Member) ||
            !appendPartTypes(Member, Types))
          return false;
    return Count && T->getNumContainedTypes();
  } else {
    return false;
  }
  return Types.size() <= MaxParts;
}

Ids Translation::partTypes(Type *T) {
  Ids &Types = PartTypes[T];
  if (Types.empty() && !appendPartTypes(T, Types)) {
    fail("values of type {0} cannot be translated", describe(T));
    Types = {E.Word};
  }
  return Types;
}

Lowered Translation::zeros(Type *T) {
  return mapParts(partTypes(T),
                  [&](ArrayRef<Id> Type) { return E.zero(Type[0]); });
}

Lowered Translation::lowerConstant(const Constant &C) {
  Type *T = C.getType();
  // Undefined values are zero, so that runs can be compared.
  if (isa<UndefValue>(C) || C.isNullValue())
    return zeros(T);
  if (std::optional<Lowered> Pointer = translateMemory(*this, C))
    return failed() ? zeros(T) : *Pointer;
  if (T->isIntegerTy(1) && isa<ConstantInt>(C))
    return Ids{E.boolean(true)};
  if (T->isIntegerTy() && isa<ConstantInt>(C))
    return Ids{E.number(scalarType(T), C.getUniqueInteger().getLimitedValue())};
  if (const auto *Real = dyn_cast<ConstantFP>(&C); Real && !T->isVectorTy())
    return Ids{E.number(scalarType(T),
                        Real->getValue().bitcastToAPInt().getLimitedValue())};

  Ids Parts;
  for (unsigned I = 0; !isa<ConstantExpr, GlobalValue>(C); ++I) {
    const Constant *Member = C.getAggregateElement(I);
    if (!Member)
      return Parts;
    Parts.append(parts(Member));
  }
  fail("a constant expression of type {0} cannot be translated", describe(T));
  return zeros(T);
}

Lowered Translation::get(const Value *V) {
  auto Found = Definitions.find(V);
  if (Found == Definitions.end()) {
    Lowered Value = lowerConstant(*cast<Constant>(V));
    Definitions[V].Value = Value;
    return Value;
  }
  const auto &[Defined, Copies] = Found->second;
  Lowered Value = Defined;
  if (!Copies.empty() &&
      !Shape->isVisible(cast<Instruction>(V)->getParent(), Current))
    for (auto [Part, Copy] : zip(Value.Parts, Copies))
      if (Copy)
        Part = E.load(Copy);
  return Value;
}

void Translation::define(const Instruction &I, Lowered Value) {
  bool Escapes = any_of(I.uses(), [&](const Use &U) {
    const auto *Phi = dyn_cast<PHINode>(U.getUser());
    const BasicBlock *Where = Phi ? Phi->getIncomingBlock(U)
                                  : cast<Instruction>(U.getUser())->getParent();
    return Where != Current && !Shape->isVisible(Current, Where);
  });
  Ids Copies;
  if (Escapes)
    for (Id Part : Value.Parts) {
      Copies.push_back(E.known(Part) ? 0 : E.local(E.typeOf(Part)));
      if (Copies.back())
        E.store(Copies.back(), Part);
    }
  Definitions[&I] = {std::move(Value), std::move(Copies)};
}

void Translation::unify(Lowered &Into, const Lowered &Other) {
  if (Into.Declared && Other.Declared && Into.Declared != Other.Declared)
    fail("a handle may stand for {0} or {1}, which DXIL forbids",
         describe(*Into.Declared), describe(*Other.Declared));
  if (Into.Memory && Other.Memory && Into.Memory != Other.Memory)
    fail("a pointer may point into either of two variables\n"
         "note: choose between the values instead, or use one array");
  if (Other.Declared)
    Into.Declared = Other.Declared;
  if (Other.Memory)
    Into.Memory = Other.Memory;
}

void Translation::assign(const PHINode &Phi, const Value *Incoming) {
  Ids Types = partTypes(Phi.getType());
  if (failed())
    return;
  Lowered Value = get(Incoming);
  Lowered &Variables = Phis[&Phi];
  if (Variables.Parts.empty())
    for (Id Type : Types)
      Variables.Parts.push_back(E.local(Type));
  unify(Variables, Value);
  for (auto [Variable, Part] : zip(Variables.Parts, Value.Parts))
    E.store(Variable, Part);
}

Lowered Translation::read(const PHINode &Phi) {
  Lowered Value = Phis.lookup(&Phi);
  for (Id &Part : Value.Parts)
    Part = E.load(Part);
  return Value;
}

Lowered Translation::pointerTo(Storage Memory) {
  Lowered Pointer(Ids{E.uint32(0)});
  Pointer.Memory = &Memories.emplace_back(std::move(Memory));
  return Pointer;
}

Ids Translation::scalars(const OpCall &C, OperandRole Role, unsigned Count) {
  Ids Result;
  for (const Value *Operand : C.all(Role).take_front(Count))
    Result.push_back(scalar(Operand));
  return Result;
}

unsigned Translation::enumerant(const OpCall &C, OperandRole Role,
                                std::optional<unsigned> Max) {
  const OpOperand &Operand = C.describe(C.use(Role));
  assert((Max || Operand.Range == OperandRange::Enumeration) &&
         "the operand has no limit");
  unsigned Largest = Max.value_or(Operand.Max);
  std::optional<uint64_t> Number = C.constant(Role);
  if (Number && *Number <= Largest)
    return *Number;
  fail("the operand '{0}' of {1} must be a constant from 0 to {2}",
       Operand.Name, C.op().Name, Largest);
  return 0;
}

std::optional<Handle>
Translation::handle(const OpCall &C, OperandRole Role,
                    function_ref<bool(const Resource &)> Accept) {
  Lowered Value = get(C.use(Role));
  if (!Value.Declared)
    fail("a handle that {0} uses stands for no resource", C.op().Name);
  else if (!Accept(*Value.Declared))
    fail("{0} cannot be used on {1}, which is a {2}", C.op().Name,
         describe(*Value.Declared), Value.Declared->Properties.describe());
  else
    return Handle{Value.Declared, Value.Parts[0]};
  return std::nullopt;
}

} // namespace dxc::vulkan
