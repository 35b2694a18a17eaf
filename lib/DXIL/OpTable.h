// Turns the records of Ops.def into constant data, and checks them while it is
// compiled. Only Ops.cpp includes this.
#ifndef DXC_LIB_DXIL_OPTABLE_H
#define DXC_LIB_DXIL_OPTABLE_H

#include "DXIL/ShaderFlags.h"
#include "dxc/DXIL/Ops.h"

#include <array>
#include <string_view>

namespace dxc::table {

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

struct FactSet {
  uint16_t Properties = 0;
  uint16_t Counters = 0;
  uint64_t Flags = 0;
};

constexpr FactSet operator|(FactSet A, FactSet B) {
  return {uint16_t(A.Properties | B.Properties),
          uint16_t(A.Counters | B.Counters), A.Flags | B.Flags};
}
constexpr FactSet is(OpProperty Property) { return {uint16_t(Property)}; }
constexpr FactSet counts(OpCounter Counter) {
  return {0, uint16_t(1U << unsigned(Counter))};
}
constexpr FactSet needs(uint64_t Flags) { return {0, 0, Flags}; }

constexpr FactSet NoFacts;
constexpr FactSet Arithmetic = is(OpProperty::Arithmetic);
constexpr FactSet Commutative = is(OpProperty::Commutative);
constexpr FactSet Approximate = is(OpProperty::Approximate);
constexpr FactSet Atomic = is(OpProperty::Atomic);
constexpr FactSet CreatesHandle = is(OpProperty::CreatesHandle);
constexpr FactSet LiteralOffsets = is(OpProperty::LiteralOffsets);
constexpr FactSet RayQuery = is(OpProperty::RayQuery);
constexpr FactSet EndsInvocation = is(OpProperty::EndsInvocation);
constexpr FactSet SingleCall = is(OpProperty::SingleCall);
constexpr FactSet LoadsInput = is(OpProperty::LoadsInput);
constexpr FactSet LoadsControlPoint = is(OpProperty::LoadsControlPoint);
constexpr FactSet StoresOutput = is(OpProperty::StoresOutput);
constexpr FactSet AccessesPatch = is(OpProperty::AccessesPatch);

constexpr auto Defined = OperandNeed::Defined;
constexpr auto IfStructured = OperandNeed::IfStructured;
constexpr auto IfMultisampled = OperandNeed::IfMultisampled;
constexpr auto IfInMask = OperandNeed::IfInMask;
constexpr auto PerDimension = OperandNeed::PerDimension;
constexpr auto PerCoordinate = OperandNeed::PerCoordinate;
constexpr auto AllOrNone = OperandNeed::AllOrNone;

constexpr auto Finite = OperandRange::Finite;
constexpr auto MipBias = OperandRange::MipBias;
constexpr auto CBufferByte = OperandRange::CBufferByte;
constexpr auto CBufferRow = OperandRange::CBufferRow;
constexpr auto Register = OperandRange::Register;
constexpr auto SignatureRow = OperandRange::SignatureRow;
constexpr auto InputVertex = OperandRange::InputVertex;

struct Limit {
  uint8_t Max;
};
constexpr Limit upTo(uint8_t Max) { return {Max}; }

constexpr void addRule(OpOperand &Operand, OperandNeed Need) {
  Operand.Need = Need;
}
constexpr void addRule(OpOperand &Operand, OperandRange Range) {
  Operand.Range = Range;
}
constexpr void addRule(OpOperand &Operand, Limit Largest) {
  Operand.Range = OperandRange::Enumeration;
  Operand.Max = Largest.Max;
}

template <typename... Ts>
constexpr OpOperand makeOperand(OperandRole Role, std::string_view Text,
                                Ts... Rules) {
  constexpr std::string_view Constant = "const ";
  bool MustBeConstant = Text.substr(0, Constant.size()) == Constant;
  if (MustBeConstant)
    Text.remove_prefix(Constant.size());
  size_t Space = Text.find(' ');
  OpOperand Operand{Text.substr(Space + 1), Text.substr(0, Space),
                    MustBeConstant, Role};
  (addRule(Operand, Rules), ...);
  return Operand;
}

/// The first argument is there to take the comma before the first operand.
template <typename... Ts>
constexpr auto makeOperands(std::nullptr_t, Ts... Operands) {
  std::array<OpOperand, sizeof...(Ts)> List = {Operands...};
  for (size_t I = 1; I < List.size(); ++I)
    if (List[I].Role == List[I - 1].Role)
      List[I].Position = List[I - 1].Position + 1;
  return List;
}

#define DXIL_LIST_A(...) , makeOperand(OperandRole::__VA_ARGS__) DXIL_LIST_B
#define DXIL_LIST_B(...) , makeOperand(OperandRole::__VA_ARGS__) DXIL_LIST_A
#define DXIL_LIST_A_END
#define DXIL_LIST_B_END
#define DXIL_RECORD(Name, Opcode, Class, Overloads, Result, Declared, Effects, \
                    Traits, Stages, Model, LinkedModel, Uniformity, Facts,     \
                    Operands)                                                  \
  constexpr auto OperandsOf##Name =                                            \
      makeOperands(nullptr DXIL_WALK(DXIL_LIST_A, Operands));
#include "dxc/DXIL/Ops.def"

constexpr OpInfo Table[] = {
#define DXIL_RECORD(Name, Opcode, Class, Overloads, Result, Declared, Effects, \
                    Traits, Stages, Model, LinkedModel, Uniformity, Facts,     \
                    Operands)                                                  \
  {#Name,                                                                      \
   OpCode::Name,                                                               \
   Class,                                                                      \
   Overloads,                                                                  \
   Result,                                                                     \
   DXIL_WALK(DXIL_JOIN, Operands),                                             \
   DeclaredAttribute::Declared,                                                \
   OpEffects::Effects,                                                         \
   Traits,                                                                     \
   Stages,                                                                     \
   Model,                                                                      \
   LinkedModel,                                                                \
   OperandsOf##Name.size() + 1,                                                \
   OpUniformity::Uniformity,                                                   \
   (Facts).Properties,                                                         \
   (Facts).Counters,                                                           \
   (Facts).Flags,                                                              \
   OperandsOf##Name.data()},
#include "dxc/DXIL/Ops.def"
};

constexpr bool isSorted() {
  for (size_t I = 1; I < std::size(Table); ++I)
    if (Table[I - 1].Code >= Table[I].Code)
      return false;
  return true;
}
static_assert(isSorted(), "keep Ops.def in order of opcode");

constexpr bool areRolesAdjacent() {
  for (const OpInfo &Op : Table)
    for (unsigned Later = 1; Later + 1 < Op.NumOperands; ++Later)
      for (unsigned I = 0; I != Later; ++I)
        if (Op.FirstOperand[Later].Position == 0 &&
            Op.FirstOperand[I].Role == Op.FirstOperand[Later].Role)
          return false;
  return true;
}
static_assert(areRolesAdjacent(), "the operands of one role must be adjacent");

} // namespace dxc::table

#endif
