#include "Spirv/Core/Binary.h"
#include "Spirv/Core/Operands.h"
#include "Support/Error.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace dxc::spirv {

constexpr StringLiteral LittleMagic = "\x03\x02\x23\x07";
constexpr StringLiteral BigMagic = "\x07\x23\x02\x03";
constexpr size_t HeaderWords = 5;

/// The earliest section that an instruction can be in.
static Section sectionOf(Op Opcode) {
  switch (Opcode) {
  case Op::OpCapability:
  case Op::OpConditionalCapabilityINTEL:
    return Section::Capabilities;
  case Op::OpExtension:
  case Op::OpConditionalExtensionINTEL:
    return Section::Extensions;
  case Op::OpExtInstImport:
    return Section::Imports;
  case Op::OpMemoryModel:
  case Op::OpSamplerImageAddressingModeNV:
    return Section::MemoryModel;
  case Op::OpEntryPoint:
  case Op::OpConditionalEntryPointINTEL:
    return Section::EntryPoints;
  case Op::OpExecutionMode:
  case Op::OpExecutionModeId:
    return Section::ExecutionModes;
  case Op::OpString:
  case Op::OpSource:
  case Op::OpSourceContinued:
  case Op::OpSourceExtension:
    return Section::Sources;
  case Op::OpName:
  case Op::OpMemberName:
    return Section::Names;
  case Op::OpModuleProcessed:
    return Section::Processes;
  case Op::OpDecorate:
  case Op::OpDecorateId:
  case Op::OpDecorateString:
  case Op::OpMemberDecorate:
  case Op::OpMemberDecorateString:
  case Op::OpDecorationGroup:
  case Op::OpGroupDecorate:
  case Op::OpGroupMemberDecorate:
    return Section::Annotations;
  default:
    return findOpcode(Opcode) ? Section::Globals : Section::Capabilities;
  }
}

namespace {
class Reader {
public:
  Reader(Module &M, ArrayRef<uint32_t> File) : M(M), File(File) {}

  Error run() {
    while (Offset != File.size()) {
      size_t Count = File[Offset] >> spv::WordCountShift;
      auto Opcode = Op(File[Offset] & spv::OpCodeMask);
      if (!Count)
        return fail("{0} has a word count of 0", opcodeName(Opcode));
      if (Count > File.size() - Offset)
        return fail("{0} has a word count of {1}, but the file ends at word "
                    "{2}\nnote: the file is cut off or damaged",
                    opcodeName(Opcode), Count, File.size());
      Instruction Inst(Opcode, File.slice(Offset + 1, Count - 1));
      if (Error E = check(Inst))
        return E;
      M.define(Inst);
      if (Error E = place(Inst))
        return E;
      Offset += Count;
    }
    flush();
    return checkComplete();
  }

private:
  template <typename... Ts>
  Error fail(const char *Format, const Ts &...Values) const {
    return addContext("word " + Twine(Offset), makeError(Format, Values...));
  }

  Error check(Instruction Inst) {
    const GrammarEntry *Info = findOpcode(Inst.opcode());
    if (!Info) {
      SawUnknown = true;
      return Error::success();
    }
    ArrayRef<uint32_t> Body = Inst.body();
    size_t NumResults = Info->HasType + Info->HasResult;
    Id Limit = std::min(M.bound(), MaxIdBound);
    std::optional<Id> Bad;
    auto CheckId = [&](Id Value) {
      if (!Bad && (!Value || Value >= Limit))
        Bad = Value;
    };

    OperandShape Shape = OperandShape::TooFewWords;
    if (Body.size() >= NumResults) {
      for_each(Body.take_front(NumResults), CheckId);
      Shape = forEachId(M, Inst, [&](size_t Index, bool Certain) {
        if (Certain)
          CheckId(Inst.operand(Index));
      });
    }
    if (Shape != OperandShape::Right)
      return fail("{0} has a word count of {1}, too {2} for its operands",
                  Info->Name, Body.size() + 1,
                  Shape == OperandShape::TooFewWords ? "small" : "large");
    if (Bad == 0U)
      return fail("{0} has the id 0; ids start at 1", Info->Name);
    if (Bad && *Bad >= M.bound())
      return fail("{0} has the id {1}, but the header's id bound is {2}",
                  Info->Name, *Bad, M.bound());
    if (Bad)
      return fail("{0} has the id {1}; SPIR-V limits the id bound to {2}",
                  Info->Name, *Bad, MaxIdBound);
    if (M.definition(Inst.result()))
      return fail("{0} defines the id {1} again", Info->Name, Inst.result());
    return Error::success();
  }

  /// Gives the open list its instructions, in one allocation.
  void flush() {
    Open->assign(Pending.begin(), Pending.end());
    Pending.clear();
  }

  Error place(Instruction Inst) {
    switch (Inst.opcode()) {
    case Op::OpFunction:
      if (InFunction)
        return fail("OpFunction is inside another function");
      flush();
      InFunction = true;
      Open = &M.Functions.emplace_back(Function{Inst}).Parameters;
      return Error::success();
    case Op::OpLabel:
    case Op::OpFunctionEnd: {
      if (!InFunction)
        return fail("{0} is outside a function", opcodeName(Inst.opcode()));
      flush();
      Function &F = M.Functions.back();
      InFunction = Inst.is(Op::OpLabel);
      Open = InFunction ? &F.Blocks.emplace_back(Block{Inst.result()}).Body
                        : &F.Trailer;
      return Error::success();
    }
    case Op::OpEntryPoint:
      Callees.push_back(Inst.operand(1));
      break;
    case Op::OpFunctionCall:
      Callees.push_back(Inst.operand(0));
      break;
    default:
      break;
    }
    if (M.Functions.empty() && sectionOf(Inst.opcode()) > Current) {
      flush();
      Current = sectionOf(Inst.opcode());
      Open = &M[Current];
    }
    Pending.push_back(Inst);
    return Error::success();
  }

  /// Finds a cut that fell between two instructions.
  Error checkComplete() const {
    auto CutOff = [&](const Twine &Where) {
      return fail("the module ends {0}\nnote: the file is cut off or damaged",
                  Where.str());
    };
    if (InFunction)
      return CutOff("inside function %" + Twine(M.Functions.back().id()));
    if (SawUnknown)
      return Error::success();
    for (Id Callee : Callees)
      if (!M.definition(Callee))
        return CutOff("without defining function %" + Twine(Callee));
    if (!M.Functions.empty() || Current > Section::MemoryModel)
      return Error::success();
    if (Current < Section::MemoryModel)
      return CutOff("before OpMemoryModel");
    if (none_of(M[Section::Capabilities], [](Instruction I) {
          return I.operandAs<spv::Capability>(0) == spv::Capability::Linkage;
        }))
      return CutOff("before its first entry point");
    return Error::success();
  }

  Module &M;
  ArrayRef<uint32_t> File;
  size_t Offset = HeaderWords;
  Section Current = Section::Capabilities;
  InstructionList *Open = &M[Current];
  InstructionList Pending;
  std::vector<Id> Callees;
  bool InFunction = false;
  bool SawUnknown = false;
};
} // namespace

bool isBinary(StringRef Bytes) {
  StringRef Start = Bytes.take_front(4);
  return LittleMagic.starts_with(Start) || BigMagic.starts_with(Start);
}

Expected<Module> readBinary(StringRef Bytes) {
  size_t NumWords = Bytes.size() / 4;
  if (!isBinary(Bytes))
    return makeError("word 0: not SPIR-V's magic number");
  if (NumWords < HeaderWords || Bytes.size() % 4)
    return makeError("word {0}: the file ends inside {1}, after {2} bytes\n"
                     "note: the file is cut off or damaged",
                     NumWords, NumWords < HeaderWords ? "the header" : "a word",
                     Bytes.size());

  bool BigEndian = Bytes.starts_with(BigMagic);
  endianness Order = BigEndian ? endianness::big : endianness::little;
  Module M(support::endian::read32(Bytes.data() + 12, Order));
  if (!M.bound())
    return makeError("word 3: the id bound is 0");
  MutableArrayRef<uint32_t> File = M.allocate(NumWords);
  memcpy(File.data(), Bytes.data(), Bytes.size());
  if (Order != endianness::native)
    for (uint32_t &Word : File)
      Word = byteswap(Word);
  M.BigEndian = BigEndian;
  M.Version = File[1];
  M.Generator = File[2];
  M.Schema = File[4];
  if (Error E = Reader(M, File).run())
    return E;
  return M;
}

} // namespace dxc::spirv
