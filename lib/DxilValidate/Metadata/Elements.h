// The elements of signatures, as the validator sees them.
#ifndef DXC_LIB_DXILVALIDATE_METADATA_ELEMENTS_H
#define DXC_LIB_DXILVALIDATE_METADATA_ELEMENTS_H

#include "DxilValidate/Subject.h"

namespace dxc {

/// What an element is in the signature that holds it.
enum class ElementUse : uint8_t {
  Forbidden,
  /// A user's value, even if it has a system value's name.
  Arbitrary,
  SystemValue,
  /// Made by the hardware when the stage before does not write it.
  Generated,
  ClipOrCull,
  TessFactor,
  Target,
  /// It has no register.
  Unpacked,
};

ElementUse getElementUse(Semantic Kind, Stage Of, SignatureKind In);

/// Arbitrary or Invalid where \p Kind has no special meaning, or is forbidden.
Semantic getEffectiveSemantic(Semantic Kind, Stage Of, SignatureKind In);

/// The name, type and index of one element.
void checkElement(Subject &S, const EntryPoint &Entry, SignatureKind In,
                  const SignatureElement &E);

/// The registers of the elements of one signature.
void checkPacking(Subject &S, const EntryPoint &Entry, SignatureKind In);

inline bool isInterpolated(Interpolation Mode) {
  return Mode >= Interpolation::Linear && Mode < Interpolation::Invalid;
}

/// Reports the rules that one element breaks.
struct ElementRules {
  Findings &Found;
  const EntryPoint &Entry;
  SignatureKind In;
  const SignatureElement &Element;

  /// Returns \p Holds.
  bool require(bool Holds, Rule Broken) const;
};

} // namespace dxc

#endif
