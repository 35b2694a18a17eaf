// Finding the entry, or the functions that -exports names.
#include "DxilLinker/Plan.h"
#include "Support/Error.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;
using namespace dxc;

using RootMap = MapVector<Function *, Root>;

static void addRoot(RootMap &Roots, Function *F, std::string Symbol) {
  Root &R = Roots.try_emplace(F, Root{F}).first->second;
  if (!is_contained(R.Symbols, Symbol))
    R.Symbols.push_back(std::move(Symbol));
}

static Error reportMissingEntry(const SymbolTable &Symbols, StringRef Name) {
  constexpr size_t MostListed = 10;
  SmallVector<StringRef, 8> Entries, Files;
  for (const Library *L : Symbols.Libraries) {
    Files.push_back(L->Name);
    for (const Function *F : L->Definitions)
      if (L->findEntry(F))
        Entries.push_back(getUnmangledName(F->getName()));
      else if (getUnmangledName(F->getName()) == Name)
        return makeError("{0} is not an entry point\n"
                         "note: give it a [shader(\"...\")] attribute",
                         Symbols.describe(F));
  }
  std::string Notes = suggest(Name, Entries);
  if (Entries.empty())
    Notes = "\nnote: no function has a [shader(\"...\")] attribute";
  else if (Notes.empty())
    Notes = "\nnote: the entry points are " +
            join(ArrayRef(Entries).take_front(MostListed), ", ") +
            (Entries.size() > MostListed ? ", ..." : "");
  return makeError("no entry point '{0}' in {1}{2}", Name, join(Files, ", "),
                   Notes);
}

static Error selectEntry(const SymbolTable &Symbols, const LinkOptions &Options,
                         RootMap &Roots) {
  if (!Options.Exports.empty() || Options.ExportShadersOnly)
    return makeError("-exports and -export-shaders-only need a library target, "
                     "and {0} is not one",
                     Options.Target.getProfile());
  for (const Library *L : Symbols.Libraries)
    for (const EntryPoint &Entry : L->Info.Exported) {
      if (getUnmangledName(Entry.Function->getName()) != Options.Entry ||
          Entry.Function->isDeclaration())
        continue;
      if (Entry.Kind != Options.Target.Kind)
        return makeError("{0} is a {1} shader, and {2} is for {3} shaders",
                         Symbols.describe(Entry.Function),
                         getStageName(Entry.Kind), Options.Target.getProfile(),
                         getStageName(Options.Target.Kind));
      addRoot(Roots, Entry.Function, Options.Entry);
      return Error::success();
    }
  return reportMissingEntry(Symbols, Options.Entry);
}

/// On a command line, a mangled name starts with the three characters \01.
static std::string unescape(StringRef Name) {
  Name = Name.trim();
  return Name.consume_front("\\01") ? ("\01" + Name).str() : Name.str();
}

/// \p Symbol, with the rest of its mangling, under a \p New name.
static std::string rename(StringRef Symbol, StringRef New) {
  StringRef Old = getUnmangledName(Symbol);
  if (Old == Symbol || getUnmangledName(New) != New)
    return New.str();
  return (Symbol.take_front(Old.data() - Symbol.data()) + New +
          Symbol.drop_front(Old.end() - Symbol.data()))
      .str();
}

static Error selectNamedExports(const SymbolTable &Symbols,
                                const LinkOptions &Options, RootMap &Roots) {
  struct Request {
    SmallVector<std::string, 1> Names;
    bool IsMatched = false;
  };
  std::map<std::string, Request, std::less<>> Requests;
  for (StringRef List : Options.Exports)
    for (StringRef Export : split(List, ';')) {
      if (Export.trim().empty())
        continue;
      auto [Names, Source] = Export.split('=');
      for (StringRef Name : split(Names, ',')) {
        std::string From = unescape(Export.contains('=') ? Source : Name);
        if (From.empty() || Name.trim().empty())
          return makeError("-exports '{0}' lacks a name\n"
                           "note: write it like \"a,b=f;g\"",
                           Export);
        Requests[From].Names.push_back(unescape(Name));
      }
    }

  SmallVector<StringRef, 0> All;
  for (const Library *L : Symbols.Libraries)
    for (Function *F : L->Definitions) {
      StringRef Plain = All.emplace_back(getUnmangledName(F->getName()));
      if (Symbols.resolve(F) != F ||
          (Options.ExportShadersOnly && !L->findEntry(F)))
        continue;
      for (StringRef Key : {F->getName(), Plain})
        if (auto Found = Requests.find(Key); Found != Requests.end()) {
          Found->second.IsMatched = true;
          for (StringRef Name : Found->second.Names)
            addRoot(Roots, F, rename(F->getName(), Name));
        }
    }
  for (const auto &[Name, Wanted] : Requests)
    if (!Wanted.IsMatched)
      return makeError("-exports names '{0}', and no library has such a {1}{2}",
                       demangle(Name),
                       Options.ExportShadersOnly ? "shader" : "function",
                       suggest(getUnmangledName(Name), All));
  return Error::success();
}

static Error selectExports(const SymbolTable &Symbols,
                           const LinkOptions &Options, RootMap &Roots) {
  if (!Options.Exports.empty())
    return selectNamedExports(Symbols, Options, Roots);
  for (const Library *L : Symbols.Libraries)
    for (Function *F : L->Definitions)
      if (Symbols.resolve(F) == F &&
          (!Options.ExportShadersOnly || L->findEntry(F)))
        addRoot(Roots, F, F->getName().str());
  if (Roots.empty() && Options.ExportShadersOnly)
    return makeError("-export-shaders-only leaves nothing: no function has a "
                     "[shader(\"...\")] attribute");
  return Error::success();
}

Expected<std::vector<Root>> dxc::selectRoots(const SymbolTable &Symbols,
                                             const LinkOptions &Options) {
  RootMap Roots;
  if (Error E = Options.Target.isLibrary()
                    ? selectExports(Symbols, Options, Roots)
                    : selectEntry(Symbols, Options, Roots))
    return E;
  for (Function *F : to_vector(Roots.keys())) {
    const EntryPoint *Entry = Symbols.getLibrary(F).findEntry(F);
    Roots[F].StartsThread |= Entry != nullptr;
    if (!Entry || !Entry->PatchConstantFunction)
      continue;
    Function *Patch = Symbols.resolve(Entry->PatchConstantFunction);
    if (Patch->isDeclaration())
      return makeError("undefined patch constant function '{0}'\n"
                       "note: named by {1}",
                       demangle(Patch->getName()), Symbols.describe(F));
    if (!Roots.contains(Patch))
      addRoot(Roots, Patch, Patch->getName().str());
    Roots[Patch].StartsThread = true;
  }

  StringMap<const Function *> Taken;
  std::vector<Root> Result;
  for (auto &[F, R] : Roots) {
    for (const std::string &Symbol : R.Symbols)
      if (auto [Other, IsNew] = Taken.try_emplace(Symbol, F); !IsNew)
        return makeError("two functions would be exported as '{0}'\n"
                         "note: one is {1}\nnote: the other is {2}",
                         demangle(Symbol), Symbols.describe(Other->second),
                         Symbols.describe(F));
    Result.push_back(std::move(R));
  }
  return Result;
}
