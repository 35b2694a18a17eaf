#include "Spirv/Kernel/ToLLVM/Translator.h"

#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace dxc::bridge {

/// The most members of a value that are moved one by one.
constexpr uint64_t MaxExpandedLeaves = 1 << 16;

uint64_t numMembers(Type *T) {
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  return T->isArrayTy()    ? T->getArrayNumElements()
         : T->isStructTy() ? T->getStructNumElements()
                           : 0;
}

/// Null if there is no such member.
static Type *memberType(Type *T, uint64_t Index) {
  if (asMatrix(T))
    return componentType(T);
  return Index < numMembers(T)
             ? T->getContainedType(T->isStructTy() ? Index : 0)
             : nullptr;
}

/// Looks into the few insertions that make up a built-in vector.
static Value *knownElement(Value *Vector, uint32_t Index) {
  for (unsigned Step = 0; Step != 4; ++Step) {
    auto *Insertion = dyn_cast<InsertElementInst>(Vector);
    auto *Position =
        Insertion ? dyn_cast<ConstantInt>(Insertion->getOperand(2)) : nullptr;
    if (!Position)
      break;
    if (Position->equalsInt(Index))
      return Insertion->getOperand(1);
    Vector = Insertion->getOperand(0);
  }
  return nullptr;
}

bool Translator::canExpand(const TypeInfo &Info) {
  if (Info.NumLeaves > MaxExpandedLeaves)
    refuse("moving more than " + Twine(MaxExpandedLeaves) +
           " members one by one");
  return !Problem;
}

/// One value of the right type for each member of the result.
SmallVector<Value *> Translator::constituents(Inst I) {
  Type *T = type(I.type());
  SmallVector<Value *> Members;
  for (Id Operand : I.operands()) {
    Value *V = value(Operand);
    if (!T->isVectorTy() || !V->getType()->isVectorTy() ||
        !I.is(Op::OpCompositeConstruct))
      Members.push_back(V);
    else
      for (uint64_t Index = 0; Index != numMembers(V->getType()); ++Index)
        Members.push_back(B.CreateExtractElement(V, Index));
  }
  uint64_t Count = asMatrix(T) ? 1 : numMembers(T);
  if (spirv::findOpcode(I.opcode())->Name.contains("Replicate") &&
      canExpand(info(I.type())))
    Members.resize(Count, Members.front());
  if (Members.size() != Count || (!Count && !T->isStructTy()) ||
      any_of(enumerate(Members), [&](auto Each) {
        return Each.value()->getType() != memberType(T, Each.index());
      }))
    mismatch();
  return Members;
}

Value *Translator::construct(Inst I) {
  Type *T = type(I.type());
  SmallVector<Value *> Members = constituents(I);
  if (Problem)
    return nullptr;
  if (asMatrix(T))
    return call("CompositeConstruct", T, Members);
  Value *Result = PoisonValue::get(T);
  for (auto [Index, Member] : enumerate(Members))
    Result = insert(Result, Member, Index);
  return Result;
}

Value *Translator::extract(Value *Composite, ArrayRef<uint32_t> Indices) {
  for (uint32_t Index : Indices) {
    Type *T = Composite->getType(), *Member = memberType(T, Index);
    if (!Member)
      return mismatch();
    if (asMatrix(T))
      Composite =
          call("CompositeExtract", Member, {Composite, B.getInt32(Index)});
    else if (!T->isVectorTy())
      Composite = B.CreateExtractValue(Composite, Index);
    else if (Value *Known = knownElement(Composite, Index))
      Composite = Known;
    else
      Composite = B.CreateExtractElement(Composite, uint64_t(Index));
  }
  return Composite;
}

Value *Translator::insert(Value *Composite, Value *Member,
                          ArrayRef<uint32_t> Indices) {
  if (Indices.empty())
    return Member;
  uint32_t Index = Indices.front();
  if (Indices.size() > 1) {
    Value *Inner = extract(Composite, Index);
    Member = Inner ? insert(Inner, Member, Indices.drop_front()) : nullptr;
  }
  Type *T = Composite->getType();
  if (!Member || Member->getType() != memberType(T, Index))
    return mismatch();
  if (asMatrix(T))
    return call("CompositeInsert", T, {Member, Composite, B.getInt32(Index)});
  return T->isVectorTy()
             ? B.CreateInsertElement(Composite, Member, uint64_t(Index))
             : B.CreateInsertValue(Composite, Member, Index);
}

Value *Translator::shuffle(Inst I) {
  Value *First = value(I.operand(0)), *Second = value(I.operand(1));
  if (!First->getType()->isVectorTy() || !Second->getType()->isVectorTy() ||
      First->getType()->getScalarType() != Second->getType()->getScalarType() ||
      I.operands().size() == 2)
    return mismatch();
  // LLVM wants two vectors of one length.
  uint64_t FirstCount = numMembers(First->getType()),
           SecondCount = numMembers(Second->getType());
  if (FirstCount != SecondCount) {
    Value *&Short = FirstCount < SecondCount ? First : Second;
    uint64_t Has = std::min(FirstCount, SecondCount);
    Short = B.CreateShuffleVector(
        Short,
        createSequentialMask(0, Has, std::max(FirstCount, SecondCount) - Has));
  }
  SmallVector<int> Mask;
  for (uint32_t Lane : I.operands().drop_front(2)) {
    // An undefined lane may be any, but must not be poison.
    if (Lane == ~0U)
      Lane = 0;
    if (Lane >= FirstCount + SecondCount)
      return mismatch();
    Mask.push_back(Lane < FirstCount
                       ? Lane
                       : Lane - FirstCount + numMembers(First->getType()));
  }
  return B.CreateShuffleVector(First, Second, Mask);
}

Value *Translator::dynamicElement(Inst I) {
  Value *Vector = value(I.operand(0)), *Index = value(I.operands().back());
  if (asMatrix(Vector->getType()))
    return instructionCall(I);
  if (!ExtractElementInst::isValidOperands(Vector, Index))
    return mismatch();
  if (I.is(Op::OpVectorExtractDynamic))
    return B.CreateExtractElement(Vector, Index);
  Value *Element = value(I.operand(1));
  return InsertElementInst::isValidOperands(Vector, Element, Index)
             ? B.CreateInsertElement(Vector, Element, Index)
             : mismatch();
}

Value *Translator::copyLogical(Value *From, Type *To) {
  if (From->getType() == To)
    return From;
  if (!(To->isAggregateType() || To->isVectorTy()) ||
      !(From->getType()->isAggregateType() || From->getType()->isVectorTy()) ||
      numMembers(To) != numMembers(From->getType()))
    return mismatch();
  Value *Result = PoisonValue::get(To);
  for (uint32_t Index = 0; Result && Index != numMembers(To); ++Index)
    Result =
        insert(Result, copyLogical(extract(From, Index), memberType(To, Index)),
               Index);
  return Result;
}

} // namespace dxc::bridge
