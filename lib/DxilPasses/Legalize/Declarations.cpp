#include "DxilPasses/Legalize/Declarations.h"
#include "dxc/DXIL/OpCall.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legalize;

void Declarations::read() {
  if (Handles)
    return;
  // Other passes report malformed metadata.
  if (auto Read = expectedToOptional(ShaderInfo::read(M)))
    Info = std::move(*Read);
  Handles.emplace(Info.Resources);
  for (const EntryPoint &Shader : Info.getShaders())
    for (const Function *F : {Shader.Function, Shader.PatchConstantFunction})
      Shaders.try_emplace(F, &Shader);
}

ResourceProperties Declarations::getProperties(const Value *Handle) {
  if (auto Annotation = OpCall::match(Handle, OpCode::AnnotateHandle))
    return ResourceProperties::decode(Annotation->properties())
        .value_or(ResourceProperties());
  const Resource *Declared = getResource(Handle);
  return Declared ? Declared->Properties : ResourceProperties();
}

const Resource *Declarations::getResource(const Value *Handle) {
  if (!createsHandle(Handle))
    return nullptr;
  read();
  return Handles->trace(Handle).Declared;
}

const EntryPoint *Declarations::getShader(const Function &F) {
  read();
  return Shaders.lookup(&F);
}
