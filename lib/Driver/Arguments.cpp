#include "Driver/Arguments.h"
#include "Support/Error.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace dxc;

constexpr auto Tokenize = sys::path::is_style_windows(sys::path::Style::native)
                              ? cl::TokenizeWindowsCommandLine
                              : cl::TokenizeGNUCommandLine;

/// Stands, by its address, for a file that was not expanded.
constexpr char Overflow[] = "";

WordList dxc::splitWords(StringRef Line, StringSaver &Saver) {
  WordList Result;
  Tokenize(Line, Saver, Result, /*MarkEOLs=*/false);
  return Result;
}

/// Files that name each other twice would expand without bound.
static void tokenizeWithinLimit(StringRef Text, StringSaver &Saver,
                                SmallVectorImpl<const char *> &Result,
                                bool MarkLineEnds) {
  if (Text.size() + Saver.getAllocator().getBytesAllocated() > MaxCommandBytes)
    Result.push_back(Overflow);
  else
    Tokenize(Text, Saver, Result, MarkLineEnds);
}

Expected<std::vector<StringRef>> dxc::expandResponseFiles(WordList Arguments,
                                                          StringSaver &Saver) {
  auto IsFile = [](StringRef Argument) { return Argument.starts_with("@"); };
  const char **First = find_if(Arguments, IsFile);
  if (First == Arguments.end())
    return std::vector<StringRef>(Arguments.begin(), Arguments.end());

  StringRef Name = *First + 1;
  BumpPtrAllocator Scratch;
  if (Error E = cl::ExpansionContext(Scratch, tokenizeWithinLimit)
                    .expandResponseFiles(Arguments))
    return E;
  if (is_contained(Arguments, Overflow))
    return makeError("{0}: the response files have more than {1} bytes\n"
                     "note: for many links, use --batch",
                     Name, MaxCommandBytes);
  if (auto *Missing = find_if(Arguments, IsFile); Missing != Arguments.end())
    return makeError("{0}: no such response file", *Missing + 1);
  std::vector<StringRef> Saved;
  for (const char *Argument : Arguments)
    Saved.push_back(Saver.save(Argument));
  return Saved;
}
