#include "DxilLinker/Symbols.h"

#include "Support/Error.h"
#include "Support/NearMatches.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

constexpr size_t MostErrors = 20;

std::string dxc::suggest(StringRef Name, ArrayRef<StringRef> Candidates) {
  SmallVector<StringRef, 4> Near = findNearest(Name, Candidates);
  return Near.empty() ? ""
                      : "\nnote: did you mean '" + join(Near, "', '") + "'?";
}

static Function *findIn(const Library &L, StringRef Symbol) {
  Function *F = L.M->getFunction(Symbol);
  return F && !F->isDeclaration() && !F->hasLocalLinkage() ? F : nullptr;
}

Expected<SymbolTable> SymbolTable::create(ArrayRef<Library *> Libraries) {
  SymbolTable Table;
  Table.Libraries = Libraries;
  Table.Largest = *max_element(Libraries, [](Library *A, Library *B) {
    return A->Definitions.size() < B->Definitions.size();
  });
  for (Library *L : Libraries)
    Table.Owners[L->M.get()] = L;

  Error Duplicates = Error::success();
  size_t Count = 0;
  for (Library *L : Libraries) {
    if (L == Table.Largest)
      continue;
    for (Function *F : L->Definitions) {
      Function *Other = Table.findDefinition(F->getName());
      if (!Other)
        Table.Others[F->getName()] = F;
      // Inline functions and templates are the same wherever they are defined.
      else if (!(F->isWeakForLinker() && Other->isWeakForLinker()) &&
               ++Count <= MostErrors)
        Duplicates = joinErrors(
            std::move(Duplicates),
            makeError("duplicate definition of '{0}'\n"
                      "note: defined in {1}\n"
                      "note: defined in {2}\n"
                      "note: make one of them static, or link only one",
                      demangle(F->getName()), Table.getLibrary(Other).Name,
                      L->Name));
    }
  }
  if (Duplicates)
    return Duplicates;
  return Table;
}

Function *SymbolTable::findDefinition(StringRef Symbol) const {
  Function *F = findIn(*Largest, Symbol);
  return F ? F : Others.lookup(Symbol);
}

Function *SymbolTable::resolve(Function *F) const {
  Function *Definition =
      F->hasLocalLinkage() ? nullptr : findDefinition(F->getName());
  return Definition ? Definition : F;
}

std::string SymbolTable::describe(const Function *F) const {
  return formatv("'{0}' in {1}", demangle(F->getName()), getLibrary(F).Name);
}

std::string ReachableCode::describeCallers(const Function *F) const {
  constexpr unsigned MostShown = 30;
  std::string Notes;
  for (unsigned Count = 0; (F = FirstCaller.lookup(F)); ++Count)
    if (Count < MostShown || !FirstCaller.contains(F))
      Notes += "\nnote: called from " + Symbols.describe(F);
  return Notes;
}

Error ReachableCode::add(Function *Root) {
  struct Frame {
    Function *F;
    ArrayRef<Function *> Calls;
    uint64_t Size;
  };
  SmallVector<Frame, 16> Stack;
  auto Enter = [&](Function *F) -> Error {
    auto Summary = Symbols.getLibrary(F).summarize(*F);
    if (!Summary)
      return Summary.takeError();
    Functions.insert(F);
    Variables.insert_range(Summary->Variables);
    Stack.push_back({F, Summary->Calls, Summary->Instructions});
    return Error::success();
  };
  if (Functions.contains(Root))
    return Error::success();
  if (Error E = Enter(Root))
    return E;

  while (!Stack.empty()) {
    Frame &Top = Stack.back();
    if (Top.Size > MaxLinkedInstructions)
      return makeError("{0} would have over {1} instructions with its calls "
                       "inlined{2}",
                       Symbols.describe(Top.F), MaxLinkedInstructions,
                       describeCallers(Top.F));
    if (Top.Calls.empty()) {
      Sizes[Top.F] = Top.Size;
      Stack.pop_back();
      continue;
    }
    Function *Declared = Top.Calls.front(), *Callee = Symbols.resolve(Declared);
    if (Callee->getFunctionType() != Declared->getFunctionType())
      return makeError(
          "'{0}' has a different type in two libraries\n"
          "note: {1} calls it as {2}\n"
          "note: {3} defines it as {4}\n"
          "note: compile both with the same declaration and the "
          "same -enable-16bit-types",
          demangle(Callee->getName()), Symbols.getLibrary(Declared).Name,
          *Declared->getFunctionType(), Symbols.getLibrary(Callee).Name,
          *Callee->getFunctionType());
    if (Callee->isDeclaration() || Sizes.contains(Callee)) {
      if (Callee->isDeclaration() && Undefined.insert(Callee))
        FirstCaller[Callee] = Top.F;
      Top.Size += Sizes.lookup(Callee);
      Top.Calls.consume_front();
    } else if (Functions.contains(Callee)) {
      return makeError("{0} calls itself, and DXIL has no recursion\n"
                       "note: called from {1}{2}",
                       Symbols.describe(Callee), Symbols.describe(Top.F),
                       describeCallers(Top.F));
    } else {
      FirstCaller[Callee] = Top.F;
      if (Error E = Enter(Callee))
        return E;
    }
  }
  return Error::success();
}

/// Notes on the definitions that \p Missing may have been meant for.
static std::string describeOthers(const SymbolTable &Symbols,
                                  const Function &Missing) {
  StringRef Name = getUnmangledName(Missing.getName());
  constexpr unsigned MostTypos = 2;
  SmallVector<StringRef, 0> Names;
  for (const Library *L : Symbols.Libraries)
    for (const Function &F : *L->M) {
      if (F.isDeclaration())
        continue;
      StringRef Other = getUnmangledName(F.getName());
      if (Other == Name)
        return "\nnote: " + Symbols.describe(&F) +
               (F.hasLocalLinkage() ? " is not exported"
                                    : " has another signature");
      if (Other.edit_distance_insensitive(Name, /*AllowReplacements=*/true,
                                          MostTypos) <= MostTypos)
        Names.push_back(Other);
    }
  std::string Near = suggest(Name, Names);
  return Near.empty() ? "\nnote: link a library that exports it" : Near;
}

Error ReachableCode::reportUndefined() const {
  Error Errors = Error::success();
  for (const Function *F : Undefined.getArrayRef().take_front(MostErrors))
    Errors = joinErrors(std::move(Errors),
                        makeError("undefined function '{0}'{1}{2}",
                                  demangle(F->getName()), describeCallers(F),
                                  describeOthers(Symbols, *F)));
  return Errors;
}
