// The elements of signatures, as the validator sees them.
#ifndef DXC_LIB_DXILVALIDATE_METADATA_ELEMENTS_H
#define DXC_LIB_DXILVALIDATE_METADATA_ELEMENTS_H

#include "DXIL/SystemValues.h"
#include "DxilValidate/Subject.h"

namespace dxc {

/// Invalid where \p Kind is forbidden.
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
