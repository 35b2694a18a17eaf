#include "DxilRun/Dispatch/Flags.h"

#include "DxilRun/Dispatch/Numbers.h"
#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

namespace {
struct Flag {
  StringRef Name;
  /// How its values look. What follows "register" ends the register.
  StringRef Form;
  ArrayRef<StringRef> Values;
};
} // namespace

/// Splits each of the flag's values into a register and the rest.
static Error forEachValue(const Flag &F,
                          function_ref<Error(Register, StringRef)> Handle) {
  for (StringRef Value : F.Values) {
    auto [Name, Rest] = Value.split(F.Form[StringRef("register").size()]);
    std::optional<Register> Where = Register::parse(Name);
    Error E = Where && !Rest.empty()
                  ? Handle(*Where, Rest)
                  : makeError("expected {0}\nnote: a register is such as t0, "
                              "u1,space2 or u0.counter",
                              F.Form);
    if (E)
      return addContext(F.Name + " " + Value, std::move(E));
  }
  return Error::success();
}

/// Like forEachValue, for the flags that speak of a bound register.
static Error
forEachArgument(const Flag &F, Arguments &Given,
                function_ref<Error(run::Argument &, StringRef)> Handle) {
  return forEachValue(F, [&](Register Where, StringRef Text) {
    // A counter starts at zero unless it is bound itself.
    if (Where.IsCounter &&
        Given.count({Where.Letter, Where.Number, Where.Space}))
      Given.try_emplace(Where, run::Argument{std::string(4, 0)});
    auto Found = Given.find(Where);
    if (Found == Given.end())
      return makeError("{0} is not bound\nnote: add --bind {0}=...",
                       Where.str());
    return Handle(Found->second, Text);
  });
}

/// Sets \p Path if \p Text names a file.
static Error parseContents(StringRef Text, std::string &Bytes,
                           StringRef &Path) {
  if (all_of(Text, isDigit)) {
    constexpr uint64_t MostZeros = 1 << 30;
    uint64_t Count = 0;
    if (Text.getAsInteger(10, Count) || Count > MostZeros)
      return makeError("at most {0} bytes can be bound", MostZeros);
    Bytes.assign(Count, 0);
    return Error::success();
  }
  auto [Prefix, List] = Text.split(':');
  if (std::optional<NumberType> Type = NumberType::parse(Prefix);
      Type && !List.empty())
    return Type->encode(List).moveInto(Bytes);
  auto File = readFile(Text);
  if (!File)
    return File.takeError();
  Bytes = (*File)->getBuffer();
  Path = Text;
  return Error::success();
}

static bool parseNumbers(StringRef Text, char Separator,
                         SmallVectorImpl<uint32_t> &Numbers) {
  Numbers.clear();
  for (StringRef Number : split(Text, Separator))
    if (Number.trim().getAsInteger(10, Numbers.emplace_back()))
      return false;
  return Numbers.size() <= 3;
}

Expected<Dimensions> run::parseDimensions(StringRef Flag, StringRef Text,
                                          uint32_t Missing) {
  SmallVector<uint32_t, 3> Numbers;
  if (!parseNumbers(Text, ',', Numbers))
    return makeError("{0} takes up to three numbers, such as 4,2,1, not '{1}'",
                     Flag, Text);
  Numbers.resize(3, Missing);
  return Dimensions{Numbers[0], Numbers[1], Numbers[2]};
}

static Error parseCount(StringRef Text, uint32_t &Count) {
  if (Text.getAsInteger(10, Count) || !Count)
    return makeError("expected a number above zero");
  return Error::success();
}

static Error checkSave(StringRef Path, ArrayRef<StringRef> Inputs) {
  for (StringRef Input : Inputs)
    if (isSameFile(Path, Input))
      return makeError("{0} is both an input and an output\nnote: give the "
                       "output another name",
                       Input);
  return Error::success();
}

/// With \p Really false, only checks the flags.
static Error write(const BindingFlags &Flags, Arguments &Given, bool Really) {
  SmallVector<OutputFile, 2> Files;
  if (Error E = forEachArgument({"--save", "register=file", Flags.Save}, Given,
                                [&](run::Argument &A, StringRef Path) {
                                  Files.push_back({Path.str(), A.Bytes});
                                  return Error::success();
                                }))
    return E;
  if (Error E = Really ? writeFiles(Files) : Error::success())
    return E;
  return forEachArgument(
      {"--print", "register:type[:columns]", Flags.Print}, Given,
      [&](run::Argument &A, StringRef Text) {
        auto [Name, Width] = Text.split(':');
        std::optional<NumberType> Type = NumberType::parse(Name);
        unsigned Columns = 8;
        if (!Type || (!Width.empty() && Width.getAsInteger(10, Columns)) ||
            !Columns)
          return makeError(
              "expected a type such as f32, i16, u8 or x32, and then "
              "perhaps a number of columns");
        if (A.Bytes.size() % Type->Bytes)
          return makeError("{0} bytes are no whole number of {1}",
                           A.Bytes.size(), Name);
        std::string Lines;
        raw_string_ostream OS(Lines);
        Type->print(OS, Really ? StringRef(A.Bytes) : "", Columns);
        return writeFile("-", Lines);
      });
}

static Error bind(const BindingFlags &Flags, Arguments &Given) {
  std::map<Register, StringRef> Files;
  if (Error E = forEachValue(
          {"--bind", "register=what", Flags.Bind},
          [&](Register Where, StringRef Text) {
            auto [Entry, IsNew] = Given.try_emplace(Where);
            if (!IsNew)
              return makeError("{0} is bound twice", Where.str());
            return Where.isSampler()
                       ? Sampler::parse(Text).moveInto(Entry->second.Sampling)
                       : parseContents(Text, Entry->second.Bytes, Files[Where]);
          }))
    return E;
  // A register may go back to its own file, which updates that in place.
  return forEachValue({"--save", "register=file", Flags.Save},
                      [&](Register Saved, StringRef Path) {
                        std::map<Register, StringRef> Others = Files;
                        Others.erase(Saved);
                        BindingFlags::List Read = Flags.Inputs;
                        append_range(Read, make_second_range(Others));
                        return checkSave(Path, Read);
                      });
}

Expected<Arguments> BindingFlags::readArguments() const {
  using Setter = Error (*)(run::Argument &, StringRef);
  const std::pair<Flag, Setter> Details[] = {
      {{"--size", "register=WxH", Size},
       [](run::Argument &A, StringRef Text) -> Error {
         if (!parseNumbers(Text, 'x', A.Size) || is_contained(A.Size, 0U))
           return makeError("expected a size such as 640x480");
         return Error::success();
       }},
      {{"--format", "register=format", Format},
       [](run::Argument &A, StringRef Text) {
         return TexelFormat::find(Text).moveInto(A.Format);
       }},
      {{"--levels", "register=count", Levels},
       [](run::Argument &A, StringRef Text) {
         return parseCount(Text, A.Levels);
       }},
      {{"--samples", "register=count", Samples},
       [](run::Argument &A, StringRef Text) {
         return parseCount(Text, A.Samples);
       }},
      {{"--mapped", "register=bytes", Mapped},
       [](run::Argument &A, StringRef Text) -> Error {
         if (Text.getAsInteger(10, A.MappedSize))
           return makeError("expected a number of bytes");
         return Error::success();
       }}};
  Arguments Given;
  if (Error E = ::bind(*this, Given))
    return E;
  for (const auto &[Detail, Set] : Details)
    if (Error E = forEachArgument(Detail, Given, Set))
      return E;
  if (Error E = ::write(*this, Given, /*Really=*/false))
    return E;
  return Given;
}

Error BindingFlags::writeResults(Arguments &Given) const {
  return ::write(*this, Given, /*Really=*/true);
}

void run::warnOfUnused(StringRef Program, StringRef Shader,
                       const Arguments &Given) {
  for (const auto &[Where, A] : Given)
    if (!A.IsUsed)
      printDiagnostic(
          errs(), Program, "warning",
          (Shader + ": the shader does not use " + Where.str()).str());
}
