#include "Driver/LinkOutputs.h"

#include "DXIL/StructNames.h"
#include "Driver/SplitShader.h"
#include "DxilContainer/Pdb.h"
#include "DxilIO/Parts/Info.h"
#include "DxilIO/Text.h"
#include "DxilValidate/Validate.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

static Expected<std::string> disassemble(StringRef Bytes) {
  LLVMContext Context;
  auto M = readContainerModule(Bytes, Context);
  if (!M)
    return M.takeError();
  return writeDxilText(**M);
}

static Expected<std::string> makeHeader(StringRef Listing, StringRef Bytes,
                                        const LinkRequest &Request) {
  constexpr size_t BytesPerLine = 12;
  std::string Name = Request.HeaderVariable;
  if (Name.empty()) {
    Name = "g_" + Request.Options.Entry;
    std::replace_if(Name.begin(), Name.end(), std::not_fn(isAlnum), '_');
  }
  // A colon, for a member of a class or a namespace.
  if (isDigit(Name[0]) ||
      !all_of(Name, [](char C) { return isAlnum(C) || C == '_' || C == ':'; }))
    return makeError("-Vn needs a name that C allows, not '{0}'", Name);
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "#if 0\n"
     << Listing << "\n#endif\n\nconst unsigned char " << Name << "[] = {";
  for (auto [I, Byte] : enumerate(Bytes.bytes()))
    OS << (I ? "," : "") << (I % BytesPerLine ? " " : "\n  ")
       << format_hex(Byte, 4);
  OS << "\n};\n";
  return Text;
}

/// The outputs that are parts of \p Full, a container that nothing was stripped
/// from.
static Error extractParts(const Container &Full, const LinkRequest &Request,
                          LinkResult &Result) {
  if (Request.Wanted[ReflectionOutput])
    Result.Outputs[ReflectionOutput] = writeReflection(Full);
  if (const Part *Root = Full.find(RootSignaturePart);
      Root && Request.Wanted[RootSignatureOutput])
    Result.Outputs[RootSignatureOutput] = Container{
        Full.Signing == DigestKind::Unsigned ? Full.Signing
                                             : DigestKind::Signed,
        {*Root}}.write();

  if (Request.Wanted[HashOutput])
    Result.Outputs[HashOutput] = cantFail(getShaderHash(Full)).write();
  if (!Request.Wanted[PdbOutput])
    return Error::success();
  if (!Full.find(DebugProgramPart))
    return makeError("-Fd needs debug info, and no linked library has any\n"
                     "note: compile them with -Zi -Qembed_debug");
  Result.Outputs[PdbOutput] = writePdb(Full);
  return Error::success();
}

Error dxc::promoteWarnings(ArrayRef<Diagnostic> Warnings) {
  Error All = Error::success();
  for (Diagnostic Warning : Warnings) {
    Warning.Message += "\nnote: -WX makes this an error";
    All = joinErrors(std::move(All), toError(std::move(Warning)));
  }
  return All;
}

Error ValidShaders::check(Fingerprint Key, function_ref<Error()> Validate) {
  // A host may link for as long as it runs.
  constexpr size_t MostKnown = 1 << 15;
  if (std::scoped_lock Guard(Lock); Known.contains(Key))
    return Error::success();
  if (Error E = Validate())
    return E;
  std::scoped_lock Guard(Lock);
  if (Known.size() == MostKnown)
    Known.clear();
  Known.insert(Key);
  return Error::success();
}

/// As writeValidContainer, but it writes first, since only the bytes show
/// whether the shader is a known one.
static Expected<std::string> writeAndValidate(const LinkedModule &Linked,
                                              const ShaderInfo &Info,
                                              const ContainerOptions &Options,
                                              const DxcValidator *Theirs,
                                              ValidShaders &Valid) {
  Module &M = *Linked.Module;
  std::optional<Selection> Selected;
  bool HasReflection = false;
  Expected<std::string> Bytes =
      writeContainer(M, Info, Options, [&](const ProgramContents &Program) {
        Selected = Program.Selected;
        HasReflection = Program.HasReflection;
        return Error::success();
      });
  // What is not signed is not validated.
  if (!Selected)
    return Bytes;
  auto Validate = [&] {
    Error E = validateProgram(M, {Info, *Selected, HasReflection},
                              Linked.DescribeOrigin);
    if (E || !Theirs || !Bytes)
      return E;
    return Theirs->validate(*Bytes);
  };
  if (!Bytes) {
    // The validator says better what is wrong.
    if (Error E = Validate()) {
      consumeError(Bytes.takeError());
      return E;
    }
    return Bytes;
  }
  // The root signature must fit even if it is stripped.
  std::string Key = *Bytes + Info.RootSignature.str() + (Theirs ? "1" : "0");
  if (Error E = Valid.check(getFingerprint(Key), Validate))
    return E;
  return Bytes;
}

void dxc::summarize(const Module &M, const ShaderInfo &Info,
                    LinkResult &Result) {
  Result.Instructions = countInstructions(M);
  for (const Resource *R : inBindingOrder(Info.Resources))
    Result.Bindings.push_back(Binding::of(*R));
}

Error dxc::makeOutputs(const LinkedModule &Linked, const LinkRequest &Request,
                       ValidShaders &Valid, LinkResult &Result) {
  Module &M = *Linked.Module;
  FinalStructNames Names(M);
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  summarize(M, *Info, Result);

  ContainerOptions Options = Request.Container;
  // A name without a PDB would send tools looking for one.
  bool HasDebugInfo =
      M.getNamedMetadata("llvm.dbg.cu") && Options.DebugInfoPart.value_or(true);
  Options.DebugNamePart = HasDebugInfo || Request.Wanted[PdbOutput];
  std::string &Bytes = Result.Outputs[ContainerOutput];
  if (Error E =
          writeAndValidate(Linked, *Info, Options, Request.Validator, Valid)
              .moveInto(Bytes))
    return E;

  const auto &Wanted = Request.Wanted;
  if (Wanted[ListingOutput] || Wanted[HeaderOutput]) {
    std::string &Listing = Result.Outputs[ListingOutput];
    if (Error E = disassemble(Bytes).moveInto(Listing))
      return E;
    if (Wanted[HeaderOutput])
      if (Error E = makeHeader(Listing, Bytes, Request)
                        .moveInto(Result.Outputs[HeaderOutput]))
        return E;
  }
  if (!is_contained(drop_begin(Wanted, ReflectionOutput), true))
    return Error::success();
  Options.ReflectionPart = Options.DebugInfoPart = Options.RootSignaturePart =
      true;
  auto IsValidated = [](const ProgramContents &) { return Error::success(); };
  Expected<std::string> Full = writeContainer(M, *Info, Options, IsValidated);
  if (!Full)
    return Full.takeError();
  Container Parts = cantFail(Container::parse(*Full));
  if (const Part *Name = Parts.find(DebugNamePart))
    Result.DebugName = cantFail(parseDebugName(*Name));
  return extractParts(Parts, Request, Result);
}
