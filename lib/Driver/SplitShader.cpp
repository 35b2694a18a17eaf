#include "Driver/SplitShader.h"
#include "DxilContainer/ByteWriter.h"
#include "DxilContainer/Pdb.h"
#include "Support/Error.h"

#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace dxc;

std::string dxc::writeReflection(const Container &Full) {
  ByteWriter Out;
  for (StringRef Name : {ReflectionPart, RuntimeDataPart})
    if (const Part *P = Full.find(Name))
      Out.bytes(Name).u32(P->Bytes.size()).bytes(P->Bytes);
  return Out.take();
}

/// \p Storage keeps the bytes that \p Debug points into.
static Error parsePdb(StringRef Pdb, std::string &Storage, Container &Debug) {
  if (Pdb.empty())
    return Error::success();
  if (Error E = readPdb(Pdb).moveInto(Storage))
    return E;
  return addContext("in the PDB", Container::parse(Storage).moveInto(Debug));
}

Expected<std::string> SplitShader::join() const {
  dxc::Container Whole, Debug;
  std::string DebugBytes;
  if (Error E = dxc::Container::parse(Container).moveInto(Whole))
    return std::move(E);
  if (Error E = parsePdb(Pdb, DebugBytes, Debug))
    return std::move(E);
  const Part *Ours = Whole.find(HashPart), *Theirs = Debug.find(HashPart);
  if (Ours && Theirs && Ours->Bytes != Theirs->Bytes)
    return makeError("the PDB belongs to another shader: their hashes differ\n"
                     "note: give the one that was written with it");

  constexpr size_t PartHeaderSize = 8;
  if (StringRef(Reflection).starts_with(ReflectionPart) &&
      Reflection.size() > PartHeaderSize)
    Debug.Parts.push_back(
        {ReflectionPart, StringRef(Reflection)
                             .substr(PartHeaderSize, support::endian::read32le(
                                                         &Reflection[4]))});
  size_t Count = Whole.Parts.size();
  for (StringRef Name : {DebugProgramPart, ReflectionPart})
    if (!Whole.find(Name) && Debug.find(Name))
      Whole.Parts.push_back(*Debug.find(Name));
  return Whole.Parts.size() == Count ? Container : Whole.write();
}

Expected<SplitShader> SplitShader::splitLikeThis(StringRef Whole) const {
  dxc::Container Old, New, Debug;
  std::string DebugBytes;
  ShaderHash NewHash;
  if (Error E = joinErrors(dxc::Container::parse(Container).moveInto(Old),
                           dxc::Container::parse(Whole).moveInto(New)))
    return std::move(E);
  if (Error E = joinErrors(parsePdb(Pdb, DebugBytes, Debug),
                           getShaderHash(New).moveInto(NewHash)))
    return std::move(E);

  SplitShader Result;
  Result.Hash = NewHash.write();
  if (!Pdb.empty())
    Result.Pdb = writePdb(New, &Debug);
  if (!Reflection.empty())
    Result.Reflection = writeReflection(New);
  if (const Part *Name = New.find(DebugNamePart))
    Result.DebugName = cantFail(parseDebugName(*Name));
  erase_if(New.Parts, [&](const Part &P) {
    return (P.Name == DebugProgramPart || P.Name == ReflectionPart) &&
           !Old.find(P.Name);
  });
  // -Qpdb_in_private.
  for (Part &P : New.Parts)
    if (P.Name == PrivatePart && !Pdb.empty() && P.Bytes == Pdb)
      P.Bytes = Result.Pdb;
  Result.Container = New.write();
  return Result;
}
