// A SPIR-V module that is cheap to read, edit and write: lists of small views
// of words, and a table from each id to its definition.
#ifndef DXC_LIB_SPIRV_CORE_MODULE_H
#define DXC_LIB_SPIRV_CORE_MODULE_H

#include "Spirv/Core/Grammar.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"

#include <array>
#include <vector>

namespace dxc::spirv {

using Id = uint32_t;

/// SPIR-V's universal limit; every id is below it.
constexpr Id MaxIdBound = 0x3FFFFF;
constexpr size_t MaxInstructionWords = 0xFFFF;

constexpr uint32_t makeVersion(unsigned Major, unsigned Minor) {
  return Major << 16 | Minor << 8;
}

/// Operands on their way into an instruction. Braces take ids, numbers,
/// enumerants, strings and lists of words: `{Target, spv::Decoration::Offset,
/// 4}`, `{Base, Indices}`.
class Words : public llvm::SmallVector<uint32_t, 8> {
public:
  template <typename... Ts> Words(const Ts &...Values) { (add(Values), ...); }

  template <typename T> void add(const T &Value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      push_back(static_cast<uint32_t>(Value));
    else if constexpr (std::is_convertible_v<T, llvm::StringRef>)
      addString(Value);
    else
      append(std::begin(Value), std::end(Value));
  }

private:
  void addString(llvm::StringRef Text);
};

/// The string that \p Operands start with.
std::string decodeString(llvm::ArrayRef<uint32_t> Operands);

/// An immutable view of words that a Module owns. To edit, replace it with
/// one from Module::create. The default is false and stands for "none".
class Instruction {
public:
  Instruction() = default;
  /// \p Body is all but the first word; it holds any result and its type.
  Instruction(Op Opcode, llvm::ArrayRef<uint32_t> Body);

  explicit operator bool() const { return Data; }
  Op opcode() const { return static_cast<Op>(Opcode); }
  bool is(Op Other) const { return opcode() == Other; }
  /// 0 if it has none, or the opcode is unknown.
  Id type() const { return HasType ? Data[0] : 0; }
  Id result() const { return HasResult ? Data[HasType] : 0; }

  llvm::ArrayRef<uint32_t> body() const { return {Data, Size}; }
  /// The words after the result.
  llvm::ArrayRef<uint32_t> operands() const {
    return body().drop_front(HasType + HasResult);
  }
  uint32_t operand(size_t Index) const { return operands()[Index]; }
  template <typename T> T operandAs(size_t Index) const {
    return static_cast<T>(operand(Index));
  }
  /// The string that starts at operand word \p Index.
  std::string string(size_t Index) const {
    return decodeString(operands().drop_front(Index));
  }

private:
  const uint32_t *Data = nullptr;
  uint32_t Size = 0;
  uint16_t Opcode = 0;
  bool HasType = false;
  bool HasResult = false;
};

using InstructionList = std::vector<Instruction>;

struct Block {
  Id Label = 0;
  /// Up to the next label, so debug lines may follow the terminator.
  InstructionList Body;
};

struct Function {
  Instruction Definition;     ///< OpFunction.
  InstructionList Parameters; ///< With the debug lines among them.
  std::vector<Block> Blocks;
  InstructionList Trailer; ///< From OpFunctionEnd to the next function.

  Id id() const { return Definition.result(); }
};

/// What precedes the functions, in order. An instruction that is unknown or
/// out of place is kept in the section of the one before it.
enum class Section : uint8_t {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Sources,
  Names,
  Processes,
  Annotations,
  Globals, ///< Types, constants and variables.
};

class Module {
public:
  uint32_t Version = makeVersion(1, 6);
  uint32_t Generator = 0;
  uint32_t Schema = 0;
  bool BigEndian = false;
  std::array<InstructionList, size_t(Section::Globals) + 1> Sections;
  std::vector<Function> Functions;

  explicit Module(Id Bound = 1)
      : DeclaredBound(Bound), NextId(std::min(Bound, MaxIdBound)) {}

  InstructionList &operator[](Section S) { return Sections[size_t(S)]; }
  const InstructionList &operator[](Section S) const {
    return Sections[size_t(S)];
  }

  /// Never fails; checkLimits tells whether there were too many.
  Id newId() { return NextId++; }
  Id bound() const { return std::max(DeclaredBound, NextId); }
  /// An error if newId or create went past what the format can hold.
  llvm::Error checkLimits() const;

  /// An instruction for the caller to place; it becomes the definition of
  /// \p Result. \p Type and \p Result are ignored if the opcode has none.
  Instruction create(Op Opcode, Id Type, Id Result,
                     llvm::ArrayRef<uint32_t> Operands);
  /// Memory that lives as long as the module.
  llvm::MutableArrayRef<uint32_t> allocate(size_t NumWords);

  /// False if no known instruction defines the id; a label may have none.
  Instruction definition(Id Value) const {
    return Value < Definitions.size() ? Definitions[Value] : Instruction();
  }
  void define(Instruction Inst);
  Id typeOf(Id Value) const { return definition(Value).type(); }
  /// The bits of an OpConstant, or 0 for an OpConstantNull.
  std::optional<uint64_t> constantValue(Id Value) const;

  /// Calls \p Visit on each InstructionList.
  template <typename Fn> void forEachList(Fn Visit) {
    for (InstructionList &List : Sections)
      Visit(List);
    for (Function &F : Functions) {
      Visit(F.Parameters);
      for (Block &B : F.Blocks)
        Visit(B.Body);
      Visit(F.Trailer);
    }
  }

private:
  llvm::BumpPtrAllocator Arena;
  std::vector<Instruction> Definitions;
  Id DeclaredBound;
  Id NextId;
  Instruction Oversized;
};

} // namespace dxc::spirv

#endif
