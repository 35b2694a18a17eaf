#include "DxilPasses/Optimize/Settings.h"
#include "DXIL/ShaderInfo.h"
#include "Support/Error.h"
#include "Support/NearMatches.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

SettingParser::SettingParser(ArrayRef<Resource> All,
                             TypeAnnotations TypeAnnotations,
                             const DataLayout &DL)
    : Annotations(std::move(TypeAnnotations)), DL(DL) {
  for (const Resource &R : All)
    if (R.Class == ResourceClass::CBuffer)
      KnowsAllBuffers &= Annotations.Structs.contains(R.getStructType());
  copy_if(All, std::back_inserter(Resources), isSettable);
  for (const Resource &R : Resources) {
    BufferMembers Buffer(R, Annotations, DL);
    if (std::optional<BufferMember> Contents = Buffer.getContents())
      for (const BufferMember &Member : Buffer.getVisibleMembers(*Contents))
        Variables.emplace(Member.Name, Variable{&R, Member});
  }
}

Expected<std::unique_ptr<SettingParser>> SettingParser::read(const Module &M) {
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  return read(M, Info->Resources);
}

Expected<std::unique_ptr<SettingParser>>
SettingParser::read(const Module &M, ArrayRef<Resource> Resources) {
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(M);
  if (!Annotations)
    return Annotations.takeError();
  return std::unique_ptr<SettingParser>(
      new SettingParser(Resources, std::move(*Annotations), M.getDataLayout()));
}

std::string SettingParser::listCandidates(StringRef Name) const {
  std::vector<SettableMember> Members =
      listSettable(Resources, Annotations, DL);
  if (Members.empty())
    return "the shader uses no cbuffer with such members, or its reflection "
           "was stripped";
  constexpr size_t MostListed = 32;
  auto Paths = to_vector<16>(map_range(
      Members, [](const SettableMember &M) { return StringRef(M.Path); }));
  SmallVector<std::string, 16> Described;
  for (StringRef Path : findNearest(Name, Paths, MostListed))
    Described.push_back(Members[find(Paths, Path) - Paths.begin()].Type + " " +
                        Path.str());
  return "the candidates are " + join(Described, ", ") +
         (Members.size() > MostListed ? ", and more" : "");
}

static StringRef takeIdentifier(StringRef &Name) {
  StringRef Word = Name.take_front(Name.find_first_of(".["));
  Name = Name.drop_front(Word.size());
  return Word;
}

/// Takes `member` or `Buffer.member` off \p Name.
Expected<const SettingParser::Variable &>
SettingParser::takeVariable(StringRef &Name) const {
  StringRef Whole = Name, First = takeIdentifier(Name);
  if (StringRef Rest = Name; Rest.consume_front("."))
    for (const auto &[Own, V] :
         make_range(Variables.equal_range(takeIdentifier(Rest))))
      if (V.Buffer->Name == First) {
        Name = Rest;
        return V;
      }
  auto [Found, End] = Variables.equal_range(First);
  if (Found == End)
    return makeError("no cbuffer has a member '{0}'\nnote: {1}", Whole,
                     listCandidates(Whole));
  // In one buffer, the first hides those of base classes.
  auto Other = std::find_if(Found, End, [Own = Found->second.Buffer](auto &V) {
    return V.second.Buffer != Own;
  });
  if (Other != End)
    return makeError(
        "'{0}' is in more than one cbuffer\nnote: write {1}.{0} or {2}.{0}",
        Whole, Found->second.Buffer->Name, Other->second.Buffer->Name);
  return Found->second;
}

bool SettingParser::knows(StringRef Setting) const {
  StringRef Name = Setting.split('=').first.trim(), Rest = Name;
  // A name that is in two cbuffers cannot be taken.
  return Variables.count(takeIdentifier(Rest)) ||
         !errorToBool(takeVariable(Name).takeError());
}

/// Takes one component's name off \p Swizzle: x or r, or _m00 or _11.
static std::optional<BufferMember> takeComponent(const BufferMember &Whole,
                                                 StringRef &Swizzle) {
  if (Whole.Kind == BufferMember::Matrix) {
    char First = Swizzle.consume_front("_m") ? '0' : '1';
    if ((First == '1' && !Swizzle.consume_front("_")) || Swizzle.size() < 2)
      return std::nullopt;
    std::optional<BufferMember> Row = Whole.getElement(Swizzle[0] - First);
    int Column = Swizzle[1] - First;
    Swizzle = Swizzle.drop_front(2);
    return Row ? Row->getElement(Column) : Row;
  }
  size_t Index = std::min(StringRef("xyzw").find(Swizzle.front()),
                          StringRef("rgba").find(Swizzle.front()));
  Swizzle = Swizzle.drop_front();
  if (Whole.Kind == BufferMember::Scalar && Index == 0)
    return Whole;
  return Whole.getElement(Index);
}

namespace {
/// What a name stands for. Only a swizzle has several parts.
struct Target {
  SmallVector<BufferMember, 1> Parts;
  bool IsIndexable = false;
};
} // namespace

/// The parts of \p Whole that \p Word, which follows a dot, names.
static SmallVector<BufferMember, 1>
selectParts(BufferMembers &Buffer, const BufferMember &Whole, StringRef Word) {
  if (!Whole.Extents.empty())
    return {};
  for (const BufferMember &Member : Buffer.getVisibleMembers(Whole))
    if (Member.Name == Word)
      return {Member};
  SmallVector<BufferMember, 1> Parts;
  while (!Word.empty()) {
    std::optional<BufferMember> Component = takeComponent(Whole, Word);
    if (!Component)
      return {};
    Parts.push_back(*Component);
  }
  return Parts;
}

static bool isIndexable(const BufferMember &Member) {
  return !Member.Extents.empty() || Member.Kind == BufferMember::Matrix;
}

/// Follows \p Rest, the end of \p Name, from \p Variable.
static Expected<Target> findTarget(BufferMembers &Buffer,
                                   const BufferMember &Variable, StringRef Name,
                                   StringRef Rest) {
  Target Found{{Variable}};
  while (!Rest.empty()) {
    StringRef Done = Name.drop_back(Rest.size()), Step = Rest;
    BufferMember Whole = Found.Parts.pop_back_val();
    Found.IsIndexable |= isIndexable(Whole);
    if (!Found.Parts.empty())
      return makeError("nothing can follow the swizzle {0}", Done);
    if (uint64_t Index = 0; Rest.consume_front("[") &&
                            !Rest.consumeInteger(10, Index) &&
                            Rest.consume_front("]")) {
      if (std::optional<BufferMember> Element = Whole.getElement(Index))
        Found.Parts = {*Element};
    } else if (Rest == Step && Rest.consume_front(".")) {
      Found.Parts = selectParts(Buffer, Whole, takeIdentifier(Rest));
    }
    if (Found.Parts.empty())
      return makeError("{0}, a {1}, has no {2}", Done, Whole.describeType(),
                       Step);
  }
  return Found;
}

static const fltSemantics *getSemantics(const BufferMember &Scalar) {
  if (Scalar.Component < ComponentType::F16 ||
      Scalar.Component > ComponentType::UNormF64)
    return nullptr;
  if (Scalar.ComponentSize == 2)
    return &APFloat::IEEEhalf();
  return Scalar.ComponentSize == 4 ? &APFloat::IEEEsingle()
                                   : &APFloat::IEEEdouble();
}

static std::optional<uint64_t> parseComponent(const BufferMember &Scalar,
                                              StringRef Text) {
  if (Scalar.Component == ComponentType::I1) {
    if (!is_contained({"true", "false", "1", "0"}, Text))
      return std::nullopt;
    return Text == "true" || Text == "1";
  }
  if (const fltSemantics *Semantics = getSemantics(Scalar)) {
    if (!Text.ends_with("inf"))
      Text.consume_back("f");
    APFloat Real(*Semantics);
    std::optional<APFloat::opStatus> Status = expectedToOptional(
        Real.convertFromString(Text, RoundingMode::NearestTiesToEven));
    if (!Status || *Status & APFloat::opOverflow)
      return std::nullopt;
    return Real.bitcastToAPInt().getZExtValue();
  }
  unsigned Bits = 8 * Scalar.ComponentSize;
  if (is_contained({ComponentType::I16, ComponentType::I32, ComponentType::I64},
                   Scalar.Component)) {
    int64_t Signed = 0;
    if (Text.getAsInteger(0, Signed) || !isIntN(Bits, Signed))
      return std::nullopt;
    return Signed;
  }
  uint64_t Unsigned = 0;
  Text.consume_back("u");
  if (Text.getAsInteger(0, Unsigned) || !isUIntN(Bits, Unsigned))
    return std::nullopt;
  return Unsigned;
}

/// Gives each component of \p Member the next of \p Values. False if one is
/// missing or wrong, or \p Member has something else than numbers.
static bool fill(BufferMembers &Buffer, const BufferMember &Member,
                 bool IsIndexable, ArrayRef<StringRef> &Values,
                 FixedRows &Rows) {
  if (Values.empty() || Member.hasBitFields() ||
      Member.ComponentSize > sizeof(uint64_t))
    return false;
  size_t Count = Values.size();
  IsIndexable |= isIndexable(Member);
  if (Member.Extents.empty() && Member.Kind == BufferMember::Scalar) {
    std::optional<uint64_t> Bits =
        parseComponent(Member, Values.consume_front().trim(" (){}"));
    for (uint32_t I = 0; Bits && I != Member.ComponentSize; ++I) {
      FixedRow &Row = Rows[(Member.Offset + I) / CBufferRowBytes];
      Row.Bytes[(Member.Offset + I) % CBufferRowBytes] = *Bits >> 8 * I;
      Row.IsIndexable |= IsIndexable;
    }
    return Bits.has_value();
  }
  if (Member.Extents.empty())
    for (const BufferMember &Field : Buffer.getNamedMembers(Member))
      if (!fill(Buffer, Field, IsIndexable, Values, Rows))
        return false;
  for (uint64_t I = 0; auto Element = Member.getElement(I); ++I)
    if (!fill(Buffer, *Element, IsIndexable, Values, Rows))
      return false;
  return Values.size() != Count;
}

Error SettingParser::add(StringRef Setting, FixedBuffers &Fixed) {
  StringRef Name = Setting.split('=').first.trim();
  StringRef Value = Setting.split('=').second.trim();
  if (Value.empty())
    return makeError("a value is missing\nnote: write NAME=VALUE");
  StringRef Rest = Name;
  Expected<const Variable &> V = takeVariable(Rest);
  if (!V)
    return V.takeError();
  BufferMembers Buffer(*V->Buffer, Annotations, DL);
  Expected<Target> Found = findTarget(Buffer, V->Member, Name, Rest);
  if (!Found)
    return Found.takeError();

  SmallVector<StringRef, 4> Components;
  Value.split(Components, ',');
  ArrayRef<StringRef> Left = Components;
  auto Fill = [&](const BufferMember &Part) {
    return fill(Buffer, Part, Found->IsIndexable, Left, Fixed[V->Buffer->Name]);
  };
  if (all_of(Found->Parts, Fill) && Left.empty())
    return Error::success();
  const BufferMember &First = Found->Parts.front();
  if (First.hasBitFields())
    return makeError("a bit field cannot be set");
  size_t Count = Found->Parts.size();
  return makeError("'{0}' is not a value for {1}.{2}{3}, a {4}{5}\nnote: {6}",
                   Value, V->Buffer->Name, V->Member.Name, Rest,
                   First.describeType(), Count > 1 ? utostr(Count) : "",
                   listCandidates(Name));
}

Expected<FixedBuffers> SettingParser::parse(ArrayRef<std::string> Settings) {
  FixedBuffers Fixed;
  for (const std::string &Setting : Settings)
    if (Error E = add(Setting, Fixed))
      return addContext("cannot set " + Setting, std::move(E));
  return Fixed;
}
