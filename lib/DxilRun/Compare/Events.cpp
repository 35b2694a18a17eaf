#include "DxilRun/Compare/Events.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/SmallFloats.h"
#include "dxc/DXIL/OpCall.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/TypedPointerType.h"

#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;
using run::Scalar;

/// Far from the numbers that an input gives to an object in an argument.
constexpr uint32_t FirstObject = 0x5A000000;

constexpr const char *EventPattern = "{0}, event {2} of thread {1}";

static bool allocatesQuery(OpCode Code) {
  return Code == OpCode::AllocateRayQuery || Code == OpCode::AllocateRayQuery2;
}

static bool isEvent(const OpInfo &Op) {
  return Op.Effects >= OpEffects::Writes && !allocatesQuery(Op.Code) &&
         Op.Code != OpCode::HitObject_Attributes;
}

static bool isSameForAllThreads(OpCode Code, Stage Of) {
  if (Code == OpCode::PrimitiveID)
    return Of != Stage::Geometry;
  return is_contained(
      {OpCode::ViewID, OpCode::DispatchRaysDimensions,
       OpCode::RenderTargetGetSampleCount,
       OpCode::RenderTargetGetSamplePosition,
       OpCode::Texture2DMSGetSamplePosition, OpCode::StartVertexLocation,
       OpCode::StartInstanceLocation, OpCode::GetInputRecordCount,
       OpCode::NodeOutputIsValid, OpCode::GetRemainingRecursionLevels,
       OpCode::FinishedCrossGroupSharing, OpCode::IsDebuggingEnabled},
      Code);
}

Scalar Events::makeObject(Object New) {
  ++Around.Result.Objects;
  Objects.push_back(std::move(New));
  return {FirstObject + Objects.size() - 1, Objects.back().Made.IsUndefined};
}

Events::Object *Events::findObject(Scalar Handle) {
  uint64_t Index = Handle.Bits - FirstObject;
  return !Handle.IsUndefined && Index < Objects.size() ? &Objects[Index]
                                                       : nullptr;
}

static bool isHandle(Type *T) { return T == getHandleType(T->getContext()); }

/// For a pointer, it takes in what that points at.
Events::Digest Events::digestOperand(const Site &At, unsigned Position) {
  run::Values Operand = At.Op.operand(Position);
  Scalar First = Operand.get(At.Lane);
  if (isHandle(Operand.type())) {
    const run::Descriptor *Which = At.Op.describe(First);
    return {Which ? Around.identify(*Which) : Key(), 0, !Which};
  }
  if (isObjectType(Operand.type()) ||
      At.Op.op().operands()[Position].Role == OperandRole::Query)
    if (const Object *Known = findObject(First))
      return Known->Made;

  bool IsPointer = Operand.type()->isPointerTy();
  Digest Result;
  for (auto [I, Part] :
       enumerate(IsPointer ? At.Op.getLeaves(At.Pointee) : Operand.leaves())) {
    Scalar Value =
        IsPointer ? At.Op.load(At.Lane, First, Part) : Operand.get(At.Lane, I);
    // A struct need not be filled in.
    Result.IsUndefined |= Value.IsUndefined && !IsPointer;
    if (Value.IsUndefined)
      continue;
    if (!Part.Type->isFloatingPointTy()) {
      Result.Exact = Result.Exact / Value.Bits;
      continue;
    }
    double Number = decodeReal(Value.Bits, Part.Bits);
    Result.Smooth += (1 + (Key(Position) / I).fraction()) *
                     (std::isfinite(Number) ? Number : 1);
  }
  return Result;
}

void Events::observeOperand(const Site &At, unsigned Position, Spot Event) {
  const OpOperand &Described = At.Op.op().operands()[Position];
  const CallInst &Call = At.Op.instruction();
  run::Values Operand = At.Op.operand(Position);
  auto Add = [&](const Twine &Part, Scalar Value, unsigned Width, Type *T,
                 const llvm::Value *Source) {
    Spot Own = Event;
    Own.Where =
        &Around.getPlace(Part + Described.Name + " of " + At.Op.op().Name,
                         Place::Event, Event.Where->Pattern);
    Around.Result.add(Output::make(Own, Value, Width, T, &Call, Source));
  };
  if (Operand.type()->isPointerTy()) {
    for (auto [I, Part] : enumerate(At.Op.getLeaves(At.Pointee)))
      Add("scalar " + Twine(I) + " of ",
          At.Op.load(At.Lane, Operand.get(At.Lane), Part), Part.Bits, Part.Type,
          nullptr);
  } else if (isObjectType(Operand.type()) ||
             Described.Role == OperandRole::Query) {
    Digest Made = digestOperand(At, Position);
    Add("a hash of ", {uint32_t(Made.Exact.bits()), Made.IsUndefined}, 32,
        nullptr, nullptr);
    if (Described.Role == OperandRole::HitObject)
      Add("a sum of ", {encodeReal(Made.Smooth, 64), Made.IsUndefined}, 64,
          Type::getDoubleTy(Call.getContext()), nullptr);
  } else {
    Add("", Operand.get(At.Lane), Operand.leaves().front().Bits, Operand.type(),
        OpCall(Call).operands()[Position]);
  }
}

Events::Digest Events::observe(const Site &At) {
  const OpInfo &Op = At.Op.op();
  Spot Event = {nullptr, At.Thread, Threads[At.Thread].Events++};
  const char *Pattern = EventPattern;
  if (Op.Code == OpCode::EmitIndices) {
    // Any thread may do this, at any time.
    --Threads[At.Thread].Events;
    Event = {nullptr,
             uint32_t(At.Op.operand(OperandRole::Primitive).bits(At.Lane)), 0};
    Pattern = "{0} for primitive {1}";
  } else if (Op.has(OpProperty::SingleCall)) {
    Event = {};
    Pattern = "{0}";
  }
  // Only the first thread counts for what the group does once.
  bool IsRepeat =
      Op.has(OpProperty::SingleCall) && At.Lane != At.Op.lanes().first();
  if (!At.Op.helpers().has(At.Lane) && !IsRepeat) {
    Event.Where =
        &Around.getPlace("the call of " + Op.Name, Place::Event, Pattern);
    Around.Result.add({Event, {1}, 1, false, false, &At.Op.instruction()});
    for (unsigned Position = 0; Position != Op.operands().size(); ++Position)
      observeOperand(At, Position, Event);
  }
  Key Name = Key(Op.Name);
  if (!isSameForAllThreads(Op.Code, Entry.Kind))
    Name = Name / At.Thread / Event.Offset;
  if (Op.has(OpProperty::RayQuery))
    if (Object *Query =
            findObject(At.Op.operand(OperandRole::Query).get(At.Lane)))
      Query->Made.Exact = Query->Made.Exact / Name;
  return {Name};
}

Events::Digest Events::ask(const Site &At) {
  const OpInfo &Op = At.Op.op();
  // The newer op has one more set of flags, which is zero for the older.
  Digest Question = {Key(allocatesQuery(Op.Code) ? "RayQuery" : Op.Name)};
  if (!isSameForAllThreads(Op.Code, Entry.Kind))
    Question.Exact = Question.Exact / At.Thread;
  // A hit that is reported moves the end of the ray.
  if (Op.Code == OpCode::RayTCurrent && Entry.Kind == Stage::Intersection)
    Question.Exact = Question.Exact / Threads[At.Thread].Events;
  for (auto [Position, Operand] : enumerate(Op.operands())) {
    if ((Operand.Role == OperandRole::Attributes &&
         Op.Code == OpCode::HitObject_Attributes) ||
        (Operand.Role == OperandRole::QueryFlags &&
         !At.Op.operand(Position).bits(At.Lane)))
      continue;
    Digest Part = digestOperand(At, Position);
    Question = {Question.Exact / Part.Exact, Question.Smooth + Part.Smooth,
                Question.IsUndefined || Part.IsUndefined};
  }
  return Question;
}

Scalar Events::answer(const Site &At, const Digest &Question,
                      const run::Leaf &Part, unsigned Component) {
  OpCode Code = At.Op.op().Code;
  if (isObjectType(Part.Type) || allocatesQuery(Code))
    return makeObject({Question});
  // Threads have different ids, or those that write to UAVs would race.
  if (Code == OpCode::OutputControlPointID)
    return {At.Thread};
  if (Code == OpCode::DispatchRaysIndex) {
    uint64_t Axis = At.Op.operand(OperandRole::Component).bits(At.Lane);
    return {Axis ? (At.Thread + Axis) % 3 : At.Thread};
  }
  Scalar Value = Around.getInput(Question.Exact / Component, Part,
                                 &At.Op.instruction(), Component);
  if (Part.Type->isFloatingPointTy() && Question.Smooth != 0)
    Value.Bits = encodeReal(decodeReal(Value.Bits, Part.Bits) +
                                std::sin(Question.Smooth),
                            Part.Bits);
  Value.IsUndefined = Question.IsUndefined;
  return Value;
}

std::optional<Scalar> Events::getHandle(const Site &At) {
  auto Get = [&](OperandRole Role) { return At.Op.operand(Role).get(At.Lane); };
  auto Named = [&](const Twine &Name, uint32_t Instance, bool IsOutput) {
    std::string Text = Name.str();
    return makeObject({{Key(Text)}, Text, Instance, IsOutput});
  };
  const NodeProperties &Node = Entry.Properties.Node;
  const Object *From = nullptr;
  for (OperandRole Role : {OperandRole::Node, OperandRole::Record})
    if (At.Op.count(Role))
      From = findObject(Get(Role));

  switch (At.Op.op().Code) {
  case OpCode::GetMeshPayload:
    return At.Op.makePointer(Around.getMemory(
        Around.getPlace("the mesh payload", Place::Memory, "byte {2} of {0}"),
        0, At.Pointee));
  case OpCode::AnnotateNodeHandle:
    return Get(OperandRole::Node);
  case OpCode::AnnotateNodeRecordHandle:
    return Get(OperandRole::Record);
  case OpCode::CreateNodeInputRecordHandle:
    return Named("the node's input",
                 Node.Launch == NodeLaunch::Thread ? At.Thread : 0, false);
  case OpCode::CreateNodeOutputHandle: {
    uint64_t Index = Get(OperandRole::Index).Bits;
    NodeId Target = {"", uint32_t(Index)};
    if (Index < Node.Outputs.size())
      Target = Node.Outputs[Index].Target;
    return Named("node " + Target.Name + " " + Twine(Target.Index), 0, true);
  }
  case OpCode::IndexNodeHandle:
    if (!From || Get(OperandRole::Index).IsUndefined)
      return Scalar::undefined();
    return Named(From->Name + " + " + Twine(Get(OperandRole::Index).Bits), 0,
                 true);
  case OpCode::AllocateNodeOutputRecords: {
    bool PerThread = Get(OperandRole::PerThread).Bits;
    uint32_t Number = Threads[At.Thread].Allocations[PerThread]++;
    if (!From)
      return Scalar::undefined();
    return Named((PerThread ? "thread allocation " : "group allocation ") +
                     Twine(Number) + " for " + From->Name,
                 PerThread ? At.Thread : 0, true);
  }
  case OpCode::GetNodeRecordPtr: {
    Scalar Index = Get(OperandRole::Index);
    if (!From || Index.IsUndefined)
      return Scalar::undefined();
    Place &Record =
        Around.getPlace("record " + Twine(Index.Bits) + " of " + From->Name,
                        From->IsOutput ? Place::FreshMemory : Place::Memory,
                        "byte {2} of {0}, in thread {1}");
    return At.Op.makePointer(
        Around.getMemory(Record, From->Instance, At.Pointee));
  }
  default:
    return std::nullopt;
  }
}

void Events::execute(const Site &At) {
  const OpInfo &Op = At.Op.op();
  run::Values Result = At.Op.result();
  std::optional<Digest> Question;
  if (isEvent(Op))
    Question = observe(At);
  if (std::optional<Scalar> Handle = getHandle(At)) {
    Result.set(At.Lane, *Handle);
    return;
  }
  if (!Question)
    Question = ask(At);
  for (auto [I, Part] : enumerate(Result.leaves()))
    Result.set(At.Lane, answer(At, *Question, Part, I), I);

  std::optional<Scalar> Filled;
  if (Op.Code == OpCode::HitObject_Attributes)
    Filled = At.Op.operand(OperandRole::Attributes).get(At.Lane);
  else if (At.Op.count(OperandRole::Payload) && Op.Code != OpCode::DispatchMesh)
    Filled = At.Op.operand(OperandRole::Payload).get(At.Lane);
  if (Filled)
    for (auto [I, Part] : enumerate(At.Op.getLeaves(At.Pointee)))
      At.Op.store(At.Lane, *Filled, Part,
                  answer(At, *Question, Part, Result.size() + I));
}

Error Events::execute(run::Call &Op) {
  const CallInst &Call = Op.instruction();
  if (Op.op().has(OpTrait::LinAlg) ||
      is_contained({OpCode::TempRegLoad, OpCode::TempRegStore,
                    OpCode::MinPrecXRegLoad, OpCode::MinPrecXRegStore},
                   Op.op().Code))
    return makeErrorAt(Call, Op.op().Name + " cannot be run");
  Type *Pointee = nullptr;
  if (any_of(Call.getFunctionType()->subtypes(), IsaPred<PointerType>)) {
    auto Overloads = getOverloads(Op.op(), *Call.getCalledFunction());
    if (!Overloads)
      return Overloads.takeError();
    Pointee = Overloads->front();
    if (auto *Pointer = dyn_cast<TypedPointerType>(Pointee))
      Pointee = Pointer->getElementType();
  }
  for (unsigned Lane : Op.lanes())
    execute({Op, Lane, Op.thread(Lane), Pointee});
  return Error::success();
}

Error Events::callUndefined(const CallInst &Where, run::Invocation &Call) {
  const Function &Callee = *Where.getCalledFunction();
  auto *Typed = dyn_cast_or_null<FunctionType>(getTypedType(Callee));
  if (!Typed)
    return makeErrorAt(Where, "what the arguments point at is not known");
  StringRef Name = getUnmangledName(Callee.getName());
  for (unsigned Lane : Call.lanes()) {
    uint32_t Thread = Call.thread(Lane), Number = Threads[Thread].Events++;
    auto Add = [&](const Twine &What, Scalar Value, unsigned Width, Type *T) {
      Place &Own = Around.getPlace(What + Name, Place::Event, EventPattern);
      Around.Result.add(Output::make({&Own, Thread, Number}, Value, Width, T,
                                     &Where, nullptr));
    };
    auto Answer = [&, Next = 0U](const run::Leaf &Part, Content Kind) mutable {
      Key Own = Key(Name) / Thread / Number / Next++;
      return Kind == Content::Handle ? Call.makeHandle({nullptr, Next})
                                     : Around.getInput(Own, Part, nullptr);
    };
    Add("the call of ", {1}, 1, nullptr);
    for (auto [Index, Parameter] : enumerate(Typed->params())) {
      run::Values Argument = Call.argument(Index);
      auto *Pointer = dyn_cast<TypedPointerType>(Parameter);
      Type *T = Pointer ? Pointer->getElementType() : Parameter;
      for (auto [I, Part, Kind] :
           enumerate(Call.getLeaves(T), Around.classify(Call, T))) {
        Scalar Value = Pointer ? Call.load(Lane, Argument.get(Lane), Part)
                               : Argument.get(Lane, I);
        Add("scalar " + Twine(I) + " of argument " + Twine(Index) + " of ",
            Around.makeComparable(Call, Value, Kind), Part.Bits, Part.Type);
        if (Pointer && (Kind == Content::Number || Value.IsUndefined))
          Call.store(Lane, Argument.get(Lane), Part, Answer(Part, Kind));
      }
    }
    for (auto [I, Part, Kind] : enumerate(
             Call.result().leaves(), Around.classify(Call, Where.getType())))
      Call.result().set(Lane, Answer(Part, Kind), I);
  }
  return Error::success();
}
