#include "dxc/DXIL/ResourceBuilder.h"
#include "DXIL/Guards.h"
#include "DXIL/HandleForms.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderInfo.h"
#include "Support/Error.h"
#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace dxc;

static ResourceClass getClass(const ResourceProperties &P) {
  if (P.Kind == ResourceKind::CBuffer)
    return ResourceClass::CBuffer;
  if (P.Kind == ResourceKind::Sampler)
    return ResourceClass::Sampler;
  return P.IsUAV ? ResourceClass::UAV : ResourceClass::SRV;
}

/// Null for a type that no texel has.
static Type *getScalarType(LLVMContext &Context, ComponentType Element) {
  switch (Element) {
  case ComponentType::I16:
  case ComponentType::U16:
  case ComponentType::I32:
  case ComponentType::U32:
  case ComponentType::I64:
  case ComponentType::U64:
    return Type::getIntNTy(Context, getComponentInfo(Element).Bits);
  case ComponentType::F16:
    return Type::getHalfTy(Context);
  case ComponentType::F32:
  case ComponentType::SNormF32:
  case ComponentType::UNormF32:
    return Type::getFloatTy(Context);
  default:
    return nullptr;
  }
}

/// The first field of a resource's struct, from which DXIL takes the number of
/// components.
static Expected<Type *> getContentType(LLVMContext &Context,
                                       const ResourceProperties &P) {
  constexpr unsigned MostComponents = 4, WordBytes = 4, RowBytes = 16;
  Type *Word = Type::getInt32Ty(Context);
  if (P.Kind == ResourceKind::Invalid || P.Kind == ResourceKind::TBuffer)
    return makeError("it needs a Kind, other than TBuffer");
  if (P.isTyped()) {
    Type *Scalar = getScalarType(Context, P.Element);
    if (!Scalar || !P.ElementCount || P.ElementCount > MostComponents)
      return makeError("it needs an Element such as F32, and an ElementCount "
                       "from 1 to {0}",
                       MostComponents);
    return P.ElementCount == 1 ? Scalar
                               : FixedVectorType::get(Scalar, P.ElementCount);
  }
  if (P.Kind == ResourceKind::StructuredBuffer) {
    if (!P.Stride || P.Stride % WordBytes)
      return makeError("it needs a Stride that is a multiple of {0}",
                       WordBytes);
    return ArrayType::get(Word, P.Stride / WordBytes);
  }
  if (P.Kind == ResourceKind::CBuffer) {
    if (!P.Size)
      return makeError("it needs a Size");
    return ArrayType::get(FixedVectorType::get(Word, RowBytes / WordBytes),
                          divideCeil(P.Size, RowBytes));
  }
  return Word;
}

static StructType *getStructType(const Resource &R, Type *Content) {
  std::string Name = R.Class == ResourceClass::CBuffer
                         ? R.Name.str()
                         : "struct." + R.Properties.describe();
  StructType *Known = StructType::getTypeByName(Content->getContext(), Name);
  if (Known && Known->elements() == ArrayRef(Content))
    return Known;
  return StructType::create(Content, Name);
}

static Error checkIsFree(const Resource &New, ArrayRef<Resource> Others) {
  if (New.Name.empty())
    return makeError("it needs a Name");
  if (!New.Count || New.getUpperBound() < New.LowerBound)
    return makeError("it cannot have {0} registers from {1}", New.Count,
                     New.describeRegister());
  for (const Resource &Old : Others) {
    if (Old.Name == New.Name)
      return makeError("the shader has a resource of that name");
    if (Old.Class == New.Class && Old.Space == New.Space &&
        Old.LowerBound != Resource::Unassigned &&
        Old.LowerBound <= New.getUpperBound() &&
        New.LowerBound <= Old.getUpperBound())
      return makeError("its registers overlap those of '{0}', from {1}\n"
                       "note: choose another register or space",
                       Old.Name, Old.describeRegister());
  }
  return Error::success();
}

static Type *asArray(Type *Element, uint32_t Count) {
  if (Count == 1)
    return Element;
  return ArrayType::get(Element, Count == Resource::Unbounded ? 0 : Count);
}

static Constant *makeSymbol(Module &M, ShaderModel Model, const Resource &R) {
  if (!Model.isLibrary())
    return UndefValue::get(PointerType::getUnqual(M.getContext()));
  Type *T = getHandleForm(Model) == HandleForm::OldLibrary
                ? R.HlslType
                : asArray(getHandleType(M.getContext()), R.Count);
  auto *Variable = new GlobalVariable(
      M, T, /*isConstant=*/true, GlobalValue::ExternalLinkage, nullptr, R.Name);
  Variable->setAlignment(Align(4));
  return Variable;
}

static Expected<Resource> declare(Module &M, const NewResource &New) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  Resource R;
  R.Class = getClass(New.Properties);
  // The record's name must outlive the caller's.
  R.Name = MDString::get(M.getContext(), New.Name)->getString();
  R.Space = New.Space;
  R.LowerBound = New.Register;
  R.Count = New.Count;
  R.Properties = New.Properties;
  R.Properties.IsUAV = R.Class == ResourceClass::UAV;
  Expected<Type *> Content = getContentType(M.getContext(), R.Properties);
  if (!Content)
    return Content.takeError();
  if (Error E = checkIsFree(R, Info->Resources))
    return E;

  for (const Resource &Old : Info->Resources)
    if (Old.Class == R.Class)
      R.Id = std::max(R.Id, Old.Id + 1);
  R.HlslType = asArray(getStructType(R, *Content), R.Count);
  R.Symbol = makeSymbol(M, Info->Model, R);
  Info->Resources.push_back(R);
  Info->write(M);
  pinResources(M);
  return R;
}

Expected<Resource> dxc::addResource(Module &M, const NewResource &New) {
  Expected<Resource> Added = declare(M, New);
  if (!Added)
    return addContext("cannot add the resource '" + New.Name + "'",
                      Added.takeError());
  return Added;
}

Value *dxc::createHandle(IRBuilderBase &Builder, ShaderModel Model,
                         const Resource &R, Value *Index, bool IsNonUniform) {
  HandleForm Form = getHandleForm(Model);
  Value *Handle = createHandle(
      Builder, Form, R, Index ? Index : Builder.getInt32(0), IsNonUniform);
  // The guard that keeps LLVM from loading the struct field by field.
  if (Form == HandleForm::OldLibrary &&
      isGuarded(*Builder.GetInsertBlock()->getParent()))
    cast<LoadInst>(OpCall(*Handle).variable())->setVolatile(true);
  return Handle;
}
