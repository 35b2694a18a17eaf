#include "DxilRun/Dispatch/Printer.h"

#include "DXIL/Diagnostics.h"
#include "DxilRun/Dispatch/Numbers.h"

#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

ModuleSlotTracker *Printer::getSlots(const Instruction &I) {
  std::unique_ptr<ModuleSlotTracker> &Known = Slots[I.getModule()];
  if (!Known)
    Known = std::make_unique<ModuleSlotTracker>(I.getModule());
  return Known.get();
}

StringRef Printer::show(const Instruction &I) {
  std::string &Text = Shown[&I];
  if (Text.empty()) {
    raw_string_ostream OS(Text);
    if (const DILocation *Location = I.getDebugLoc())
      OS << Location->getFilename() << ':' << Location->getLine() << ':'
         << Location->getColumn() << ": ";
    OS << dxc::describe(I, getSlots(I));
  }
  return Text;
}

static StringRef getTitle(Finding::Category Kind) {
  switch (Kind) {
  case Finding::Race:
    return "race";
  case Finding::OutOfBounds:
    return "out of bounds";
  case Finding::DivergentBarrier:
    return "divergent barrier";
  case Finding::UndefinedStore:
  case Finding::UndefinedAddress:
  case Finding::UndefinedBranch:
    return "undefined value";
  case Finding::UnmarkedIndex:
    return "non-uniform index";
  }
  llvm_unreachable("unknown category");
}

std::string Printer::describe(const Finding &Found) {
  std::string Text = toString(
      makeErrorAt(*Found.Where, getTitle(Found.Kind) + ": " + Found.Message,
                  getSlots(*Found.Where)));
  if (Found.Earlier)
    Text += ("\nnote: the other access is " + show(*Found.Earlier)).str();
  return Text;
}

static void printScalar(raw_ostream &OS, const WaveView &Wave, const Leaf &Part,
                        Scalar Value) {
  Type *T = Part.Type;
  const Descriptor *Which =
      T == getHandleType(T->getContext()) ? Wave.describe(Value) : nullptr;
  if (Value.IsUndefined)
    OS << "undefined";
  else if (Which)
    OS << describe(*Which);
  else if (T->isPointerTy())
    OS << "byte " << int32_t(Value.Bits);
  else if (T->isTargetExtTy())
    OS << (isMatrixType(T) ? "a matrix" : "an object");
  else if (T->isIntegerTy(1))
    OS << (Value.Bits ? "true" : "false");
  else if (T->isIntegerTy())
    OS << SignExtend64(Value.Bits, Part.Bits);
  else
    printFloat(OS, APInt(64, Value.Bits).trunc(Part.Bits));
}

void Printer::trace(raw_ostream &OS, const WaveView &Wave,
                    const Instruction &Source, Values Result, unsigned Lane) {
  OS << show(Source) << " -> ";
  ListSeparator Comma;
  for (auto [I, Part] : enumerate(Result.leaves()))
    printScalar(OS << Comma, Wave, Part, Result.get(Lane, I));
  OS << '\n';
}
