#include "DxilContainer/PipelineStateTables.h"
#include "DxilValidate/Container/PartRules.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace dxc;

using Tables = PipelineStateTables;

static void checkUnusedItems(const Tables &T, Findings &Found) {
  DenseSet<uint64_t> UsedStrings = {T.EntryNameOffset.value_or(UINT32_MAX)};
  BitVector UsedIndices(T.SemanticIndices.size());
  for (const Tables::Element &E : T.Elements) {
    UsedStrings.insert(E.NameOffset);
    UsedIndices.set(E.FirstIndex, E.FirstIndex + E.Rows);
  }
  Found.require(UsedIndices.all(), Rule::UnusedItemInTable, {},
                "nothing in part PSV0 uses its semantic index number {0}",
                UsedIndices.find_first_unset());

  for (size_t At = 0; At < T.Strings.size(); At += T.getString(At).size() + 1) {
    StringRef Text = T.getString(At);
    bool IsFiller = Text.empty() && (At == 0 || T.Strings.size() - At < 4);
    if (!Found.require(IsFiller || UsedStrings.contains(At),
                       Rule::UnusedItemInTable, {},
                       "nothing in part PSV0 uses its string '{0}'", Text))
      return;
  }
}

static void compareElements(const Tables &Stated, const Tables &Derived,
                            const ShaderInfo &Info,
                            function_ref<void(const Twine &)> Differs) {
  if (Stated.Elements.size() != Derived.Elements.size())
    return Differs("the number of signature elements");
  const auto &[Inputs, Outputs, Patch] = Info.Main.IO;
  for (auto [A, B, Element] :
       zip(Stated.Elements, Derived.Elements,
           concat<const SignatureElement>(Inputs, Outputs, Patch)))
    if (A.Properties != B.Properties ||
        Stated.getSemanticIndices(A) != Derived.getSemanticIndices(B) ||
        (Element.Kind == Semantic::Arbitrary &&
         Stated.getString(A.NameOffset) != Derived.getString(B.NameOffset)))
      Differs("signature element '" + Element.Name + "'");
}

static void compare(const Tables &Stated, const Tables &Derived,
                    const ShaderInfo &Info,
                    function_ref<void(const Twine &)> Differs) {
  if (Stated.Header != Derived.Header)
    Differs("the properties of the shader");
  if (Stated.EntryNameOffset &&
      Stated.getString(*Stated.EntryNameOffset) != Info.Main.Name)
    Differs("the name of the entry point");
  if (Stated.Bindings.size() != Derived.Bindings.size())
    Differs("the number of resources");
  else
    for (auto [A, B, R] : zip_equal(Stated.Bindings, Derived.Bindings,
                                    inBindingOrder(Info.Resources)))
      if (A != B)
        Differs("the resource at " + R->describeRegister());
  compareElements(Stated, Derived, Info, Differs);
  if (Stated.Dependencies != Derived.Dependencies)
    Differs("what the outputs depend on");
}

void dxc::checkPipelineState(StringRef StatedBytes, StringRef DerivedBytes,
                             const ShaderInfo &Info, Findings &Found) {
  if (StatedBytes == DerivedBytes)
    return;
  Expected<Tables> Stated = Tables::parse(StatedBytes);
  if (!Stated)
    return Found.add(Rule::ContentInvalid, {}, "part PSV0 is corrupted: {0}",
                     toString(Stated.takeError()));
  Expected<Tables> Derived = Tables::parse(DerivedBytes);
  if (!Derived)
    return Found.add(Rule::PartMatches, {},
                     "no PSV0 part can describe this program: {0}",
                     toString(Derived.takeError()));

  if (Stated->Header.size() != Derived->Header.size())
    return Found.add(Rule::ContentMatches, {},
                     "the header of part PSV0 has {0} bytes, and for validator "
                     "{1} it must have {2}",
                     Stated->Header.size(), Info.Validator.getAsString(),
                     Derived->Header.size());
  // The header alone decides how long the last table is.
  if (Stated->Header == Derived->Header &&
      Stated->Dependencies.size() != Derived->Dependencies.size())
    return Found.add(Rule::ContentInvalid, {},
                     "part PSV0 does not end where its tables do");

  checkUnusedItems(*Stated, Found);
  unsigned Differences = 0;
  compare(*Stated, *Derived, Info, [&](const Twine &What) {
    ++Differences;
    Found.add(Rule::ContentMatches, {},
              "part PSV0 and the program disagree about {0}", What.str());
  });
  Found.require(Differences == 0, Rule::PartMatches, {},
                "part PSV0 does not describe the program");
}
