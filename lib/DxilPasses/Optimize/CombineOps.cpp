#include "DXIL/ImportedForm.h"
#include "DxilAnalysis/Precision.h"
#include "DxilPasses/Optimize/Combine.h"
#include "DxilPasses/Optimize/Range.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace dxc;
using namespace dxc::optimize;

static bool isZero(Value *V) {
  return isa<Constant>(V) && match(V, m_CombineOr(m_AnyZeroFP(), m_ZeroInt()));
}

bool optimize::isZeroProduct(Value *X, Value *Y) {
  return (isZero(X) && isFinite(Y)) || (isZero(Y) && isFinite(X));
}

std::optional<ResourceProperties> optimize::findTexture(const OpCall &Call) {
  auto Annotation = Call.hasResource()
                        ? OpCall::match(Call.resource(), OpCode::AnnotateHandle)
                        : std::nullopt;
  if (!Annotation)
    return std::nullopt;
  auto Found = ResourceProperties::decode(Annotation->properties());
  return Found && Found->isTyped() && Found->Kind != ResourceKind::TypedBuffer
             ? Found
             : std::nullopt;
}

static bool isOne(Value *V) {
  return isa<Constant>(V) && match(V, m_CombineOr(m_FPOne(), m_One()));
}

/// -X * -Y is X * Y. True if the two factors were such.
static bool cancelSigns(Use &Left, Use &Right) {
  Value *X = getNegated(Left), *Y = X ? getNegated(Right) : nullptr;
  if (!Y)
    return false;
  Left = X;
  Right = Y;
  return true;
}

/// Drops the terms of a dot product that are zero.
static Value *combineDot(const OpCall &Call, IRBuilderBase &B) {
  // The components of one vector, then those of the other.
  MutableArrayRef<Use> Inputs = Call.all(OperandRole::Input);
  size_t Half = Inputs.size() / 2;
  for (size_t I = 0; I != Half; ++I)
    if (cancelSigns(Inputs[I], Inputs[Half + I]))
      return &Call.call();
  SmallVector<Value *, 8> Left, Right;
  for (auto [X, Y] : zip(Inputs.take_front(Half), Inputs.drop_front(Half)))
    if (!isZeroProduct(X, Y)) {
      Left.push_back(X);
      Right.push_back(Y);
    }
  Type *T = Call.call().getType();
  size_t Terms = Left.size();
  if (Terms == Half)
    return nullptr;
  if (Terms < 2)
    return Terms ? B.CreateFMul(Left[0], Right[0]) : Constant::getNullValue(T);
  append_range(Left, Right);
  return createOp(B, Terms == 2 ? OpCode::Dot2 : OpCode::Dot3, T, Left);
}

static Value *combineMad(const OpCall &Call, IRBuilderBase &B) {
  Value *X = Call.input(0), *Y = Call.input(1), *Z = Call.input(2);
  bool IsReal = X->getType()->isFPOrFPVectorTy();
  if (isZeroProduct(X, Y))
    return Z;
  if (isZero(Z))
    return B.CreateBinOp(IsReal ? Instruction::FMul : Instruction::Mul, X, Y);
  if (isOne(X) || isOne(Y))
    return B.CreateBinOp(IsReal ? Instruction::FAdd : Instruction::Add,
                         isOne(X) ? Y : X, Z);
  if (IsReal && cancelSigns(Call.use(OperandRole::Input, 0),
                            Call.use(OperandRole::Input, 1)))
    return &Call.call();
  return nullptr;
}

/// \p V, if it is a call of \p Code that is not precise.
static std::optional<OpCall> matchFast(Value *V, OpCode Code) {
  std::optional<OpCall> Call = OpCall::match(V, Code);
  return Call && !isPrecise(Call->call()) ? Call : std::nullopt;
}

/// X, if \p V is the minimum or maximum \p Code of X and \p Limit.
static Value *matchLimited(Value *V, OpCode Code, double Limit) {
  if (std::optional<OpCall> Call = matchFast(V, Code))
    for (unsigned I : {0, 1})
      if (match(Call->input(I), m_SpecificFP(Limit)))
        return Call->input(1 - I);
  return nullptr;
}

static Value *combineLimit(const OpCall &Call, IRBuilderBase &B) {
  Value *X = Call.input(0), *Y = Call.input(1);
  if (X == Y)
    return X;
  if (isa<Constant>(X))
    std::swap(X, Y);
  const auto *Constant = dyn_cast<ConstantFP>(Y);
  if (!Constant)
    return nullptr;
  double Limit = Constant->getValueAPF().convertToDouble();
  bool IsMax = Call.code() == OpCode::FMax;
  Range Known = findRange(X);
  if (IsMax ? Known.isWithin(Limit, INFINITY)
            : Known.isWithin(-INFINITY, Limit))
    return X;
  if (Limit != (IsMax ? 0 : 1))
    return nullptr;
  // A NaN saturates to zero, but its minimum with one is one.
  Value *Inner = IsMax ? matchLimited(X, OpCode::FMin, 1)
                       : matchLimited(X, OpCode::FMax, 0);
  if (Inner && (!IsMax || !findRange(Inner).MayBeNaN))
    return createOp(B, OpCode::Saturate, X->getType(), Inner);
  if (IsMax ? Known.High <= 1 : Known.isWithin(0, INFINITY))
    return createOp(B, OpCode::Saturate, X->getType(), X);
  return nullptr;
}

static Value *replaceInput(const OpCall &Call, Value *Input) {
  Call.use(OperandRole::Input) = Input;
  return &Call.call();
}

static Value *combineSaturate(const OpCall &Call) {
  if (Value *Inner = matchLimited(Call.input(), OpCode::FMax, 0))
    return replaceInput(Call, Inner);
  return findRange(Call.input()).isWithin(0, 1) ? Call.input() : nullptr;
}

/// For an op that ignores the sign.
static Value *dropSign(const OpCall &Call) {
  Value *X = getNegated(Call.input());
  return X ? replaceInput(Call, X) : nullptr;
}

/// pow(X, N) is exp(log(X) * N), and a device takes longer over either of those
/// than over three multiplications.
static Value *combinePower(const OpCall &Exp, IRBuilderBase &B) {
  Value *Logarithm = nullptr;
  const APFloat *Exponent = nullptr;
  if (std::optional<OpCall> Log = matchFast(Exp.input(), OpCode::Log))
    return findRange(Log->input()).Low >= 0 ? Log->input() : nullptr;
  if (!match(Exp.input(), m_FMul(m_Value(Logarithm), m_APFloat(Exponent))))
    return nullptr;
  std::optional<OpCall> Log = matchFast(Logarithm, OpCode::Log);
  if (!Log || !mayRegroup(Exp.input()))
    return nullptr;
  Value *X = Log->input();
  double N = Exponent->convertToDouble();
  if (N == 0.5)
    return createOp(B, OpCode::Sqrt, X->getType(), X);
  // The power of a negative number is a NaN.
  if (!is_contained({2.0, 3.0, 4.0, 5.0, 6.0, 8.0}, N) || findRange(X).Low < 0)
    return nullptr;
  Value *Power = X;
  for (unsigned Bit = bit_floor(unsigned(N)) / 2; Bit; Bit /= 2) {
    Power = B.CreateFMul(Power, Power);
    if (unsigned(N) & Bit)
      Power = B.CreateFMul(Power, X);
  }
  return Power;
}

static bool isWhole(const Value *V) {
  std::optional<OpCode> Code = getOpCode(V);
  return isa<SIToFPInst, UIToFPInst>(V) ||
         (Code && is_contained({OpCode::Round_ne, OpCode::Round_ni,
                                OpCode::Round_pi, OpCode::Round_z},
                               *Code));
}

/// Each library annotates the handle that it was given again.
static Value *combineAnnotation(const OpCall &Outer) {
  auto Inner = OpCall::match(Outer.resource(), OpCode::AnnotateHandle);
  if (Inner && Inner->properties() == Outer.properties())
    return &Inner->call();
  return nullptr;
}

Value *optimize::combineOp(const OpCall &Call, IRBuilderBase &B) {
  if (Call.code() == OpCode::AnnotateHandle)
    return combineAnnotation(Call);
  if (Call.code() == OpCode::LegacyF16ToF32)
    return dropUnneededBits(Call.use(OperandRole::Input), UINT16_MAX)
               ? &Call.call()
               : nullptr;
  if (!Call.op().has(OpProperty::Arithmetic) || isPrecise(Call.call()))
    return nullptr;
  for (const Value *Operand : Call.operands())
    if (Operand->getType() != Call.call().getType())
      return nullptr;
  B.setFastMathFlags(getDxilFastMath());
  switch (Call.code()) {
  case OpCode::FAbs:
    if (findRange(Call.input()).Low >= 0)
      return Call.input();
    return dropSign(Call);
  case OpCode::Cos:
    return dropSign(Call);
  case OpCode::Saturate:
    return combineSaturate(Call);
  case OpCode::Exp:
    return combinePower(Call, B);
  case OpCode::Round_ne:
  case OpCode::Round_ni:
  case OpCode::Round_pi:
  case OpCode::Round_z:
    return isWhole(Call.input()) ? Call.input() : nullptr;
  case OpCode::FMax:
  case OpCode::FMin:
    return combineLimit(Call, B);
  case OpCode::IMax:
  case OpCode::IMin:
  case OpCode::UMax:
  case OpCode::UMin:
    return Call.input(0) == Call.input(1) ? Call.input(0) : nullptr;
  case OpCode::FMad:
  case OpCode::IMad:
  case OpCode::UMad:
    return combineMad(Call, B);
  case OpCode::Dot2:
  case OpCode::Dot3:
  case OpCode::Dot4:
    return combineDot(Call, B);
  default:
    return nullptr;
  }
}
