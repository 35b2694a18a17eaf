#include "Spirv/Run/Reflection.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::vulkan {
using spirv::Id;
using spirv::Instruction;
using spirv::Section;
using spv::Op;
using spv::StorageClass;

namespace {

struct Annotations {
  std::string Name;
  Slot Where;
  bool IsBufferBlock = false;
};

} // namespace

static DenseMap<Id, Annotations> readAnnotations(const spirv::Module &M) {
  DenseMap<Id, Annotations> Result;
  for (Instruction Inst : M[Section::Names])
    if (Inst.is(Op::OpName))
      Result[Inst.operand(0)].Name = Inst.string(1);
  for (Instruction Inst : M[Section::Annotations]) {
    if (!Inst.is(Op::OpDecorate))
      continue;
    Annotations &Target = Result[Inst.operand(0)];
    auto Kind = Inst.operandAs<spv::Decoration>(1);
    if (Kind == spv::Decoration::DescriptorSet)
      Target.Where.first = Inst.operand(2);
    if (Kind == spv::Decoration::Binding)
      Target.Where.second = Inst.operand(2);
    Target.IsBufferBlock |= Kind == spv::Decoration::BufferBlock;
  }
  return Result;
}

static Error readImage(const spirv::Module &M, Instruction Image,
                       Descriptor &D) {
  auto Dim = Image.operandAs<spv::Dim>(1);
  bool IsArray = Image.operand(3), IsStorage = Image.operand(5) == 2;
  if (Image.operand(4))
    return makeError("multisampled textures cannot be bound");
  if (Dim == spv::Dim::Buffer)
    D.Type = IsStorage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                       : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  else
    D.Type = IsStorage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                       : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  if (Dim == spv::Dim::Dim1D)
    D.View = IsArray ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  else if (Dim == spv::Dim::Cube)
    D.View = IsArray ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  else if (Dim == spv::Dim::Dim3D)
    D.View = VK_IMAGE_VIEW_TYPE_3D;
  else
    D.View = IsArray ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;

  // Of several variables at one binding, one with a format is the strictest.
  if (const TexelFormat *Format =
          findFormat(Image.operandAs<spv::ImageFormat>(6))) {
    D.Format = Format;
    D.IsFormatFixed = true;
  }
  Instruction Component = M.definition(Image.operand(0));
  if (Component.is(Op::OpTypeInt))
    D.Kind = Component.operand(1) ? TexelKind::Signed : TexelKind::Unsigned;
  return Error::success();
}

static Error readType(const spirv::Module &M, Instruction Variable,
                      const DenseMap<Id, Annotations> &Annotated,
                      Descriptor &D) {
  Instruction Type;
  if (Variable.is(Op::OpVariable))
    Type = M.definition(M.definition(Variable.type()).operand(1));
  else if (Variable.operands().size() > 1)
    Type = M.definition(Variable.operand(1));
  if (Type.is(Op::OpTypeArray) || Type.is(Op::OpTypeRuntimeArray)) {
    D.Count = Type.is(Op::OpTypeArray)
                  ? M.constantValue(Type.operand(1)).value_or(0)
                  : 0;
    Type = M.definition(Type.operand(0));
  }
  auto Class = Variable.operandAs<StorageClass>(0);
  if (Class != StorageClass::UniformConstant) {
    if (Class == StorageClass::Uniform &&
        !Annotated.lookup(Type.result()).IsBufferBlock)
      D.Type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    return Error::success();
  }
  if (Type.is(Op::OpTypeImage))
    return readImage(M, Type, D);
  if (Type.is(Op::OpTypeSampler)) {
    D.Type = VK_DESCRIPTOR_TYPE_SAMPLER;
    return Error::success();
  }
  if (!Type.is(Op::OpTypeSampledImage))
    return makeError("an {0} cannot be bound",
                     spirv::opcodeName(Type.opcode()));
  if (Error E = readImage(M, M.definition(Type.operand(0)), D))
    return E;
  if (D.isImage())
    D.Type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  return Error::success();
}

static Error readOrigin(const Interface &Notes, Slot Where, Descriptor &D) {
  auto Found = Notes.Origins.find(Where);
  D.IsTranslated = Found != Notes.Origins.end();
  if (!D.IsTranslated) {
    char Letter = D.Type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ? 'b'
                  : D.Type == VK_DESCRIPTOR_TYPE_SAMPLER      ? 's'
                                                              : 'u';
    D.First = {Letter, Where.second, Where.first};
    return Error::success();
  }
  D.First = Found->second.First;
  if (D.Format || Found->second.Format.empty())
    return Error::success();
  return TexelFormat::find(Found->second.Format).moveInto(D.Format);
}

static Error readEntryPoint(const spirv::Module &M, Reflection &Result) {
  const spirv::InstructionList &Entries = M[Section::EntryPoints];
  if (Entries.size() != 1 || Entries[0].operandAs<spv::ExecutionModel>(0) !=
                                 spv::ExecutionModel::GLCompute)
    return makeError("only a module with one entry point, a compute shader, "
                     "can be run");
  Result.EntryPoint = Entries[0].string(2);
  for (Instruction Mode : M[Section::ExecutionModes])
    if (Mode.operandAs<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSize)
      copy(Mode.operands().slice(2, 3), Result.GroupSize.begin());
  return Error::success();
}

Expected<Reflection> reflect(const spirv::Module &M) {
  Reflection Result;
  if (Error E = readEntryPoint(M, Result))
    return E;
  if (Error E = Interface::read(M).moveInto(Result.Notes))
    return E;
  DenseMap<Id, Annotations> Annotated = readAnnotations(M);
  for (Instruction Inst : M[Section::Globals]) {
    if (!Inst.is(Op::OpVariable) && !Inst.is(Op::OpUntypedVariableKHR))
      continue;
    auto Class = Inst.operandAs<StorageClass>(0);
    if (Class == StorageClass::PushConstant)
      return makeError("push constants cannot be bound\n"
                       "note: use a uniform buffer");
    if (!is_contained({StorageClass::Uniform, StorageClass::UniformConstant,
                       StorageClass::StorageBuffer},
                      Class))
      continue;
    Annotations Found = Annotated.lookup(Inst.result());
    auto [Entry, IsNew] = Result.Descriptors.try_emplace(Found.Where);
    Descriptor &D = Entry->second;
    VkDescriptorType Earlier = D.Type;
    D.Name = Found.Name;
    if (Error E = readType(M, Inst, Annotated, D))
      return addContext("'" + D.Name + "'", std::move(E));
    if (!IsNew && Earlier != D.Type)
      return makeError("binding {0} of set {1} has variables of two kinds",
                       Found.Where.second, Found.Where.first);
    if (Error E = readOrigin(Result.Notes, Found.Where, D))
      return E;
  }
  return Result;
}

} // namespace dxc::vulkan
