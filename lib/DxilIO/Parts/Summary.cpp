#include "DxilIO/Parts/Summary.h"

#include "DXIL/ShaderFlags.h"
#include "DXIL/Subobjects.h"
#include "DXIL/ViewIdState.h"
#include "DxilIO/Parts/BufferLayout.h"
#include "DxilIO/Parts/PipelineState.h"
#include "DxilIO/Parts/SignatureParts.h"
#include "dxc/DXIL/OpCall.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;

static StringRef pick(ArrayRef<StringRef> Names, uint32_t Index) {
  return Index < Names.size() && !Names[Index].empty() ? Names[Index]
                                                       : "invalid";
}

static std::string spellMask(unsigned Mask, StringRef Gap) {
  std::string Text;
  for (unsigned I = 0; I != 4; ++I)
    Text += Mask >> I & 1 ? StringRef("xyzw").substr(I, 1) : Gap;
  return Text;
}

static void printFeatures(uint64_t Flags, raw_ostream &OS) {
  SmallVector<StringRef, 8> Names = describeFeatures(Flags);
  if (Names.empty())
    return;
  OS << ";\n; Note: shader requires additional functionality:\n";
  for (StringRef Name : Names)
    OS << ";       " << Name << '\n';
  OS << ";\n";
}

static StringRef getSpecialRegister(Semantic Kind) {
  switch (Kind) {
  case Semantic::Depth:
    return "oDepth";
  case Semantic::DepthGreaterEqual:
    return "oDepthGE";
  case Semantic::DepthLessEqual:
    return "oDepthLE";
  case Semantic::Coverage:
    return "oMask";
  case Semantic::StencilRef:
    return "   oStencilRef";
  case Semantic::PrimitiveID:
    return "primID";
  default:
    return "special";
  }
}

static void printRegisters(const ShaderInfo &Info, SignatureKind Kind,
                           StringRef Title, raw_ostream &OS) {
  OS << ";\n; " << Title << " signature:\n;\n"
     << "; Name                 Index   Mask Register SysValue  Format   Used\n"
        "; -------------------- ----- ------ -------- -------- ------- "
        "------\n";
  std::vector<SignatureRow> Rows = getSignatureRows(Info, Kind);
  for (const SignatureRow &Row : Rows) {
    const SignatureElement &E = *Row.Element;
    std::string Name = toCommentText(E.Name);
    if (Rows.back().Element->Stream)
      Name = formatv("m{0}:{1}", E.Stream, Name);
    bool HasRegister = Row.Register != UINT32_MAX;
    // DXC lists the patch constants that a domain shader does not read.
    unsigned Used = Kind == PatchSignature && Info.Main.Kind == Stage::Domain
                        ? ~Row.UsedMask
                        : Row.UsedMask;
    OS << formatv(
        "; {0,-20} {1,5} {2,6} {3,8}{4,9}{5,8} {6,6}\n", Name,
        Row.SemanticIndex, HasRegister ? spellMask(Row.Mask, " ") : "N/A",
        HasRegister ? utostr(Row.Register) : getSpecialRegister(E.Kind).str(),
        Row.Value.Name, getSignatureFormat(E.Type, Info).Name,
        HasRegister ? spellMask(Used, " ")
        : Used      ? "YES"
                    : "NO");
  }
  OS << (Rows.empty() ? "; no parameters\n" : ";\n");
}

static void printElements(const Signature &Elements, StringRef Title,
                          raw_ostream &OS) {
  static constexpr StringLiteral Modes[] = {
      "",         "nointerpolation",      "linear",
      "centroid", "noperspective",        "noperspective centroid",
      "sample",   "noperspective sample", "invalid"};
  if (Elements.empty())
    return;
  OS << ";\n; " << Title << " signature:\n;\n"
     << "; Name                 Index             InterpMode DynIdx\n"
        "; -------------------- ----- ---------------------- ------\n";
  for (const SignatureElement &E : Elements)
    OS << formatv("; {0,-20} {1,5} {2,22} {3,6}\n", toCommentText(E.Name),
                  E.Indices.empty() ? 0 : E.Indices.front(),
                  Modes[size_t(E.Mode)], spellMask(E.DynamicMask, ""));
}

static void printStageState(const EntryPoint &Entry, raw_ostream &OS) {
  const EntryProperties &P = Entry.Properties;
  const Signature &Outputs = Entry.IO[OutputSignature];
  StringRef Name = getStageName(Entry.Kind);
  OS << "; " << toUpper(Name.front()) << Name.drop_front() << " Shader\n";
  auto Print = [&](StringRef Key, const auto &Value) {
    OS << "; " << Key << '=' << Value << '\n';
  };
  if (Entry.Kind == Stage::Hull || Entry.Kind == Stage::Domain)
    Print("InputControlPointCount", P.InputControlPoints);
  if (Entry.Kind == Stage::Hull) {
    Print("OutputControlPointCount", P.OutputControlPoints);
    Print("Domain", pick({"", "isoline", "tri", "quad"}, uint32_t(P.Domain)));
    Print("OutputPrimitive",
          pick({"", "point", "line", "triangle_cw", "triangle_ccw"},
               P.TessellatorOutput));
  } else if (Entry.Kind == Stage::Geometry) {
    Print("InputPrimitive",
          P.InputPrimitive >= FirstPatch
              ? "patch" + utostr(P.InputPrimitive - FirstPatch + 1)
              : pick({"", "point", "line", "triangle", "", "", "lineadj",
                      "triangleadj"},
                     P.InputPrimitive)
                    .str());
    Print("OutputTopology",
          pick({"", "point", "", "line", "", "triangle"}, P.OutputTopology));
    Print("OutputStreamMask", std::max(P.StreamMask, 1U));
  } else if (Entry.Kind == Stage::Pixel) {
    Print("DepthOutput", Outputs.hasDepth());
    Print("SampleFrequency", Entry.IO[InputSignature].runsPerSample());
  } else if (Entry.Kind == Stage::Mesh) {
    Print("MeshOutputTopology",
          pick({"undefined", "line", "triangle"}, P.OutputTopology));
  }
  if (is_contained({Stage::Vertex, Stage::Domain, Stage::Geometry}, Entry.Kind))
    Print("OutputPositionPresent", Outputs.has(Semantic::Position));
}

static void printPipelineState(const Module &M, const ShaderInfo &Info,
                               raw_ostream &OS) {
  const EntryPoint &Entry = Info.Main;
  const EntryProperties &P = Entry.Properties;
  unsigned Version = getPipelineStateVersion(Info);
  auto Print = [&](const Twine &Key, const auto &Value) {
    OS << "; " << Key << ": " << Value << '\n';
  };
  OS << ";\n; Pipeline Runtime Information: \n;\n;PSVRuntimeInfo:\n";
  printStageState(Entry, OS);
  if (P.NumThreads[0] && Version >= 2)
    OS << formatv("; NumThreads=({0:$[,]})\n", iterator_range(P.NumThreads));
  if (P.NumThreads[0] && Version >= 4)
    Print("NumBytesGroupSharedMemory", getUsedGroupSharedSize(M));
  if (P.MinWaveSize && P.MinWaveSize == P.MaxWaveSize) {
    OS << "; WaveSize=" << P.MinWaveSize << '\n';
  } else {
    Print("MinimumExpectedWaveLaneCount", P.MinWaveSize);
    Print("MaximumExpectedWaveLaneCount",
          P.MinWaveSize ? P.MaxWaveSize : UINT32_MAX);
  }
  if (Version >= 1) {
    const auto &[Inputs, Outputs, Patch] = Entry.IO;
    Print("UsesViewID", toStringRef(Entry.Flags & flag::ViewID));
    Print("SigInputElements", Inputs.size());
    Print("SigOutputElements", Outputs.size());
    Print("SigPatchConstOrPrimElements", Patch.size());
    Print("SigInputVectors", Inputs.countRows());
    for (unsigned I = 0; I != MaxStreams; ++I)
      Print("SigOutputVectors[" + Twine(I) + "]", Outputs.countRows(I));
  }
  if (Version >= 3)
    Print("EntryFunctionName", toCommentText(Entry.Name));
  OS << ";\n";
}

static void printSignatures(const Module &M, const ShaderInfo &Info,
                            raw_ostream &OS) {
  const auto &[Inputs, Outputs, Patch] = Info.Main.IO;
  printRegisters(Info, InputSignature, "Input", OS);
  printRegisters(Info, OutputSignature, "Output", OS);
  if (!Patch.empty())
    printRegisters(Info, PatchSignature, "Patch Constant", OS);
  printPipelineState(M, Info, OS);
  bool IsMesh = Info.Main.Kind == Stage::Mesh;
  printElements(Inputs, "Input", OS);
  printElements(Outputs, IsMesh ? "Vertex Output" : "Output", OS);
  printElements(Patch, IsMesh ? "Primitive Output" : "Patch Constant", OS);
}

static void printBinding(const Resource &R, raw_ostream &OS) {
  static constexpr struct {
    StringLiteral Type, Id, Register;
  } Classes[] = {{"texture", "T", "t"},
                 {"UAV", "U", "u"},
                 {"cbuffer", "CB", "cb"},
                 {"sampler", "S", "s"}};
  static constexpr StringLiteral Shapes[] = {"invalid",
                                             "1d",
                                             "2d",
                                             "2dMS",
                                             "3d",
                                             "cube",
                                             "1darray",
                                             "2darray",
                                             "2darrayMS",
                                             "cubearray",
                                             "buf",
                                             "",
                                             "",
                                             "",
                                             "",
                                             "tbuffer",
                                             "ras",
                                             "fbtex2d",
                                             "fbtex2darray"};
  const ResourceProperties &P = R.Properties;
  StringRef Format = getComponentInfo(P.Element).FormatName;
  std::string Shape = Shapes[size_t(P.Kind)].str();
  if (R.Class >= ResourceClass::CBuffer) {
    Format = "NA";
    Shape = "NA";
  } else if (P.isRawOrStructured()) {
    Format = P.Kind == ResourceKind::RawBuffer ? "byte" : "struct";
    Shape = !P.IsUAV ? "r/o" : P.HasCounter ? "r/w+cnt" : "r/w";
  } else if (P.isMultisampled() && P.SampleCount) {
    Shape += utostr(P.SampleCount);
  }
  const auto &Class = Classes[size_t(R.Class)];
  std::string Register = Class.Register.str() + utostr(R.LowerBound);
  if (R.Space)
    Register += ",space" + utostr(R.Space);
  OS << formatv("; {0,-31}{1,10}{2,8}{3,12}{4,8}{5,15}{6,6}\n",
                toCommentText(R.Name), Class.Type, Format, Shape,
                Class.Id.str() + utostr(R.Id), Register,
                R.Count == Resource::Unbounded ? "unbounded" : utostr(R.Count));
}

static void printBindings(const ShaderInfo &Info, raw_ostream &OS) {
  OS << ";\n; Resource Bindings:\n;\n"
        "; Name                                 Type  Format         Dim      "
        "ID      HLSL Bind  Count\n"
        "; ------------------------------ ---------- ------- ----------- "
        "------- -------------- ------\n";
  for (const Resource *R : inBindingOrder(Info.Resources))
    printBinding(*R, OS);
  OS << ";\n";
}

static std::string listMembers(const ComponentSet &Set) {
  SmallVector<std::string, 16> Members;
  for (unsigned I = 0; I != MaxComponents; ++I)
    if (Set[I])
      Members.push_back(utostr(I));
  return "{ " + join(Members, ", ") + " }";
}

static void printViewIdState(const ViewIdState &State, Stage Kind,
                             raw_ostream &OS) {
  struct Titled {
    const DependencyTable *Table;
    StringRef From;
    std::string To;
  };
  SmallVector<Titled, 4> Tables;
  const DependencyTable &First = State.Streams.front();
  OS << ";\n; ViewId state:\n;\n; Number of inputs: " << First.Inputs;
  if (Kind == Stage::Geometry) {
    ListSeparator Comma;
    OS << ", outputs per stream: { ";
    for (auto [I, Stream] : enumerate(State.Streams)) {
      OS << Comma << Stream.Outputs;
      if (Stream.Outputs)
        Tables.push_back(
            {&Stream, "Inputs", "Outputs for Stream " + utostr(I)});
    }
    OS << " }";
  } else {
    OS << ", outputs: " << First.Outputs;
    Tables.push_back({&First, "Inputs", "Outputs"});
  }
  if (Kind == Stage::Domain) {
    OS << ", patchconst: " << State.Patch->Inputs;
    Tables.push_back({&*State.Patch, "PCInputs", "Outputs"});
  } else if (State.Patch) {
    bool IsHull = Kind == Stage::Hull;
    OS << (IsHull ? ", patchconst: " : ", primitive outputs: ")
       << State.Patch->Outputs;
    Tables.push_back(
        {&*State.Patch, "Inputs", IsHull ? "PCOutputs" : "Primitive Outputs"});
  }
  OS << '\n';

  for (const auto &[Table, From, To] : drop_end(Tables, Kind == Stage::Domain))
    OS << "; " << To
       << " dependent on ViewId: " << listMembers(Table->DependOnViewId)
       << '\n';
  for (const auto &[Table, From, To] : Tables) {
    OS << "; " << From << " contributing to computation of " << To << ":\n";
    for (unsigned Output = 0; Output != Table->Outputs; ++Output) {
      ComponentSet Inputs;
      for (unsigned Input = 0; Input != Table->Inputs; ++Input)
        Inputs[Input] = Table->Affected[Input][Output];
      if (Inputs.any())
        OS << ";   output " << Output
           << " depends on inputs: " << listMembers(Inputs) << '\n';
    }
  }
  OS << ";\n";
}

/// \p Names are those of the bits from \p FirstBit up.
static std::string spellFlags(uint32_t Flags, StringRef Prefix,
                              unsigned FirstBit, ArrayRef<StringRef> Names) {
  SmallVector<std::string, 4> Set;
  for (unsigned Bit = 0; Bit != 32; ++Bit)
    if (Flags >> Bit & 1)
      Set.push_back((Prefix + pick(Names, Bit - FirstBit)).str());
  return Set.empty() ? "0" : join(Set, " | ");
}

/// The kind of \p S, and what stands between its braces.
static std::pair<StringRef, std::string> describeSubobject(const Subobject &S) {
  SmallVector<std::string, 4> Names;
  for (StringRef Name : S.Names)
    Names.push_back('"' + toCommentText(Name) + '"');
  switch (S.Kind) {
  case SubobjectKind::StateObjectConfig:
    return {"StateObjectConfig",
            spellFlags(S.Numbers[0], "STATE_OBJECT_FLAG_ALLOW_", 0,
                       {"LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS",
                        "EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS",
                        "STATE_OBJECT_ADDITIONS"})};
  case SubobjectKind::GlobalRootSignature:
    return {"GlobalRootSignature", formatv("<{0} bytes>", S.Bytes.size())};
  case SubobjectKind::LocalRootSignature:
    return {"LocalRootSignature", formatv("<{0} bytes>", S.Bytes.size())};
  case SubobjectKind::Association:
    return {"SubobjectToExportsAssociation",
            Names[0] + ", { " + join(drop_begin(Names), ", ") + " } "};
  case SubobjectKind::ShaderConfig:
    return {
        "RaytracingShaderConfig",
        formatv("MaxPayloadSizeInBytes = {0}, MaxAttributeSizeInBytes = {1}",
                S.Numbers[0], S.Numbers[1])};
  case SubobjectKind::PipelineConfig:
    return {"RaytracingPipelineConfig",
            formatv("MaxTraceRecursionDepth = {0}", S.Numbers[0])};
  case SubobjectKind::HitGroup:
    return {"HitGroup",
            formatv("HitGroupType = {0}, Anyhit = {1}, Closesthit = {2}, "
                    "Intersection = {3}",
                    pick({"Triangle", "ProceduralPrimitive"}, S.Numbers[0]),
                    Names[1], Names[2], Names[0])};
  case SubobjectKind::PipelineConfig1:
    return {"RaytracingPipelineConfig1",
            formatv("MaxTraceRecursionDepth = {0}, Flags = {1}", S.Numbers[0],
                    spellFlags(S.Numbers[1], "RAYTRACING_PIPELINE_FLAG_", 8,
                               {"SKIP_TRIANGLES", "SKIP_PROCEDURAL_PRIMITIVES",
                                "ALLOW_OPACITY_MICROMAPS"}))};
  }
  llvm_unreachable("readSubobjects checks the kind");
}

static Error printSubobjects(const Module &M, raw_ostream &OS) {
  Expected<std::vector<Subobject>> Subobjects = readSubobjects(M);
  if (!Subobjects || Subobjects->empty())
    return Subobjects.takeError();
  OS << ";\n; Subobjects:\n;\n";
  for (const Subobject &S : *Subobjects) {
    auto [Kind, Content] = describeSubobject(S);
    OS << ";  " << Kind << ' ' << toCommentText(S.Name) << " = { " << Content
       << " };\n";
  }
  OS << ";\n";
  return Error::success();
}

Error dxc::printSummary(const Module &M, raw_ostream &OS) {
  if (!M.getNamedMetadata("dx.shaderModel") ||
      !M.getNamedMetadata(EntryPointsMetadata))
    return Error::success();
  Expected<ShaderInfo> Info = ShaderInfo::read(M);
  if (!Info)
    return Info.takeError();
  printFeatures(Info->Main.Flags, OS);
  if (!Info->Model.isLibrary())
    printSignatures(M, *Info, OS);
  if (Error E = printBufferLayouts(M, *Info, OS))
    return E;
  printBindings(*Info, OS);
  if (M.getNamedMetadata(ViewIdStateMetadata)) {
    Expected<ViewIdState> State = ViewIdState::read(M, *Info);
    if (!State)
      return State.takeError();
    printViewIdState(*State, Info->Main.Kind, OS);
  }
  return printSubobjects(M, OS);
}

std::string dxc::describeResourceProperties(const CallInst &Call) {
  if (!isOp(&Call, OpCode::AnnotateHandle))
    return "";
  auto Properties = ResourceProperties::decode(OpCall(Call).properties());
  return Properties ? Properties->describe() : "";
}
