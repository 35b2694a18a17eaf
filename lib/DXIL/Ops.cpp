// The op table, and looking things up in it.
#include "dxc/DXIL/Ops.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace dxc;

namespace {
// The words of Ops.def.
enum TraitWord : uint8_t {
  Plain = 0,
  Wave = uint8_t(OpTrait::Wave),
  Gradient = uint8_t(OpTrait::Gradient),
  Feedback = uint8_t(OpTrait::Feedback),
  Barrier = uint8_t(OpTrait::Barrier),
  LinAlg = uint8_t(OpTrait::LinAlg),
  Convergent = uint8_t(OpTrait::Convergent),
};

constexpr uint16_t maskOf(Stage S) { return 1U << unsigned(S); }

enum StageWord : uint16_t {
  PS = maskOf(Stage::Pixel),
  VS = maskOf(Stage::Vertex),
  GS = maskOf(Stage::Geometry),
  HS = maskOf(Stage::Hull),
  DS = maskOf(Stage::Domain),
  CS = maskOf(Stage::Compute),
  Lib = maskOf(Stage::Library),
  RayGen = maskOf(Stage::RayGeneration),
  Intersection = maskOf(Stage::Intersection),
  AnyHit = maskOf(Stage::AnyHit),
  ClosestHit = maskOf(Stage::ClosestHit),
  Miss = maskOf(Stage::Miss),
  Callable = maskOf(Stage::Callable),
  MS = maskOf(Stage::Mesh),
  AS = maskOf(Stage::Amplification),
  Node = maskOf(Stage::Node),
  AnyStage = 0xFFFF,
};
} // namespace

static constexpr uint8_t countOperands(std::string_view List) {
  uint8_t Count = List.empty() ? 1 : 2;
  for (char C : List)
    Count += C == ',';
  return Count;
}

static constexpr OpInfo Table[] = {
#define DXIL_OP(Name, Opcode, Class, Overloads, Result, Operands, Declared,    \
                Effects, Traits, Stages, Model, LinkedModel)                   \
  {#Name,                                                                      \
   OpCode::Name,                                                               \
   Class,                                                                      \
   Overloads,                                                                  \
   Result,                                                                     \
   Operands,                                                                   \
   DeclaredAttribute::Declared,                                                \
   OpEffects::Effects,                                                         \
   Traits,                                                                     \
   Stages,                                                                     \
   Model,                                                                      \
   LinkedModel,                                                                \
   countOperands(Operands)},
#include "dxc/DXIL/Ops.def"
};

static constexpr bool isTableSorted() {
  for (size_t I = 1; I < std::size(Table); ++I)
    if (Table[I - 1].Code >= Table[I].Code)
      return false;
  return true;
}
static_assert(isTableSorted(), "keep Ops.def in order of opcode");

static constexpr StringLiteral OpPrefix = "dx.op.";

SmallVector<OpOperand, 16> OpInfo::getOperands() const {
  SmallVector<OpOperand, 16> List;
  for (StringRef Rest = Operands; !Rest.empty();) {
    StringRef Operand = Rest.take_until([](char C) { return C == ','; });
    Rest = Rest.substr(Operand.size() + 2);
    bool MustBeConstant = Operand.consume_front("const ");
    StringRef Type = Operand.take_until([](char C) { return C == ' '; });
    List.push_back({Operand.substr(Type.size() + 1), Type, MustBeConstant});
  }
  return List;
}

ArrayRef<OpInfo> dxc::getAllOps() { return Table; }

const OpInfo *dxc::lookupOp(uint64_t Opcode) {
  if (Opcode < std::size(Table) && uint64_t(Table[Opcode].Code) == Opcode)
    return &Table[Opcode];
  const OpInfo *Found = partition_point(
      Table, [&](const OpInfo &Op) { return uint64_t(Op.Code) < Opcode; });
  return Found != std::end(Table) && uint64_t(Found->Code) == Opcode ? Found
                                                                     : nullptr;
}

const OpInfo &dxc::getOpInfo(OpCode Code) { return *lookupOp(uint64_t(Code)); }

bool dxc::isOpFunction(const Function &F) {
  return F.getName().starts_with(OpPrefix);
}

static StringRef getClassName(const Function &F) {
  StringRef Name = F.getName();
  return Name.consume_front(OpPrefix) ? Name.split('.').first : StringRef();
}

const OpInfo *dxc::lookupOpClass(const Function &F) {
  StringRef Class = getClassName(F);
  if (Class.empty())
    return nullptr;
  const OpInfo *Found = find_if(Table, [&](const OpInfo &Op) {
    return Op.Class.front() == Class.front() && Op.Class == Class;
  });
  return Found == std::end(Table) ? nullptr : Found;
}

static bool isOfClass(const Function &F, StringRef Class) {
  StringRef Name = F.getName();
  return Name.consume_front(OpPrefix) && Name.consume_front(Class) &&
         (Name.empty() || Name.front() == '.');
}

// Every pass asks this of every instruction.
const OpInfo *dxc::getOpInfo(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  const auto *Opcode =
      Callee ? dyn_cast<ConstantInt>(Call->getOperand(0)) : nullptr;
  const OpInfo *Op = Opcode ? lookupOp(Opcode->getLimitedValue()) : nullptr;
  return Op && Op->NumOperands == Callee->arg_size() &&
                 Op->NumOperands + 1U == Call->getNumOperands() &&
                 isOfClass(*Callee, Op->Class)
             ? Op
             : nullptr;
}

std::optional<OpCode> dxc::getOpCode(const Value *V) {
  if (const OpInfo *Op = getOpInfo(V))
    return Op->Code;
  return std::nullopt;
}

bool dxc::isOp(const Value *V, OpCode Code) {
  // The opcode goes first, as looking up the callee's name is slower.
  const auto *Call = dyn_cast<CallInst>(V);
  const auto *Opcode =
      Call ? dyn_cast<ConstantInt>(Call->getOperand(0)) : nullptr;
  return Opcode && Opcode->equalsInt(uint64_t(Code)) && getOpInfo(V);
}
