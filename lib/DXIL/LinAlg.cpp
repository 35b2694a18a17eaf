#include "DXIL/LinAlg.h"
#include "DXIL/ImportedForm.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;

template <typename Enum>
static StringRef pickName(Enum Value, ArrayRef<StringLiteral> Names) {
  return size_t(Value) < Names.size() ? Names[size_t(Value)]
                                      : StringLiteral("invalid");
}

StringRef dxc::getName(MatrixUse Use) {
  return pickName(Use, {"A", "B", "Accumulator"});
}

StringRef dxc::getName(MatrixScope Scope) {
  return pickName(Scope, {"Thread", "Wave", "ThreadGroup"});
}

StringRef dxc::getName(MatrixLayout Layout) {
  return pickName(Layout, {"RowMajor", "ColumnMajor", "MulOptimal",
                           "MulOptimalTranspose", "OuterProductOptimal",
                           "OuterProductOptimalTranspose"});
}

ComponentType dxc::toComponentType(uint64_t Number) {
  return Number > uint64_t(ComponentType::Last) ? ComponentType::Invalid
                                                : ComponentType(Number);
}

static bool isNative(ComponentType Component) {
  return Component >= ComponentType::I16 && Component <= ComponentType::F64;
}

bool dxc::isLinAlgComponent(ComponentType Component) {
  return isNative(Component) ||
         (Component >= ComponentType::I8 && Component <= ComponentType::Last);
}

bool dxc::isFloatComponent(ComponentType Component) {
  return is_contained({ComponentType::F16, ComponentType::F32,
                       ComponentType::F64, ComponentType::F8E4M3FN,
                       ComponentType::F8E5M2, ComponentType::BFloat16},
                      Component);
}

bool dxc::isSignedInteger(ComponentType Component) {
  return is_contained({ComponentType::I8, ComponentType::I16,
                       ComponentType::I32, ComponentType::I64},
                      Component);
}

Type *dxc::getNativeType(LLVMContext &Context, ComponentType Component) {
  if (!isNative(Component))
    return nullptr;
  unsigned Bits = getComponentInfo(Component).Bits;
  if (!isFloatComponent(Component))
    return IntegerType::get(Context, Bits);
  return Bits == 16   ? Type::getHalfTy(Context)
         : Bits == 32 ? Type::getFloatTy(Context)
                      : Type::getDoubleTy(Context);
}

ComponentType dxc::getComponentType(const Type *T, bool Signed) {
  T = T->getScalarType();
  for (auto Number = unsigned(ComponentType::I16);
       Number <= unsigned(ComponentType::F64); ++Number) {
    auto Component = ComponentType(Number);
    if (getNativeType(T->getContext(), Component) == T &&
        (T->isFloatingPointTy() || isSignedInteger(Component) == Signed))
      return Component;
  }
  return ComponentType::Invalid;
}

unsigned dxc::getComponentsPerScalar(ComponentType Component) {
  return isNative(Component) ? 1 : Component == ComponentType::BFloat16 ? 2 : 4;
}

MatrixType MatrixType::get(LLVMContext &Context, ComponentType Component,
                           uint32_t Rows, uint32_t Columns, MatrixUse Use,
                           MatrixScope Scope) {
  std::string Name =
      formatv("{0}C{1}M{2}N{3}U{4}S{5}", MatrixTypePrefix, unsigned(Component),
              Rows, Columns, unsigned(Use), unsigned(Scope));
  return {getObjectType(Context, Name), Component, Rows, Columns, Use, Scope};
}

TargetType MatrixType::getRecord() const {
  return {IRType,  uint32_t(Component), Rows,
          Columns, uint32_t(Use),       uint32_t(Scope)};
}

std::string MatrixType::describe() const {
  return formatv("Matrix<{0}, {1}, {2}, {3}, {4}>",
                 getComponentInfo(Component).Name, Rows, Columns, getName(Use),
                 getName(Scope));
}

Expected<MatrixTypes> MatrixTypes::read(const Module &M) {
  auto Records = getTargetTypes(M);
  if (!Records)
    return Records.takeError();
  MatrixTypes Result;
  for (const TargetType &R : *Records)
    if (isMatrixType(R.Type))
      Result.Types[R.Type] = {R.Type,           toComponentType(R.Component),
                              R.Rows,           R.Columns,
                              MatrixUse(R.Use), MatrixScope(R.Scope)};
  return Result;
}

const MatrixType *MatrixTypes::lookup(const Type *T) const {
  const auto *Found = Types.find(T);
  return Found == Types.end() ? nullptr : &Found->second;
}

std::optional<LinAlgCall> LinAlgCall::match(const Value *V) {
  const OpInfo *Op = getOpInfo(V);
  if (!Op || !Op->has(OpTrait::LinAlg))
    return std::nullopt;
  return LinAlgCall(OpCall(*V, *Op));
}

Type *LinAlgCall::getMemoryType() const {
  if (Type *Typed = getTypedType(*call().getCalledFunction()))
    for (Type *Parameter : Typed->subtypes())
      if (auto *Pointer = dyn_cast<TypedPointerType>(Parameter))
        return Pointer->getElementType();
  return nullptr;
}
