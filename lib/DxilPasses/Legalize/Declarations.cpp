#include "DxilPasses/Legalize/Declarations.h"
#include "dxc/DXIL/OpCall.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legalize;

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
  return getHandleTracer(M, Analyses).trace(Handle).Declared;
}

const EntryPoint *Declarations::getShader(const Function &F) {
  if (!Shaders) {
    Shaders.emplace();
    Expected<const ShaderInfo &> Info = getShaderInfo(M, Analyses);
    // Other passes report malformed metadata.
    if (errorToBool(Info.takeError()))
      return nullptr;
    for (const EntryPoint &Shader : Info->getShaders())
      for (const Function *Part :
           {Shader.Function, Shader.PatchConstantFunction})
        Shaders->try_emplace(Part, &Shader);
  }
  return Shaders->lookup(&F);
}
