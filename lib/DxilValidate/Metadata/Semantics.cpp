// The rules about one element of a signature.
#include "DxilValidate/Metadata/Elements.h"

using namespace llvm;
using namespace dxc;

Semantic dxc::getEffectiveSemantic(Semantic Kind, Stage Of, SignatureKind In) {
  return getElementUse(Kind, Of, In) == ElementUse::Forbidden
             ? Semantic::Invalid
             : Kind;
}

static bool isInteger(ComponentType T) {
  return T >= ComponentType::I1 && T <= ComponentType::U64;
}

static bool isFloat(ComponentType T) {
  return T >= ComponentType::F16 && T <= ComponentType::UNormF64;
}

static bool hasType(const SignatureElement &E, const SystemValueInfo &V) {
  if (getComponentInfo(E.Type).Bits > 32 ||
      (V.Columns && E.Columns != V.Columns))
    return false;
  switch (V.Type) {
  case Scalars::Any:
    return true;
  case Scalars::Floats:
    return isFloat(E.Type);
  case Scalars::Unsigned:
    return E.Type == ComponentType::U32 || E.Type == ComponentType::U16;
  case Scalars::Uint32:
    return E.Type == ComponentType::U32;
  case Scalars::Int32:
    return E.Type == ComponentType::U32 || E.Type == ComponentType::I32;
  case Scalars::Bools:
    return E.Type == ComponentType::I1;
  }
  llvm_unreachable("unknown kind of scalar");
}

static void checkSystemValue(const ElementRules &Rules,
                             const SignatureElement &E,
                             const SystemValueInfo &V) {
  constexpr uint64_t Targets = 8;
  Rules.require(hasType(E, V), Rule::SemanticCompType);
  if (V.Use == ElementUse::Target) {
    for (auto [Row, Index] : enumerate(E.Indices))
      Rules.require(Index == E.StartRow + Row, Rule::PSTargetIndexMatchesRow);
    Rules.require(E.StartColumn == 0, Rule::PSTargetCol0);
    Rules.require(E.StartRow + uint64_t(E.Rows) <= Targets,
                  Rule::SemanticIndexMax);
    Rules.require(E.Rows <= 1, Rule::NoPSOutputIdx);
    return;
  }
  if (V.Use == ElementUse::ClipOrCull)
    return;

  bool IsBarycentrics = V.Kind == Semantic::Barycentrics;
  unsigned MaxIndex = IsBarycentrics ? 1 : 0;
  Rules.require(E.Indices.front() <= MaxIndex, Rule::SemanticIndexMax);
  Rules.require(E.Rows <= 1 || V.Use == ElementUse::TessFactor,
                Rule::SystemValueRows);
  if (IsBarycentrics) {
    Rules.require(isInterpolated(E.Mode), Rule::BarycentricsInterpolation);
    Rules.require(E.Columns == 3, Rule::BarycentricsFloat3);
  }
}

void dxc::checkElement(Subject &S, const EntryPoint &Entry, SignatureKind In,
                       const SignatureElement &E) {
  ElementRules Rules{S.Found, Entry, In, E};
  Rules.require(!E.Name.empty() && E.Name.size() <= 64, Rule::SemanticLen);
  Rules.require(isInteger(E.Type) || isFloat(E.Type), Rule::SignatureCompType);
  Rules.require(E.Mode != Interpolation::Invalid, Rule::InterpModeValid);
  Rules.require(!isInteger(E.Type) || !isInterpolated(E.Mode),
                Rule::IntegerInterpMode);
  Rules.require(E.Rows, Rule::SignatureOutOfRange);
  Rules.require(E.Columns, Rule::EmptyElement);
  // PSV0 has no count for them but that of the rows.
  S.Found.require(
      E.Indices.size() == E.Rows, Rule::ContentMatches, *Entry.Function,
      "signature element '{0}' has {1} rows and {2} semantic indices", E.Name,
      E.Rows, E.Indices.size());

  ElementUse Use = getElementUse(E.Kind, Entry.Kind, In);
  if (Use == ElementUse::Forbidden) {
    Rules.require(false, Rule::SemanticForStage);
    Rules.require(canBeInSignature(E.Kind), Rule::SemaKindValid);
  } else if (Use == ElementUse::Unpacked) {
    Rules.require(!E.isAllocated(), Rule::SemanticShouldNotBeAllocated);
  } else {
    Rules.require(E.isAllocated(), Rule::SemanticShouldBeAllocated);
  }
  if (const SystemValueInfo *V = findSystemValue(E.Kind, Entry.Kind, In))
    checkSystemValue(Rules, E, *V);
}
