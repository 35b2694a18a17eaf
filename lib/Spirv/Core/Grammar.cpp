#include "Spirv/Core/Grammar.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::spirv;

namespace {
#include "Grammar.inc"
} // namespace

template <typename Range>
static auto findNamed(const Range &Entries, StringRef Name) {
  auto Found = find_if(Entries, [&](const auto &E) { return E.Name == Name; });
  return Found == std::end(Entries) ? nullptr : &*Found;
}

const GrammarEntry *Enumeration::find(uint32_t Value) const {
  const GrammarEntry *Found = partition_point(
      Entries, [&](const GrammarEntry &E) { return E.Value < Value; });
  return Found != Entries.end() && Found->Value == Value ? Found : nullptr;
}

const GrammarEntry *Enumeration::find(StringRef EntryName) const {
  return findNamed(Entries, EntryName);
}

std::string Enumeration::nameOf(uint32_t Value) const {
  const GrammarEntry *Entry = find(Value);
  return Entry ? Entry->Name.str() : std::to_string(Value);
}

const GrammarEntry *spirv::findOpcode(Op Opcode) {
  auto Index = static_cast<size_t>(Opcode);
  if (Index >= std::size(RowOfOpcode) || RowOfOpcode[Index] < 0)
    return nullptr;
  return &Opcodes[RowOfOpcode[Index]];
}

const GrammarEntry *spirv::findOpcode(StringRef Name) {
  return findNamed(Opcodes, Name);
}

std::string spirv::opcodeName(Op Opcode) {
  const GrammarEntry *Entry = findOpcode(Opcode);
  return Entry ? Entry->Name.str()
               : "opcode " + std::to_string(static_cast<unsigned>(Opcode));
}

const Enumeration &spirv::enumeration(StringRef Name) {
  const Enumeration *Found = findNamed(Enumerations, Name);
  assert(Found && "the grammar has no such enumeration");
  return *Found;
}

const Enumeration &spirv::enumeration(const OperandInfo &Operand) {
  return Enumerations[Operand.Enumeration];
}
