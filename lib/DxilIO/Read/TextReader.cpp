#include "DXIL/ImportedForm.h"
#include "DXIL/MetadataRecord.h"
#include "DxilIO/Read/HiddenIntrinsics.h"
#include "DxilIO/Read/Import.h"
#include "DxilIO/Read/TextUpgrader.h"
#include "DxilIO/Read/TokenChecks.h"
#include "DxilIO/Text.h"
#include "Support/Error.h"
#include "Support/ParseText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

/// Tells other text from IR by its first word, before any syntax error can.
static Error checkStart(StringRef Text) {
  Text = Text.ltrim();
  while (Text.starts_with(";"))
    Text = Text.split('\n').second.ltrim();
  if (Text.empty())
    return makeError("the text has only comments; it may be cut off");
  if (StringRef("%@!$").contains(Text[0]) ||
      is_contained(
          {"target", "source_filename", "define", "declare", "attributes"},
          Text.take_until(isSpace)))
    return Error::success();
  return makeError("this is not DXIL; it looks like HLSL source or other text\n"
                   "note: compile HLSL first: dxc -T PROFILE FILE -Fo OUT");
}

/// \p Source is \p Original, or has the same lines. \p Tokens are those of
/// that.
static Error parse(std::string Source, StringRef Original,
                   ArrayRef<Token> Tokens, Module &M, std::string &Layout) {
  if (any_of(Tokens, isReservedName))
    if (Error E = hideIntrinsics(Source).moveInto(Source))
      return E;
  auto OnLayout = [&](StringRef, StringRef Stated) {
    Layout = Stated.str();
    return std::optional(toModernLayout(Stated));
  };
  auto Describe = [&](const SMDiagnostic &Problem) {
    auto [Before, After] = Problem.getMessage().split(HiddenPrefix);
    return makeLineError(Original, Problem.getLineNo(), Before + After);
  };
  if (Error E = parseIRText(Source, M, OnLayout, Describe))
    return E;
  return revealIntrinsics(M);
}

static Error readParts(ArrayRef<StringRef> Comments, Module &M) {
  LLVMContext &Context = M.getContext();
  for (StringRef Comment : Comments) {
    if (!Comment.consume_front(PartComment))
      continue;
    auto [NameDigits, ByteDigits] = Comment.trim().split(' ');
    std::string Name, Bytes;
    if (!tryGetFromHex(NameDigits, Name) || !tryGetFromHex(ByteDigits, Bytes))
      return makeError("a '{0}' comment is not hexadecimal\n"
                       "note: restore or delete it",
                       PartComment.rtrim());
    M.getOrInsertNamedMetadata(PartsMetadata)
        ->addOperand(MDNode::get(Context, {MDString::get(Context, Name),
                                           MDString::get(Context, Bytes)}));
  }
  return Error::success();
}

static Error readStoredForm(StringRef Text, ArrayRef<Token> Tokens, Module &M) {
  std::string Layout;
  if (Error E = parse(Text.str(), Text, Tokens, M, Layout))
    return E;
  if (Error E = isImportedForm(M).takeError())
    return E;
  return openStoredForm(M);
}

/// Looks at no debug node, since they may be malformed.
static void dropDebugInfo(Module &M) {
  for (Function &F : M) {
    F.eraseMetadata(LLVMContext::MD_dbg);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      I.setDebugLoc({});
      const auto *Call = dyn_cast<CallInst>(&I);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee && Call->getType()->isVoidTy() &&
          getDxilName(*Callee).starts_with("llvm.dbg."))
        I.eraseFromParent();
    }
  }
  for (StringRef Name : {StringLiteral("llvm.dbg.cu"), DebugFieldsMetadata})
    setNamedMetadata(M, Name, {});
}

static Error readDialect(StringRef Text, const TokenizedText &Tokenized,
                         DebugInfoUse Use, Module &M) {
  std::string Layout;
  if (Error E = parse(upgradeText(Text, Tokenized), Text, Tokenized.Tokens, M,
                      Layout))
    return E;
  if (Error E = readParts(Tokenized.Comments, M))
    return E;
  if (Use == DebugInfoUse::Drop)
    dropDebugInfo(M);
  Importer Import(M);
  if (Error E = Import.importGlobals(Layout))
    return E;
  for (Function &F : M)
    if (Error E = Import.importBody(F))
      return E;
  return Import.finish();
}

Expected<Shader> dxc::readText(StringRef Text, LLVMContext &Context,
                               DebugInfoUse Use) {
  if (Error E = checkStart(Text))
    return std::move(E);
  Expected<TokenizedText> Tokenized = tokenize(Text);
  if (!Tokenized)
    return Tokenized.takeError();
  if (Error E = checkTokens(Text, Tokenized->Tokens))
    return std::move(E);
  bool IsStoredForm = any_of(Tokenized->Tokens, [](const Token &T) {
    return T.StartsStatement && T.Text.starts_with("!") &&
           T.Text.drop_front() == FormMetadata;
  });
  auto M = std::make_unique<Module>("", Context);
  if (Error E = IsStoredForm ? readStoredForm(Text, Tokenized->Tokens, *M)
                             : readDialect(Text, *Tokenized, Use, *M))
    return std::move(E);
  return Shader{std::move(M),
                IsStoredForm ? FileKind::LLVMText : FileKind::Text};
}
