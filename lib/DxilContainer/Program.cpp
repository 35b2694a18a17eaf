#include "DxilContainer/Program.h"

#include "DxilContainer/ByteWriter.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace dxc;
using support::endian::read16le;
using support::endian::read32le;

constexpr size_t HeaderSize = 24;
/// The bitcode's offset counts from here.
constexpr size_t MagicOffset = 8;

Expected<Program> Program::parse(const Part &P) {
  if (P.Bytes.size() < HeaderSize)
    return P.corrupted(0, "it is too short for a program header");
  if (P.Bytes.substr(MagicOffset, 4) != "DXIL")
    return P.corrupted(MagicOffset, "the program header lacks 'DXIL'");
  const char *Header = P.Bytes.data();
  if (4 * uint64_t(read32le(Header + 4)) > P.Bytes.size())
    return P.corrupted(4, "the program ends after the part does");
  uint64_t Start = MagicOffset + uint64_t(read32le(Header + 16));
  uint64_t Size = read32le(Header + 20);
  if (Start < HeaderSize || Start + Size > P.Bytes.size())
    return P.corrupted(16, "the bitcode does not lie within the part");
  uint32_t Version = read32le(Header);
  return Program{Version >> 16, Version >> 4 & 15, Version & 15,
                 read32le(Header + 12) & 255, P.Bytes.substr(Start, Size)};
}

std::string Program::write() const {
  return ByteWriter()
      .u32(Stage << 16 | Major << 4 | Minor,
           divideCeil(HeaderSize + Bitcode.size(), 4))
      .bytes("DXIL")
      .u32(1 << 8 | DxilMinor, HeaderSize - MagicOffset, Bitcode.size())
      .bytes(Bitcode)
      .alignToWord()
      .take();
}

Expected<Program> dxc::getProgram(const Container &C) {
  if (const Part *P = C.find(ProgramPart))
    return Program::parse(*P);
  if (C.find("SHEX") || C.find("SHDR"))
    return makeError("this is a DXBC container (shader model 5 or older), "
                     "not DXIL\n"
                     "note: compile the source with dxc, for shader model 6");
  if (C.Parts.size() == 1 && C.find(RootSignaturePart))
    return makeError("the container holds a root signature and no shader");
  if (const Part *P = C.find(DebugProgramPart))
    return Program::parse(*P);
  return makeError("the container has no DXIL part: it is corrupted, or holds "
                   "no shader");
}

ShaderHash ShaderHash::compute(StringRef Bitcode, bool IncludesSource) {
  return {IncludesSource, MD5::hash(arrayRefFromStringRef(Bitcode))};
}

Expected<ShaderHash> ShaderHash::parse(const Part &P) {
  ShaderHash Hash;
  if (P.Bytes.size() != 4 + Hash.Value.size())
    return P.corrupted(0, "it does not have the size of a hash");
  Hash.IncludesSource = read32le(P.Bytes.data()) & 1;
  copy(P.Bytes.drop_front(4), Hash.Value.begin());
  return Hash;
}

std::string ShaderHash::write() const {
  return ByteWriter().u32(IncludesSource).bytes(toStringRef(Value)).take();
}

std::string ShaderHash::getDebugName() const {
  return toHex(Value, /*LowerCase=*/true) + ".pdb";
}

Expected<StringRef> dxc::parseDebugName(const Part &P) {
  if (P.Bytes.size() < 4 || 4U + read16le(P.Bytes.data() + 2) > P.Bytes.size())
    return P.corrupted(0, "the name ends after the part does");
  return P.Bytes.substr(4, read16le(P.Bytes.data() + 2));
}

Expected<std::string> dxc::writeDebugName(StringRef Name) {
  if (!isUInt<16>(Name.size()))
    return makeError("the debug name is longer than 65535 bytes");
  return ByteWriter().u16(0, Name.size()).cString(Name).alignToWord().take();
}
