// What each system value is, where it may be, and what type it has.
#ifndef DXC_LIB_DXIL_SYSTEMVALUES_H
#define DXC_LIB_DXIL_SYSTEMVALUES_H

#include "DXIL/Signatures.h"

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

enum class Scalars : uint8_t { Any, Floats, Unsigned, Uint32, Int32, Bools };

struct SystemValueInfo {
  Semantic Kind;
  llvm::StringLiteral Name;
  Scalars Type;
  /// Zero for any number.
  uint8_t Columns;
  ElementUse Use;
};

/// Null where \p Kind is arbitrary or forbidden.
const SystemValueInfo *findSystemValue(Semantic Kind, Stage Of,
                                       SignatureKind In);

ElementUse getElementUse(Semantic Kind, Stage Of, SignatureKind In);

/// False for the system values that only ops give.
bool canBeInSignature(Semantic Kind);

/// The kind of an element decides, not its name. So this gives each system
/// value its own name, and makes it arbitrary where it has no meaning.
void resolveSemantics(Signatures &All, Stage Of);

} // namespace dxc

#endif
