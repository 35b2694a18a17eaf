#include "DxilIO/Read/TokenChecks.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

static Error failAt(StringRef Text, StringRef Word, const Twine &What) {
  return makeLineError(
      Text, Text.take_front(Word.data() - Text.data()).count('\n') + 1, What);
}

/// LLVM's parser upgrades these nodes, and trusts their operands. And to ask
/// the size of a scalable vector is a fatal error.
static Error checkForeignWords(StringRef Text, ArrayRef<Token> Tokens) {
  auto IsUpgraded = [](StringRef Word) {
    return Word.starts_with("!") &&
           is_contained({"nvvm.annotations", "Objective-C Garbage Collection"},
                        getUnescapedName(Word));
  };
  for (const Token &T : Tokens)
    if (T.Text == "vscale" || IsUpgraded(T.Text) ||
        T.Text == R"("Objective-C Garbage Collection")")
      return failAt(Text, T.Text, "DXIL has no " + T.Text);
  return Error::success();
}

/// LLVM's parser itself reads the first operand of each !tbaa node.
static Error checkAliasTags(StringRef Text, ArrayRef<Token> Tokens) {
  StringSet<> Tags;
  for (size_t I = 1; I != Tokens.size(); ++I)
    if (Tokens[I - 1].Text == "!tbaa" && Tokens[I].Text != "!")
      Tags.insert(Tokens[I].Text);
  for (size_t I = 3; I + 2 < Tokens.size(); ++I) {
    if (Tokens[I].Text != "!" || Tokens[I + 1].Text != "{" ||
        (Tokens[I + 2].Text != "null" && Tokens[I + 2].Text != "}"))
      continue;
    size_t Before = I - 1 - (Tokens[I - 1].Text == "distinct");
    StringRef Word = Tokens[Before].Text;
    if (Word == "!tbaa" ||
        (Word == "=" && Tags.contains(Tokens[Before - 1].Text)))
      return failAt(Text, Word, "a !tbaa node must start with a type");
  }
  return Error::success();
}

/// The parser takes the one of these that allows less.
static Error checkMemoryAttributes(StringRef Text, ArrayRef<Token> Tokens) {
  bool ReadsNone = false, ReadsOnly = false, IsGroup = false;
  for (const Token &T : Tokens) {
    if (T.StartsStatement) {
      ReadsNone = ReadsOnly = false;
      IsGroup = T.Text == "attributes";
    }
    ReadsNone |= T.Text == "readnone";
    ReadsOnly |= T.Text == "readonly";
    if (IsGroup && ReadsNone && ReadsOnly)
      return failAt(Text, T.Text,
                    "a function cannot be both readnone and readonly");
  }
  return Error::success();
}

/// The parser never sees the definitions of handles and matrices.
static Error checkTypeNames(StringRef Text, ArrayRef<Token> Tokens) {
  StringSet<> Defined;
  for (size_t I = 2; I < Tokens.size(); ++I) {
    const Token &Name = Tokens[I - 2];
    if (Name.StartsStatement && Tokens[I].Text == "type" &&
        !Defined.insert(getBareName(Name.Text)).second)
      return failAt(Text, Name.Text, Name.Text + " is defined twice");
  }
  return Error::success();
}

/// The tokens from \p First up to the end of that operand.
static ArrayRef<Token> getOperand(ArrayRef<Token> Tokens, size_t First) {
  size_t End = First;
  while (!Tokens[End].StartsStatement && Tokens[End].Text != "," &&
         Tokens[End].Partner >= End)
    End = Tokens[End].Partner + 1;
  return Tokens.slice(First, End - First);
}

/// What \p Operand, which starts at \p First, says that it points at. Nothing
/// for a ptr.
static ArrayRef<Token> getStatedPointee(ArrayRef<Token> Operand, size_t First) {
  constexpr size_t AddressSpaceTokens = 4;
  size_t Star = 0;
  for (size_t I = 0; I < Operand.size(); I = Operand[I].Partner - First + 1)
    if (Operand[I].Text == "*")
      Star = I;
  if (Star > AddressSpaceTokens &&
      Operand[Star - AddressSpaceTokens].Text == "addrspace")
    Star -= AddressSpaceTokens;
  return Operand.take_front(Star);
}

static bool isSameWord(const Token &A, const Token &B) {
  return A.Text.starts_with("%") && B.Text.starts_with("%")
             ? getBareName(A.Text) == getBareName(B.Text)
             : A.Text == B.Text;
}

/// The parser ignores pointees, so it would hide which of the two types is the
/// slip.
static Error checkAccessTypes(StringRef Text, ArrayRef<Token> Tokens) {
  for (size_t I = 0; I + 1 < Tokens.size(); ++I) {
    StringRef Verb = Tokens[I].Text;
    if (Verb != "load" && Verb != "store" && Verb != "getelementptr")
      continue;
    size_t First = I + 1;
    while (is_contained({"atomic", "volatile", "inbounds", "("},
                        Tokens[First].Text))
      ++First;
    ArrayRef<Token> Accessed = getOperand(Tokens, First);
    size_t Comma = First + Accessed.size();
    if (Tokens[Comma].Text != ",")
      continue;
    ArrayRef<Token> Pointee =
        getStatedPointee(getOperand(Tokens, Comma + 1), Comma + 1);
    if (!equal(Pointee, Accessed.take_front(Pointee.size()), isSameWord))
      return failAt(Text, Verb,
                    "the pointer of a " + Verb +
                        " must point at the type that stands before it");
    I = First - 1;
  }
  return Error::success();
}

Error legacy::checkTokens(StringRef Text, ArrayRef<Token> Tokens) {
  for (auto *Check : {checkForeignWords, checkAliasTags, checkMemoryAttributes,
                      checkTypeNames, checkAccessTypes})
    if (Error E = Check(Text, Tokens))
      return E;
  return Error::success();
}
