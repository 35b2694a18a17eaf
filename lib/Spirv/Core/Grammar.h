// What the Khronos grammar says about opcodes and enumerations, together with
// the draft SPV_INTEL_joint_matrix, which it lacks.
#ifndef DXC_LIB_SPIRV_CORE_GRAMMAR_H
#define DXC_LIB_SPIRV_CORE_GRAMMAR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <spirv/unified1/spirv.hpp11>

namespace dxc::spirv {

using spv::Op;

enum class OperandKind : uint8_t {
  Id,
  ScopeId,
  SemanticsId,
  Literal,
  String,
  Number,         ///< As wide as the result type.
  ExtendedOpcode, ///< Of OpExtInst; its set defines the operands that follow.
  Opcode,         ///< Of OpSpecConstantOp; its operands follow.
  Case,           ///< Of OpSwitch: a number as wide as the selector, and an id.
  IdAndLiteral,
  TwoIds,
  Enum,
  Mask,
};

enum class Quantifier : uint8_t { One, Optional, Many };

struct OperandInfo {
  OperandKind Kind;
  Quantifier Count;
  uint8_t Enumeration; ///< For Enum and Mask.

  bool isId() const { return Kind <= OperandKind::SemanticsId; }
};

/// An opcode, an enumerant or an extended instruction.
struct GrammarEntry {
  llvm::StringLiteral Name;
  uint32_t Value;
  bool HasType;
  bool HasResult;
  /// Without the result and its type.
  llvm::ArrayRef<OperandInfo> Operands;
  /// The first of the capabilities that allow it; for a capability, the one
  /// that it implies.
  std::optional<spv::Capability> Capability;
  /// Empty if some version of core SPIR-V has it.
  llvm::StringLiteral Extension;
};

struct Enumeration {
  llvm::StringLiteral Name;
  llvm::ArrayRef<GrammarEntry> Entries; ///< Sorted by value.

  /// Null if there is none.
  const GrammarEntry *find(uint32_t Value) const;
  const GrammarEntry *find(llvm::StringRef EntryName) const;
  /// The number, if it has no name.
  std::string nameOf(uint32_t Value) const;
};

/// Null if the opcode is unknown.
const GrammarEntry *findOpcode(Op Opcode);
const GrammarEntry *findOpcode(llvm::StringRef Name);
std::string opcodeName(Op Opcode);

/// \p Name is an operand kind such as "BuiltIn", "OpenCL.std" or
/// "GLSL.std.450".
const Enumeration &enumeration(llvm::StringRef Name);
const Enumeration &enumeration(const OperandInfo &Operand);

} // namespace dxc::spirv

#endif
