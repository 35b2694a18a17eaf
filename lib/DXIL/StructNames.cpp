#include "DXIL/StructNames.h"

#include "DXIL/ImportedForm.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/TypeFinder.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace dxc;

constexpr char Mark = '#';

/// A context has a struct of this name once it has one with a mark.
constexpr StringLiteral Witness = "dxil.marked";

static bool hasMarkedStructs(LLVMContext &Context) {
  return StructType::getTypeByName(Context, Witness);
}

StructType *dxc::getNamedStruct(LLVMContext &Context, StringRef Name,
                                ArrayRef<Type *> Fields, bool IsPacked) {
  SmallString<64> Candidate = Name;
  for (unsigned Number = 1;; ++Number) {
    StructType *Known = StructType::getTypeByName(Context, Candidate);
    if (!Known)
      return StructType::create(Context, Fields, Candidate, IsPacked);
    if (!Known->isOpaque() && Known->isPacked() == IsPacked &&
        Known->elements() == Fields)
      return Known;
    if (!hasMarkedStructs(Context))
      StructType::create(Context, Witness);
    Candidate = (Name + Twine(Mark) + Twine(Number)).str();
  }
}

StringRef dxc::getUnmarkedName(const StructType &Struct) {
  return Struct.hasName() ? Struct.getName().rsplit(Mark).first : "";
}

static void renameOverloads(Module &M) {
  for (Function *Old : to_vector(make_pointer_range(M))) {
    const OpInfo *Op = Old->use_empty() ? nullptr : getOpInfo(Old->user_back());
    auto Overloads =
        Op ? expectedToOptional(getOverloads(*Op, *Old)) : std::nullopt;
    if (!Overloads ||
        none_of(*Overloads, IsaPred<StructType, TypedPointerType>))
      continue;
    // Any that still has the new name is on its way to another.
    std::string Name = getOpName(*Op, *Overloads);
    if (Function *Holder = M.getFunction(Name))
      Holder->setName(Name + ".old");
    Old->setName(Name);
  }
}

void FinalStructNames::takeName(StructType *Struct) {
  Saved.emplace_back(Struct, Struct->getName());
  Struct->setName("");
}

FinalStructNames::FinalStructNames(Module &M) {
  if (!hasMarkedStructs(M.getContext()))
    return;
  TypeFinder Used;
  Used.run(M, /*onlyNamed=*/true);
  if (none_of(Used, [](StructType *S) { return S->getName().contains(Mark); }))
    return;

  StringSet<> Wanted, Given;
  SmallVector<std::string, 32> Names;
  for (StructType *Struct : Used) {
    Wanted.insert(Names.emplace_back(getUnmarkedName(*Struct)));
    takeName(Struct);
  }
  for (auto [Struct, Base] : zip(Used, Names)) {
    std::string Name = Base;
    for (unsigned Number = 0;
         Given.contains(Name) || (Number && Wanted.contains(Name)); ++Number)
      Name = Base + "." + std::to_string(Number);
    Given.insert(Name);
    if (StructType *Holder = StructType::getTypeByName(M.getContext(), Name))
      takeName(Holder);
    Struct->setName(Name);
  }
  renameOverloads(M);
}

FinalStructNames::~FinalStructNames() {
  for (auto &[Struct, Name] : Saved)
    Struct->setName("");
  for (auto &[Struct, Name] : Saved)
    Struct->setName(Name);
}
