#include "dxc/DXIL/OpBuilder.h"
#include "DXIL/OpSignatures.h"
#include "Support/Error.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace dxc;

static StringRef getAccessorName(OperandRole Role) {
  static constexpr StringLiteral Names[] = {
#define DXIL_ROLE(Name, Accessor) #Accessor,
#include "dxc/DXIL/OperandRoles.def"
  };
  return Names[size_t(Role)];
}

static std::string listRoles(const OpInfo &Op) {
  SmallVector<StringRef, 8> Names;
  for (const OpOperand &Each : Op.operands())
    if (Each.Position == 0)
      Names.push_back(getAccessorName(Each.Role));
  return Names.empty() ? "no operands" : join(Names, ", ");
}

OpBuilder &OpBuilder::set(OperandRole Role, ArrayRef<Operand> Operands) {
  erase_if(Roles, [&](const GivenRole &Old) { return Old.Role == Role; });
  Roles.push_back({Role, SmallVector<Operand, 4>(Operands)});
  return *this;
}

OpBuilder &OpBuilder::overload(ArrayRef<Type *> Types) {
  Overloads.assign(Types);
  return *this;
}

Error OpBuilder::checkRoles() const {
  for (const GivenRole &Given : Roles) {
    size_t Count = count_if(Op.operands(), [&](const OpOperand &Each) {
      return Each.Role == Given.Role;
    });
    StringRef Name = getAccessorName(Given.Role);
    if (!Count)
      return makeError("{0} has no '{1}'\nnote: it takes {2}", Op.Name, Name,
                       listRoles(Op));
    if (Given.Operands.size() > Count)
      return makeError("{0} takes at most {1} for '{2}', not {3}", Op.Name,
                       Count, Name, Given.Operands.size());
  }
  for (const OpOperand &Each : Op.operands())
    if (none_of(Roles, [&](const GivenRole &G) { return G.Role == Each.Role; }))
      return makeError("{0} needs its '{1}'\nnote: {1}() leaves it undef",
                       Op.Name, getAccessorName(Each.Role));
  return Error::success();
}

const OpBuilder::Operand *OpBuilder::find(const OpOperand &Wanted) const {
  for (const GivenRole &Given : Roles)
    if (Given.Role == Wanted.Role && Wanted.Position < Given.Operands.size())
      return &Given.Operands[Wanted.Position];
  return nullptr;
}

/// Null if \p T cannot hold \p Number.
static Constant *makeInteger(Type *T, int64_t Number) {
  unsigned Bits = T->getScalarSizeInBits();
  if (T->isFPOrFPVectorTy())
    return ConstantFP::get(T, double(Number));
  if (T->isIntOrIntVectorTy() &&
      (isIntN(Bits, Number) || isUIntN(Bits, Number)))
    return ConstantInt::get(T, Number, /*IsSigned=*/Number < 0);
  return nullptr;
}

Expected<Value *> OpBuilder::makeValue(const OpOperand &Wanted, Type *T) const {
  auto Fail = [&](const std::string &Needed, const std::string &Found) {
    return makeError("{0} needs {1} for its '{2}', not {3}", Op.Name, Needed,
                     getAccessorName(Wanted.Role), Found);
  };
  const Operand *Found = find(Wanted);
  Operand Given = Found ? *Found : Operand(UndefValue::get(T));
  if (const auto *Number = std::get_if<int64_t>(&Given.Given)) {
    if (Constant *Made = makeInteger(T, *Number))
      return Made;
    return Fail(to_string(*T), itostr(*Number));
  }
  if (const auto *Number = std::get_if<double>(&Given.Given)) {
    if (T->isFPOrFPVectorTy())
      return ConstantFP::get(T, *Number);
    return Fail(to_string(*T), "a floating-point number");
  }
  Value *V = std::get<Value *>(Given.Given);
  if (!V || V->getType() != T)
    return Fail(to_string(*T), V ? to_string(*V->getType()) : "null");
  if (Wanted.MustBeConstant && !isa<Constant>(V))
    return Fail("a constant", "a computed value");
  return V;
}

Expected<CallInst *> OpBuilder::create(const Twine &Name) {
  if (Error E = checkRoles())
    return E;
  SmallVector<Type *, 16> Known;
  for (const OpOperand &Wanted : Op.operands()) {
    const Operand *Given = find(Wanted);
    Value *const *V = Given ? std::get_if<Value *>(&Given->Given) : nullptr;
    Known.push_back(V && *V ? (*V)->getType() : nullptr);
  }
  auto Chosen = chooseOverloads(Builder.getContext(), Op, Overloads, Known);
  if (!Chosen)
    return Chosen.takeError();

  FunctionType *Signature =
      getOpType(*Builder.GetInsertBlock()->getModule(), Op, *Chosen);
  SmallVector<Value *, 16> Values;
  for (auto [Wanted, T] :
       zip_equal(Op.operands(), Signature->params().drop_front()))
    if (Error E = makeValue(Wanted, T).moveInto(Values.emplace_back()))
      return E;
  // A value of no type can have no name.
  if (Signature->getReturnType()->isVoidTy())
    return createOp(Builder, Op.Code, *Chosen, Values);
  return createOp(Builder, Op.Code, *Chosen, Values, Name);
}
