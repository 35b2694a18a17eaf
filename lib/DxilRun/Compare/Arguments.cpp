#include "DxilRun/Compare/Arguments.h"

#include "Support/Error.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;
using run::Scalar;

/// Null unless \p Each is a pointer to a type that is known.
static Type *getPointee(const Argument &Each) {
  auto *Typed = dyn_cast_or_null<FunctionType>(getTypedType(*Each.getParent()));
  auto *Pointer =
      Typed ? dyn_cast<TypedPointerType>(Typed->getParamType(Each.getArgNo()))
            : nullptr;
  return Pointer ? Pointer->getElementType() : nullptr;
}

static Place &getPlace(const Argument &Each, Scene &Around) {
  return Around.getPlace("argument " + Twine(Each.getArgNo()), Place::Memory,
                         "byte {2} of {0}, in thread {1}");
}

Error compare::giveArguments(const Function &F, run::Invocation &Wave,
                             Scene &Around) {
  for (const Argument &Each : F.args()) {
    run::Values Value = Wave.argument(Each.getArgNo());
    Place &Where = getPlace(Each, Around);
    Type *Pointee = getPointee(Each), *T = Pointee ? Pointee : Each.getType();
    if (!Pointee && T->isPointerTy())
      return makeError("what argument {0} points at is not known",
                       Each.getArgNo());
    if (Pointee)
      for (unsigned Lane : Wave.lanes())
        Value.set(Lane, Wave.makePointer(
                            Around.getMemory(Where, Wave.thread(Lane), T)));
    for (auto [I, Part, Kind] :
         enumerate(Wave.getLeaves(T), Around.classify(Wave, T))) {
      // A resource is one of the heap, which its annotation then describes.
      std::optional<Scalar> Handle;
      if (Kind == Content::Handle)
        Handle =
            Wave.makeHandle({nullptr, uint32_t((Where.Seed / I).below(1000))});
      for (unsigned Lane : Wave.lanes()) {
        Key Name = Where.Seed / Wave.thread(Lane) / I;
        if (!Pointee)
          Value.set(Lane,
                    Handle ? *Handle : Around.getInput(Name, Part, &Each, I),
                    I);
        else if (Handle)
          Wave.store(Lane, Value.get(Lane), Part, *Handle);
      }
    }
  }
  return Error::success();
}

/// The two sides number their handles differently.
static void replaceHandles(const Argument &Each, run::Invocation &Wave,
                           Scene &Around) {
  Type *Pointee = getPointee(Each);
  if (!Pointee)
    return;
  run::Values Pointer = Wave.argument(Each.getArgNo());
  for (auto [Part, Kind] :
       zip(Wave.getLeaves(Pointee), Around.classify(Wave, Pointee)))
    if (Kind != Content::Number)
      for (unsigned Lane : Wave.lanes()) {
        Scalar Held = Wave.load(Lane, Pointer.get(Lane), Part);
        Wave.store(Lane, Pointer.get(Lane), Part,
                   Around.makeComparable(Wave, Held, Kind));
      }
}

void compare::takeResults(const Function &F, run::Invocation &Wave,
                          Scene &Around) {
  for (const Argument &Each : F.args())
    replaceHandles(Each, Wave, Around);
  if (F.getReturnType()->isVoidTy())
    return;
  Place &Where = Around.getPlace("the result", Place::Register,
                                 "scalar {2} of {0}, in thread {1}");
  auto Returns = to_vector<2>(make_filter_range(
      map_range(F,
                [](const BasicBlock &Block) {
                  return dyn_cast<ReturnInst>(Block.getTerminator());
                }),
      [](const ReturnInst *Return) { return Return; }));
  const ReturnInst *Only = Returns.size() == 1 ? Returns.front() : nullptr;
  run::Values Result = Wave.result();
  for (auto [I, Part, Kind] :
       enumerate(Result.leaves(), Around.classify(Wave, F.getReturnType())))
    for (unsigned Lane : Wave.lanes())
      Around.Result.add(Output::make(
          {&Where, Wave.thread(Lane), I},
          Around.makeComparable(Wave, Result.get(Lane, I), Kind), Part.Bits,
          Part.Type, Only, Only ? Only->getReturnValue() : nullptr));
}
