#include "Spirv/Core/Binary.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace dxc::spirv {

/// Calls \p Put with each instruction's first word and the rest, in order; the
/// header comes first, in the same form.
template <typename Fn> static void serialize(const Module &M, Fn Put) {
  auto PutInstruction = [&](Op Opcode, ArrayRef<uint32_t> Body) {
    Put((Body.size() + 1) << spv::WordCountShift | uint32_t(Opcode), Body);
  };
  auto PutList = [&](ArrayRef<Instruction> List) {
    for (Instruction Inst : List)
      PutInstruction(Inst.opcode(), Inst.body());
  };
  Put(spv::MagicNumber, {M.Version, M.Generator, M.bound(), M.Schema});
  for_each(M.Sections, PutList);
  for (const Function &F : M.Functions) {
    PutList(F.Definition);
    PutList(F.Parameters);
    for (const Block &B : F.Blocks) {
      PutInstruction(Op::OpLabel, B.Label);
      PutList(B.Body);
    }
    PutInstruction(Op::OpFunctionEnd, {});
    PutList(F.Trailer);
  }
}

template <typename Buffer>
static Expected<Buffer> write(const Module &M, endianness Order) {
  if (Error E = M.checkLimits())
    return E;
  size_t NumBytes = 0;
  serialize(M, [&](uint32_t, ArrayRef<uint32_t> Body) {
    NumBytes += (Body.size() + 1) * 4;
  });
  Buffer Result(NumBytes / sizeof(typename Buffer::value_type), 0);
  auto *Next = reinterpret_cast<char *>(Result.data());
  auto PutWord = [&](uint32_t Word) {
    support::endian::writeNext<uint32_t>(Next, Word, Order);
  };
  serialize(M, [&](uint32_t First, ArrayRef<uint32_t> Body) {
    PutWord(First);
    for_each(Body, PutWord);
  });
  return Result;
}

Expected<std::vector<uint32_t>> writeWords(const Module &M) {
  return write<std::vector<uint32_t>>(M, endianness::native);
}

Expected<std::string> writeBinary(const Module &M) {
  return write<std::string>(M,
                            M.BigEndian ? endianness::big : endianness::little);
}

} // namespace dxc::spirv
