// The shaders of a module: their functions, stages and attributes.
#ifndef DXC_DXIL_ENTRYPOINTS_H
#define DXC_DXIL_ENTRYPOINTS_H

#include "dxc/DXIL/Signatures.h"

#include <vector>

namespace dxc {

using Dimensions = std::array<uint32_t, 3>;

enum class TessellatorDomain : uint8_t { Undefined, IsoLine, Triangle, Quad };
enum class NodeLaunch : uint8_t {
  Invalid,
  Broadcasting,
  Coalescing,
  Thread,
  Mesh,
};

struct NodeId {
  llvm::StringRef Name;
  uint32_t Index = 0;
};

/// An input or output of a work graph's node.
struct NodePort {
  uint32_t Flags = 0;
  uint32_t RecordSize = 0;
  uint32_t RecordAlignment = 0;
  /// The record's SV_DispatchGrid field.
  uint32_t GridOffset = 0;
  ComponentType GridType = ComponentType::Invalid;
  uint32_t GridComponents = 0;
  uint32_t MaxRecords = 0;
  int32_t MaxRecordsSharedWith = -1;
  uint32_t ArraySize = 0;
  bool AllowsSparseNodes = false;
  NodeId Target;
};

struct NodeProperties {
  NodeLaunch Launch = NodeLaunch::Invalid;
  bool IsProgramEntry = false;
  NodeId Id;
  NodeId SharesInputOf;
  int32_t RootArgumentsIndex = -1;
  Dimensions DispatchGrid = {};
  Dimensions MaxDispatchGrid = {};
  uint32_t MaxRecursionDepth = 0;
  std::vector<NodePort> Inputs;
  std::vector<NodePort> Outputs;
};

/// What attributes such as [numthreads] say. Each stage has its own few; the
/// rest are zero.
struct EntryProperties {
  Dimensions NumThreads = {};
  /// Equal for a single size, and zero for any.
  uint32_t MinWaveSize = 0;
  uint32_t MaxWaveSize = 0;
  uint32_t PreferredWaveSize = 0;
  bool HasWaveSizeRange = false;
  std::optional<uint32_t> GroupSharedLimit;
  /// Of ray, mesh and amplification shaders.
  uint32_t PayloadSize = 0;
  uint32_t AttributeSize = 0;

  /// Of geometry and mesh shaders.
  uint32_t MaxVertices = 0;
  uint32_t MaxPrimitives = 0;
  uint32_t OutputTopology = 0;
  uint32_t InputPrimitive = 0;
  uint32_t StreamMask = 0;
  uint32_t Instances = 0;

  /// Of hull and domain shaders.
  TessellatorDomain Domain = TessellatorDomain::Undefined;
  uint32_t InputControlPoints = 0;
  uint32_t OutputControlPoints = 0;
  uint32_t TessellatorOutput = 0;
  uint32_t Partitioning = 0;
  float MaxTessFactor = 0;

  /// Serialized. Only an entry of a library has it here.
  llvm::StringRef RootSignature;
  NodeProperties Node;
};

struct EntryPoint {
  /// Null in the record that stands for a whole library.
  llvm::Function *Function = nullptr;
  llvm::Function *PatchConstantFunction = nullptr;
  llvm::StringRef Name;
  Stage Kind = Stage::Library;
  /// DXIL's shader flags, which are derived from the code after a pass.
  uint64_t Flags = 0;
  Signatures IO;
  /// Read from Tags, and not written: to change a property, edit Tags.
  EntryProperties Properties;
  llvm::MDNode *Tags = nullptr;

  bool isRayShader() const {
    return Kind >= Stage::RayGeneration && Kind <= Stage::Callable;
  }
};

} // namespace dxc

#endif
