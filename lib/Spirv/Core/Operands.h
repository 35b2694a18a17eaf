// Which words of an instruction are ids.
#ifndef DXC_LIB_SPIRV_CORE_OPERANDS_H
#define DXC_LIB_SPIRV_CORE_OPERANDS_H

#include "Spirv/Core/Module.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace dxc::spirv {

enum class OperandShape : uint8_t { Right, TooFewWords, TooManyWords };

/// Calls \p Visit with the index in operands() of each id. From an unknown
/// opcode, enumerant or instruction set onwards, any word may be an id, and
/// is visited with Certain false.
OperandShape
forEachId(const Module &M, Instruction Inst,
          llvm::function_ref<void(size_t Index, bool Certain)> Visit);

/// The number of words in each case value of an OpSwitch; 0 if unknown.
unsigned caseWords(const Module &M, Instruction Switch);

/// Calls \p Visit with each label that \p Inst branches to or declares as a
/// merge block or continue target.
void forEachTarget(const Module &M, Instruction Inst,
                   llvm::function_ref<void(Id)> Visit);

} // namespace dxc::spirv

#endif
