#include "Spirv/FromDxil/Interface.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::vulkan {

constexpr StringLiteral NotePrefix = "dxspv.";
constexpr StringLiteral NoteVersion = "1";

void Interface::write(spirv::Module &M) const {
  auto Note = [&](const std::string &Fact) {
    std::string Text = formatv("{0}{1} {2}", NotePrefix, NoteVersion, Fact);
    M[spirv::Section::Processes].push_back(
        M.create(spv::Op::OpModuleProcessed, 0, 0,
                 spirv::Words(StringRef(Text).rtrim())));
  };
  for (const auto &[Where, From] : Origins)
    Note(formatv("binding {0} {1} {2} {3}", Where.first, Where.second,
                 From.First.str(), From.Format));
  if (MinWaveSize)
    Note(formatv("wave-size {0} {1}", MinWaveSize, MaxWaveSize));
  if (GroupSharedBytes)
    Note(formatv("groupshared {0}", GroupSharedBytes));
}

static bool readNote(StringRef Note, Interface &Result) {
  SmallVector<StringRef, 6> Fields;
  Note.split(Fields, ' ');
  Fields.resize(6);
  if (Fields[0] != NoteVersion)
    return false;
  if (Fields[1] == "groupshared")
    return !Fields[2].getAsInteger(10, Result.GroupSharedBytes);
  uint32_t First = 0, Second = 0;
  if (Fields[2].getAsInteger(10, First) || Fields[3].getAsInteger(10, Second))
    return false;
  if (Fields[1] == "wave-size") {
    Result.MinWaveSize = First;
    Result.MaxWaveSize = Second;
    return true;
  }
  std::optional<Register> From = Register::parse(Fields[4]);
  if (Fields[1] != "binding" || !From)
    return false;
  Result.Origins[{First, Second}] = {*From, Fields[5].str()};
  return true;
}

Expected<Interface> Interface::read(const spirv::Module &M) {
  Interface Result;
  for (spirv::Instruction Inst : M[spirv::Section::Processes]) {
    if (!Inst.is(spv::Op::OpModuleProcessed))
      continue;
    std::string Text = Inst.string(0);
    StringRef Note = Text;
    if (Note.consume_front(NotePrefix) && !readNote(Note, Result))
      return makeError("cannot read the note '{0}'\n"
                       "note: translate the shader again with this dxspv",
                       Text);
  }
  return Result;
}

} // namespace dxc::vulkan
