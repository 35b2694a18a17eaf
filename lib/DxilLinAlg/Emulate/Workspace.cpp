#include "DxilLinAlg/Emulate/Workspace.h"
#include "dxc/DXIL/Types.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::emulate;

/// More would let fewer groups run at once.
static constexpr uint64_t PreferredTileBytes = 16384;
/// For the lock and the ticket counter.
static constexpr uint64_t ReservedBytes = 8;
static constexpr auto Ordering = AtomicOrdering::SequentiallyConsistent;

GlobalVariable *Workspace::addVariable(Type *T, StringRef Name) {
  auto *Variable = new GlobalVariable(
      *Start.getModule(), T, /*isConstant=*/false, GlobalValue::InternalLinkage,
      UndefValue::get(T), Name, /*InsertBefore=*/nullptr,
      GlobalValue::NotThreadLocal, GroupSharedAddressSpace);
  Variable->setAlignment(Align(4));
  return Variable;
}

GlobalVariable *Workspace::addZeroedWord(StringRef Name) {
  Code C(Start, false);
  GlobalVariable *Word = addVariable(C.getInt32Ty(), Name);
  ++OtherWords;
  C.when(C.equals(C.op(OpCode::FlattenedThreadIdInGroup, C.getInt32Ty()), 0U),
         [&] { C.CreateStore(C.getInt32(0), Word); });
  C.barrier(SyncGroup | FenceGroupShared);
  return Word;
}

static unsigned countWords(Type *Element) {
  return Element->getScalarSizeInBits() / 32;
}

unsigned Workspace::reserveTile(Type *Element, unsigned LineSize,
                                unsigned Lines) {
  uint64_t LineWords = uint64_t(LineSize) * countWords(Element);
  uint64_t Room = std::min(FreeBytes - std::min(FreeBytes, ReservedBytes),
                           PreferredTileBytes);
  unsigned Count = std::clamp<uint64_t>(Room / 4 / LineWords, 1, Lines);
  while (Lines % Count)
    --Count;
  TileWords = std::max(TileWords, Count * LineWords);
  return Count;
}

Value *Workspace::getTileWord(Code &C, Value *At) {
  if (!Tile)
    Tile = addVariable(ArrayType::get(C.getInt32Ty(), 0), "linalg.tile");
  // Not folded, so that finish() can change the type.
  return C.Insert(GetElementPtrInst::Create(Tile->getValueType(), Tile,
                                            {C.getInt32(0), At}));
}

Value *Workspace::readTile(Code &C, Type *Element, Value *At) {
  Type *Bits = C.getIntNTy(Element->getScalarSizeInBits());
  Value *Whole = nullptr;
  for (unsigned I = 0; I < countWords(Element); ++I) {
    Value *Word = C.CreateZExt(
        C.CreateLoad(C.getInt32Ty(),
                     getTileWord(C, C.linear(At, countWords(Element), I))),
        Bits);
    Whole = I ? C.CreateOr(Whole, C.CreateShl(Word, 32)) : Word;
  }
  return C.CreateBitCast(Whole, Element);
}

void Workspace::writeTile(Code &C, Value *At, Value *Element) {
  unsigned Words = countWords(Element->getType());
  Value *Whole = C.CreateBitCast(Element, C.getIntNTy(32 * Words));
  for (unsigned I = 0; I < Words; ++I) {
    Value *Word =
        C.CreateTrunc(I ? C.CreateLShr(Whole, 32) : Whole, C.getInt32Ty());
    C.CreateStore(Word, getTileWord(C, C.linear(At, Words, I)));
  }
}

void Workspace::exclusively(Code &C, function_ref<void()> Body) {
  if (!Lock)
    Lock = addZeroedWord("linalg.lock");
  auto Swap = [&](uint32_t New) {
    return C.CreateAtomicRMW(AtomicRMWInst::Xchg, Lock, C.getInt32(New),
                             MaybeAlign(), Ordering);
  };
  Value *IsFirst = C.op(OpCode::WaveIsFirstLane);
  C.when(IsFirst, [&] { C.until([&] { return C.equals(Swap(1), 0U); }); });
  C.barrier(FenceGroupShared);
  Body();
  C.barrier(FenceGroupShared);
  C.when(IsFirst, [&] { Swap(0); });
}

Value *Workspace::getWaveTicket() {
  if (Ticket)
    return Ticket;
  GlobalVariable *Counter = addZeroedWord("linalg.waves");
  Code C(Start, false);
  Array Drawn = C.makeArray(C.getInt32(0));
  C.when(C.op(OpCode::WaveIsFirstLane), [&] {
    C.write(Drawn, 0U,
            C.CreateAtomicRMW(AtomicRMWInst::Add, Counter, C.getInt32(1),
                              MaybeAlign(), Ordering));
  });
  Ticket = C.op(OpCode::WaveReadLaneFirst, C.getInt32Ty(), C.read(Drawn, 0U));
  return Ticket;
}

uint64_t Workspace::finish() {
  if (Tile) {
    Type *Sized =
        ArrayType::get(Type::getInt32Ty(Tile->getContext()), TileWords);
    Tile->replaceInitializer(UndefValue::get(Sized));
    for (User *Address : Tile->users())
      cast<GetElementPtrInst>(Address)->setSourceElementType(Sized);
  }
  return 4 * (TileWords + OtherWords);
}
