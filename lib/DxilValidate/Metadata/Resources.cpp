#include "DXIL/ImportedForm.h"
#include "DxilValidate/Metadata/MetadataRules.h"
#include "DxilValidate/Metadata/Overlaps.h"

using namespace llvm;
using namespace dxc;

static void require(Subject &S, bool Holds, Rule Broken, const Resource &R) {
  if (!Holds)
    S.Found.add(Broken, {}, "{0}: {1}", describeResource(R),
                getRuleInfo(Broken).Meaning);
}

static bool canBeTexel(ComponentType Type) {
  return (Type >= ComponentType::I16 && Type <= ComponentType::F64) ||
         Type == ComponentType::SNormF32 || Type == ComponentType::UNormF32;
}

static void checkView(Subject &S, const Resource &R) {
  constexpr unsigned LargestStride = 2048, LargestTexel = 16;
  const ResourceProperties &P = R.Properties;
  require(S,
          P.Kind != ResourceKind::Invalid && P.Kind != ResourceKind::CBuffer &&
              P.Kind != ResourceKind::Sampler,
          Rule::InvalidResourceKind, R);
  require(S, !P.ReorderCoherent || S.hasModel(9),
          Rule::ReorderCoherentRequiresSM69, R);
  if (P.isFeedback())
    return require(S, P.FeedbackType < 2, Rule::InvalidSamplerFeedbackType, R);
  require(S, !P.SampleCount || P.isMultisampled(), Rule::SampleCountOnlyOn2DMS,
          R);
  require(S, P.isRawOrStructured() || canBeTexel(P.Element),
          Rule::InvalidResourceCompType, R);

  if (P.Kind == ResourceKind::StructuredBuffer) {
    require(S, P.Stride % 4 == 0 || !S.hasMinPrecision(),
            Rule::StructBufAlignment, R);
    require(S, P.Stride <= LargestStride, Rule::StructBufAlignmentOutOfBound,
            R);
  }
  StructType *Struct = R.getStructType();
  if (P.isTyped() && Struct && Struct->getNumElements())
    require(S, S.Layout.getSize(Struct->getElementType(0)) <= LargestTexel,
            Rule::TextureType, R);
}

static void checkUAV(Subject &S, const Resource &R) {
  const ResourceProperties &P = R.Properties;
  require(S,
          !P.RasterizerOrdered || S.isLibrary() ||
              S.Info.Model.Kind == Stage::Pixel,
          Rule::RovOnlyInPS, R);
  require(S,
          P.Kind != ResourceKind::TextureCube &&
              P.Kind != ResourceKind::TextureCubeArray,
          Rule::InvalidTextureKindOnUAV, R);
  if (!P.HasCounter)
    return;
  require(S, P.Kind == ResourceKind::StructuredBuffer,
          Rule::CounterOnlyOnStructBuf, R);
  require(S, !P.GloballyCoherent && !P.ReorderCoherent,
          Rule::CoherenceNotOnAppendConsume, R);
}

static void checkCBuffer(Subject &S, const Resource &R) {
  constexpr unsigned LargestCBuffer = 65536;
  require(S, R.getStructType(), Rule::CBufferTemplateTypeMustBeStruct, R);
  S.Found.require(R.Count == 1 || isa_and_nonnull<ArrayType>(R.HlslType),
                  Rule::CBufferTemplateTypeMustBeStruct, {},
                  "{0} has {1} registers, and its type is no array",
                  describeResource(R), R.Count);
  require(S, R.Properties.Size <= LargestCBuffer, Rule::CBufferSize, R);
}

/// A library's code may do nothing with \p R but make handles of it.
static void checkUses(Subject &S, const Resource &R) {
  SmallSetVector<const Value *, 8> Derived;
  Derived.insert(R.getVariable());
  for (size_t I = 0; I != Derived.size(); ++I)
    for (const User *U : Derived[I]->users()) {
      const auto *Access = dyn_cast<Instruction>(U);
      if (isa<GEPOperator, LoadInst>(U))
        Derived.insert(U);
      else if (Access && !isa<CallInst>(U) &&
               !(isa<BitCastInst>(U) && U->use_empty()))
        S.Found.add(Rule::ResourceUser, *Access,
                    "{0} may only be indexed, loaded and passed to a call",
                    describeResource(R));
    }
}

void dxc::checkResources(Subject &S) {
  std::array<uint32_t, 4> NextIds = {};
  SmallPtrSet<const GlobalVariable *, 16> Variables;
  for (const Resource &R : S.Info.Resources) {
    require(S, R.Id == NextIds[size_t(R.Class)]++, Rule::DenseResIds, R);
    if (R.Class == ResourceClass::UAV)
      checkUAV(S, R);
    if (R.Class == ResourceClass::CBuffer)
      checkCBuffer(S, R);
    else if (R.Class != ResourceClass::Sampler)
      checkView(S, R);

    if (!S.isLibrary() || !R.getVariable())
      continue;
    if (Variables.insert(R.getVariable()).second)
      checkUses(S, R);
    else
      require(S, false, Rule::ResourceMapToSingleEntry, R);
  }
  for (auto [A, B] : findRegisterOverlaps(S.Info.Resources))
    S.Found.add(Rule::ResourceRangeOverlap, {},
                "{0} overlaps {1}, which starts at {2}", describeResource(*A),
                describeResource(*B), B->describeRegister());
}
