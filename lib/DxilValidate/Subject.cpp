#include "DxilValidate/Subject.h"
#include "DXIL/Guards.h"
#include "DXIL/ImportedForm.h"
#include "DXIL/ShaderFlags.h"
#include "DXIL/StructNames.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/TypedPointerType.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;
using namespace dxc;

Subject::Subject(const Module &M, const ShaderInfo &Info,
                 const Selection &Written, Findings &Found)
    : M(M), Info(Info), Written(Written), Found(Found), Handles(Info.Resources),
      Reach(M), Layout(M.getDataLayout()), Pointees(M) {
  for (const Resource &R : Info.Resources)
    if (const GlobalVariable *Variable = R.getVariable())
      Variables[Variable] = &R;
  for (const EntryPoint &Entry : Info.getShaders()) {
    if (Entry.Function)
      Entries[Entry.Function] = &Entry;
    if (Entry.Kind == Stage::Hull && Entry.PatchConstantFunction)
      HullShaders[Entry.PatchConstantFunction].push_back(&Entry);
  }
}

bool Subject::hasMinPrecision() const {
  return !(Info.Main.Flags & flag::NativeLowPrecision);
}

uint64_t Subject::getSize(Type *Typed) {
  return Layout.getSize(toOpaqueType(Typed));
}

Type *Subject::findPointee(const Value *Pointer) {
  auto *Typed = dyn_cast_or_null<TypedPointerType>(Pointees.getType(Pointer));
  return Typed ? Typed->getElementType() : nullptr;
}

ArrayRef<const EntryPoint *> Subject::findHullShaders(const Function &F) const {
  auto Known = HullShaders.find(&F);
  if (Known == HullShaders.end())
    return {};
  return Known->second;
}

Stage Subject::getStage(const Function &F) const {
  if (!isLibrary())
    return Info.Model.Kind;
  if (const EntryPoint *Entry = findEntry(F))
    return Entry->Kind;
  return HullShaders.contains(&F) ? Stage::Hull : Stage::Library;
}

std::optional<ResourceProperties>
Subject::findResource(const Value *Handle) const {
  // A binding says where a resource is. Only its annotation says what it is.
  if (isOp(Handle, OpCode::CreateHandleFromBinding))
    return std::nullopt;
  std::optional<ResourceProperties> Properties =
      Handles.trace(Handle).Properties;
  if (Properties && Properties->Kind == ResourceKind::Invalid)
    return std::nullopt;
  return Properties;
}

StringRef Subject::getKindName(unsigned Kind) {
  if (KindNames.empty())
    M.getContext().getMDKindNames(KindNames);
  return KindNames[Kind];
}

const Value *dxc::skipGuards(const Value *V) {
  // Unreachable code may define a guard by itself, so the walk is bounded.
  for (unsigned Steps = 0; Steps != 16 && isIdentityGuard(*V); ++Steps)
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

Type *dxc::getPointeeOrSelf(Type *Typed) {
  auto *Pointer = dyn_cast<TypedPointerType>(Typed);
  return Pointer ? Pointer->getElementType() : Typed;
}

unsigned dxc::countRayParameters(Stage Kind) {
  if (Kind == Stage::AnyHit || Kind == Stage::ClosestHit)
    return 2;
  return Kind == Stage::Miss || Kind == Stage::Callable;
}

unsigned dxc::countInputVertices(const EntryPoint &Entry) {
  if (Entry.Kind != Stage::Geometry)
    return Entry.Properties.InputControlPoints;
  // Points, lines, triangles, two gaps, and then those with neighbours.
  constexpr unsigned Vertices[FirstPatch] = {0, 1, 2, 3, 0, 0, 4, 6};
  uint32_t Primitive = Entry.Properties.InputPrimitive;
  if (Primitive < FirstPatch)
    return Vertices[Primitive];
  return Primitive - FirstPatch < 32 ? Primitive - FirstPatch + 1 : 0;
}

std::string dxc::describeType(Type *T) {
  if (auto *Pointer = dyn_cast<TypedPointerType>(T))
    return describeType(Pointer->getElementType()) + "*";
  if (T->isArrayTy())
    return formatv("[{0} x {1}]", T->getArrayNumElements(),
                   describeType(T->getArrayElementType()));
  if (isObjectType(T))
    return ("%" + getObjectName(T)).str();
  if (auto *Struct = dyn_cast<StructType>(T); Struct && Struct->hasName())
    return ("%" + getUnmarkedName(*Struct)).str();
  return to_string(*T);
}

std::string dxc::describeResource(const Resource &R) {
  if (R.Name.empty())
    return "the resource at " + R.describeRegister();
  return ("'" + R.Name + "'").str();
}
