#include "Driver/Compare.h"

#include "DXIL/ShaderInfo.h"
#include "DxilPasses/Optimize/Settings.h"
#include "Support/Error.h"
#include "dxc/DxilIO/Shader.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

Error ComparedShaders::add(StringRef Bytes) {
  auto Context = std::make_unique<LLVMContext>();
  Expected<Shader> Added = readShader(Bytes, *Context);
  if (!Added)
    return Added.takeError();
  Read.Modules.push_back(Added->Module.get());
  Owned.emplace_back(std::move(Context), std::move(Added->Module));
  return Error::success();
}

static Error fixIn(const Module &M, const std::string &Setting,
                   compare::Options &Options) {
  Expected<std::unique_ptr<SettingParser>> Members = SettingParser::read(M);
  if (!Members)
    return Members.takeError();
  Expected<FixedBuffers> Fixed = (*Members)->parse(Setting);
  if (!Fixed)
    return Fixed.takeError();
  for (const auto &[Buffer, Rows] : *Fixed)
    for (const auto &[Number, Row] : Rows)
      for (auto [Offset, Byte] : enumerate(Row.Bytes))
        if (Byte)
          Options.Fixed.push_back(
              {Buffer.str(), Number * CBufferRowBytes + Offset, *Byte});
  return Error::success();
}

Error ComparedShaders::fix(ArrayRef<std::string> Settings,
                           compare::Options &Options) const {
  for (const std::string &Setting : Settings) {
    // A stage or a library has only the cbuffers that it uses.
    SmallVector<std::string> Problems;
    for (const Module *M : Read.Modules)
      if (Error E = fixIn(*M, Setting, Options))
        Problems.push_back(toString(std::move(E)));
    if (Problems.size() == Read.Modules.size())
      return makeError("{0}", Problems.front());
  }
  return Error::success();
}

Error dxc::checkSame(const ComparedShaders &Before,
                     const ComparedShaders &After,
                     const compare::Options &Options) {
  Expected<compare::Report> Report =
      compare::compareSides(Before.get(), After.get(), Options);
  return Report ? Report->toError() : Report.takeError();
}

/// An export may be named by its symbol, with \01 spelled out.
static std::string getPlainName(StringRef Export) {
  Export = Export.trim();
  return Export.consume_front("\\01?") ? Export.split('@').first.str()
                                       : getUnmangledName(Export).str();
}

Error dxc::checkLink(ArrayRef<StringRef> Libraries, StringRef Linked,
                     const LinkOptions &Link) {
  ComparedShaders Before("the unlinked libraries"), After("the link");
  for (StringRef Bytes : Libraries)
    if (Error E = Before.add(Bytes))
      return E;
  if (Error E = After.add(Linked))
    return E;

  compare::Options Options;
  Options.AllowsFewerExports = !Link.Exports.empty() || Link.ExportShadersOnly;
  for (StringRef List : Link.Exports)
    for (StringRef Export : split(List, ';'))
      if (auto [Names, Source] = Export.split('='); !Source.empty())
        for (StringRef Name : split(Names, ','))
          Options.OriginalNames[getPlainName(Name)] = getPlainName(Source);
  if (Error E = Before.fix(Link.Constants, Options))
    return E;
  return addContext("--check", checkSame(Before, After, Options));
}
