#include "DxilIO/Read/HiddenIntrinsics.h"
#include "Support/Error.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

bool legacy::isReservedName(const Token &Word) {
  return Word.Text.starts_with("@") &&
         StringRef(getUnescapedName(Word.Text)).starts_with("llvm.");
}

/// LLVM lets text call an intrinsic that it does not declare. This marks the
/// declaration that stands in until the calls show the types.
constexpr StringLiteral StandInAttribute = "dxil.undeclared";

static std::string hide(StringRef Name) {
  return Name.str().insert(Name[1] == '"' ? 2 : 1, HiddenPrefix);
}

Expected<std::string> legacy::hideIntrinsics(StringRef Text) {
  Expected<TokenizedText> Tokenized = tokenize(Text);
  if (!Tokenized)
    return Tokenized.takeError();
  ArrayRef<Token> Tokens = Tokenized->Tokens;
  std::string Hidden;
  const char *Copied = Text.begin();
  std::map<std::string, StringRef> Spellings;
  StringSet<> Declared;
  bool AwaitsName = false;
  for (auto [Word, Next] : zip(Tokens, Tokens.drop_front())) {
    AwaitsName |= Word.Text == "declare" || Word.Text == "define";
    if (!Word.Text.starts_with("@"))
      continue;
    bool Declares = std::exchange(AwaitsName, false) || Next.Text == "=";
    if (!isReservedName(Word))
      continue;
    std::string Name = getUnescapedName(Word.Text);
    if (Declares)
      Declared.insert(Name);
    Spellings.emplace(std::move(Name), Word.Text);
    Hidden.append(Copied, Word.Text.begin()).append(hide(Word.Text));
    Copied = Word.Text.end();
  }
  Hidden.append(Copied, Text.end());
  for (const auto &[Name, Spelling] : Spellings)
    if (!Declared.contains(Name))
      Hidden += formatv("\ndeclare void {0}() \"{1}\"", hide(Spelling),
                        StandInAttribute);
  return Hidden;
}

/// The overload types of the intrinsic \p Name, if it can have \p Signature.
static Expected<SmallVector<Type *, 4>> findOverloads(StringRef Name,
                                                      FunctionType *Signature) {
  Intrinsic::ID Id = Intrinsic::lookupIntrinsicID(Name);
  SmallVector<Type *, 4> Overloads;
  // Debug records have taken the place of those calls.
  if (!Id || isDbgInfoIntrinsic(Id) || !Signature ||
      !Intrinsic::getIntrinsicSignature(Id, Signature, Overloads))
    return makeError("@{0} is not as LLVM 22 has it\nnote: let LLVM's opt "
                     "upgrade the file, or correct the types",
                     Name);
  return Overloads;
}

static Error replaceStandIn(Function &StandIn, StringRef Name) {
  for (Use &U : make_early_inc_range(StandIn.uses())) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    auto Overloads = findOverloads(
        Name, Call && Call->isCallee(&U) ? Call->getFunctionType() : nullptr);
    if (!Overloads)
      return Overloads.takeError();
    U = Intrinsic::getOrInsertDeclaration(
        StandIn.getParent(), Intrinsic::lookupIntrinsicID(Name), *Overloads);
  }
  StandIn.eraseFromParent();
  return Error::success();
}

static Error checkIntrinsic(Function &F) {
  Intrinsic::ID Id = F.getIntrinsicID();
  if (isDbgInfoIntrinsic(Id) && F.use_empty())
    return Error::success();
  if (Error E = findOverloads(F.getName(), F.getFunctionType()).takeError())
    return E;
  F.setAttributes(
      Intrinsic::getAttributes(F.getContext(), Id, F.getFunctionType()));
  if (std::optional<Function *> Renamed =
          Intrinsic::remangleIntrinsicFunction(&F)) {
    F.replaceAllUsesWith(*Renamed);
    F.eraseFromParent();
  }
  return Error::success();
}

Error legacy::revealIntrinsics(Module &M) {
  SmallVector<Function *, 8> Intrinsics, StandIns;
  for (GlobalValue &Global : M.global_values()) {
    StringRef Name = Global.getName();
    if (!Name.consume_front(HiddenPrefix))
      continue;
    auto *F = dyn_cast<Function>(&Global);
    if (F && F->hasFnAttribute(StandInAttribute)) {
      StandIns.push_back(F);
      continue;
    }
    Global.setName(Name.str());
    if (F && F->getIntrinsicID())
      Intrinsics.push_back(F);
  }
  for (Function *F : Intrinsics)
    if (Error E = checkIntrinsic(*F))
      return E;
  for (Function *F : StandIns)
    if (Error E =
            replaceStandIn(*F, F->getName().drop_front(HiddenPrefix.size())))
      return E;
  return Error::success();
}
