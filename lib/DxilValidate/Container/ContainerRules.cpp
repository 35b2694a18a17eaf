#include "DxilValidate/Container/ContainerRules.h"

#include "DXIL/ShaderFlags.h"
#include "DXIL/ViewIdState.h"
#include "DxilContainer/ByteReader.h"
#include "DxilContainer/ByteWriter.h"
#include "DxilContainer/Program.h"
#include "DxilIO/Parts/CarriedParts.h"
#include "DxilIO/Parts/LibraryData.h"
#include "DxilIO/Parts/PipelineState.h"
#include "DxilIO/Parts/SignatureParts.h"
#include "DxilValidate/Container/PartRules.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace dxc;

/// Reflection as shader model 5 had it, which nothing checks.
constexpr StringLiteral ResourceDefinitionsPart = "RDEF";

static void checkRepeats(ArrayRef<Part> Parts, Findings &Found) {
  StringMap<unsigned> Counts;
  for (const Part &P : Parts)
    if (++Counts[P.Name] == 2)
      Found.add(Rule::PartRepeated, {}, "there is a second {0} part",
                P.getPrintableName());
}

static bool checkProgramHeaders(const Container &C, Findings &Found) {
  for (StringRef Name : {ProgramPart, DebugProgramPart})
    if (const Part *P = C.find(Name)) {
      Expected<Program> Parsed = Program::parse(*P);
      if (!Parsed) {
        Found.add(Rule::ContentInvalid, {}, "{0}",
                  toString(Parsed.takeError()));
        return false;
      }
      Found.require(Parsed->Bitcode.size() % 4 == 0, Rule::Unreadable, {},
                    "the bitcode of part {0} is not of whole words", Name);
    }
  return true;
}

std::optional<Container> dxc::checkContainerFrame(StringRef Bytes,
                                                  Findings &Found) {
  Expected<Container> C = Container::parseFrame(Bytes);
  if (!C) {
    Found.add(Rule::ContentInvalid, {}, "{0}", toString(C.takeError()));
    return std::nullopt;
  }
  Found.require(!C->HasGaps, Rule::ContentInvalid, {},
                "the container has bytes that belong to no part");
  checkRepeats(C->Parts, Found);
  if (!checkProgramHeaders(*C, Found))
    return std::nullopt;
  if (C->find(ProgramPart))
    return *C;

  if (C->Parts.size() == 1 && C->find(RootSignaturePart)) {
    checkRootSignaturePart(C->Parts.front().Bytes, nullptr, Found);
    return *C;
  }
  Error Why = getProgram(*C).takeError();
  Found.add(Rule::PartMissing, {}, "{0}",
            Why ? toString(std::move(Why)) : "the container has no DXIL part");
  return std::nullopt;
}

/// The numbers of the version, then at most two strings, padded with zeros.
static bool isCompilerVersion(StringRef Bytes) {
  constexpr size_t NumbersSize = 12;
  ByteReader In(Bytes);
  In.bytes(NumbersSize);
  StringRef Strings = In.bytes(In.u32());
  if (In.overran() || Bytes.size() % 4)
    return false;
  return (Strings.empty() || Strings.back() == 0) && Strings.count('\0') <= 2 &&
         In.rest().size() < 4 && In.rest().count('\0') == In.rest().size();
}

static bool isAllowed(StringRef Name, ShaderModel Model) {
  if (Name == RuntimeDataPart || Name == CompilerVersionPart)
    return Model.isLibrary();
  if (is_contained({InputSignaturePart, OutputSignaturePart, PatchSignaturePart,
                    PipelineStatePart, RootSignaturePart},
                   Name))
    return !Model.isLibrary();
  return isCompilerPart(Name) || Name == PrivatePart ||
         Name == ResourceDefinitionsPart;
}

/// The rules that need no module. False if \p P has no place in the container.
static bool checkAlone(const Part &P, ShaderModel Model, Findings &Found) {
  if (!Found.require(isAllowed(P.Name, Model), Rule::PartInvalid, {},
                     "the container of a {0} program cannot have a part '{1}'",
                     Model.getProfile(), P.getPrintableName()))
    return false;
  if (P.Name == CompilerVersionPart)
    Found.require(isCompilerVersion(P.Bytes), Rule::PartInvalid, {},
                  "part {0} is not a compiler's version", P.Name);
  return true;
}

namespace {
class PartChecker {
public:
  PartChecker(const Container &C, Module &M, const ShaderInfo &Info,
              Findings &Found)
      : C(C), M(M), Info(Info), Found(Found) {}

  void checkPresence();
  void checkContent(const Part &P);

private:
  void compare(const Part &P, StringRef What, StringRef Derived);
  bool succeeded(const Part &P, Rule Otherwise, Error E);
  void checkSignature(const Part &P, SignatureKind Kind, StringRef What);
  void checkProgramHeader(const Part &P);
  void checkLibraryData(const Part &P);

  const Container &C;
  Module &M;
  const ShaderInfo &Info;
  Findings &Found;
};
} // namespace

void PartChecker::checkPresence() {
  SmallVector<StringRef, 5> Needed = {RuntimeDataPart};
  if (!Info.Model.isLibrary())
    Needed = {FeaturesPart, InputSignaturePart, OutputSignaturePart,
              PipelineStatePart};
  if (!Info.Main.IO[PatchSignature].empty())
    Needed.push_back(PatchSignaturePart);
  for (StringRef Name : Needed)
    Found.require(C.find(Name), Rule::PartMissing, {},
                  "the container has no {0} part, which a {1} program needs",
                  Name, Info.Model.getProfile());
}

void PartChecker::compare(const Part &P, StringRef What, StringRef Derived) {
  const char *Differs = mismatch(P.Bytes, Derived).first;
  Found.require(P.Bytes == Derived, Rule::PartMatches, {},
                "part {0} does not state the program's {1}: it differs from "
                "its byte {2} on",
                P.Name, What, Differs - P.Bytes.begin());
}

bool PartChecker::succeeded(const Part &P, Rule Otherwise, Error E) {
  if (!E)
    return true;
  Found.add(Otherwise, {}, "part {0}: {1}", P.Name, toString(std::move(E)));
  return false;
}

void PartChecker::checkSignature(const Part &P, SignatureKind Kind,
                                 StringRef What) {
  bool HasIt =
      Kind != PatchSignature ||
      is_contained({Stage::Hull, Stage::Domain, Stage::Mesh}, Info.Model.Kind);
  if (Found.require(HasIt, Rule::PartMatches, {},
                    "there is a {0} part, and a {1} shader has no {2}", P.Name,
                    getStageName(Info.Model.Kind), What))
    compare(P, What, writeSignaturePart(Info, Kind));
}

void PartChecker::checkProgramHeader(const Part &P) {
  Program Header = cantFail(Program::parse(P));
  Found.require(Header.Major == 6 && Header.Minor == Info.Model.Minor,
                Rule::ProgramVersion, {},
                "the header of part {0} says shader model {1}.{2}, and the "
                "program is for {3}",
                P.Name, Header.Major, Header.Minor, Info.Model.getProfile());
  Found.require(Header.Stage == unsigned(Info.Model.Kind), Rule::ProgramVersion,
                {},
                "the header of part {0} names another stage than that of the "
                "program, which is for {1}",
                P.Name, Info.Model.getProfile());
}

void PartChecker::checkLibraryData(const Part &P) {
  std::vector<Subobject> Subobjects;
  if (!succeeded(P, Rule::PartMatches, readSubobjects(M).moveInto(Subobjects)))
    return;
  // As a rule the program is stripped of them, and only this part has them.
  if (Subobjects.empty()) {
    if (!succeeded(P, Rule::PartMatches,
                   parseSubobjects(P).moveInto(Subobjects)))
      return;
    writeSubobjects(M, Subobjects);
  }
  StringSet<> Names;
  for (const Subobject &S : Subobjects)
    Found.require(Names.insert(S.Name).second, Rule::PartMatches, {},
                  "part {0} has two subobjects named '{1}'", P.Name, S.Name);
  std::string Derived;
  if (succeeded(P, Rule::PartMatches,
                writeLibraryData(M, Info).moveInto(Derived)))
    compare(P, "functions and resources", Derived);
}

void PartChecker::checkContent(const Part &P) {
  if (!checkAlone(P, Info.Model, Found))
    return;
  if (P.Name == ProgramPart || P.Name == DebugProgramPart) {
    checkProgramHeader(P);
  } else if (P.Name == FeaturesPart) {
    compare(P, "features",
            ByteWriter().u64(getFeatures(Info.Main.Flags)).str());
  } else if (P.Name == InputSignaturePart) {
    checkSignature(P, InputSignature, "input signature");
  } else if (P.Name == OutputSignaturePart) {
    checkSignature(P, OutputSignature, "output signature");
  } else if (P.Name == PatchSignaturePart) {
    checkSignature(P, PatchSignature, "patch constant or primitive signature");
  } else if (P.Name == PipelineStatePart) {
    std::string Derived;
    if (succeeded(
            P, Rule::PartMatches,
            writePipelineState(M, Info, Leniency::Lenient).moveInto(Derived)))
      checkPipelineState(P.Bytes, Derived, Info, Found);
  } else if (P.Name == RuntimeDataPart) {
    checkLibraryData(P);
  } else if (P.Name == RootSignaturePart) {
    checkRootSignaturePart(P.Bytes, &Info, Found);
  } else if (P.Name == HashPart) {
    succeeded(P, Rule::PartInvalid, ShaderHash::parse(P).takeError());
  }
}

void dxc::checkContainerParts(const Container &C, Module &M,
                              const ShaderInfo &Info, Findings &Found) {
  PartChecker Checker(C, M, Info, Found);
  Checker.checkPresence();
  checkViewIdSizes(M, Info, Found);
  StringSet<> Seen;
  for (const Part &P : C.Parts)
    if (Seen.insert(P.Name).second)
      Checker.checkContent(P);
}

bool dxc::checkViewIdSizes(const Module &M, const ShaderInfo &Info,
                           Findings &Found) {
  return Found.require(Info.Model.isLibrary() ||
                           !errorToBool(ViewIdState::read(M, Info).takeError()),
                       Rule::StaleViewIdState, {});
}

void dxc::checkCarriedParts(const Module &M, const ShaderInfo &Info,
                            Findings &Found) {
  // The writer reports a malformed list.
  if (auto Carried = expectedToOptional(CarriedParts::read(M))) {
    checkRepeats(Carried->Parts, Found);
    for (const Part &P : Carried->Parts)
      checkAlone(P, Info.Model, Found);
  }
  if (!Info.RootSignature.empty() &&
      Found.require(!Info.Model.isLibrary(), Rule::PartInvalid, {},
                    "a library can have root signatures only as subobjects"))
    checkRootSignaturePart(Info.RootSignature, &Info, Found);
}
