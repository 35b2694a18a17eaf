// The shaders of one pipeline, optimised together, bytes to bytes. See
// docs/pipelines.md.
#ifndef DXC_LIB_DRIVER_LINKPIPELINE_H
#define DXC_LIB_DRIVER_LINKPIPELINE_H

#include "Driver/Link.h"
#include "DxilStages/Savings.h"

namespace dxc {

struct StageRequest {
  /// For messages.
  std::string Name;
  /// A container, which must outlive the job. Without one, the stage is linked
  /// as the next three say.
  std::optional<llvm::StringRef> Shader;
  ShaderModel Target;
  std::string Entry;
  /// Linked after those that all stages share.
  std::vector<std::string> Libraries;
  /// In place of the one in the container options.
  std::optional<std::string> DebugName;
};

struct PipelineRequest {
  /// For every stage; its target and entry are not used. Each constant is set
  /// in the stages that have its member.
  LinkRequest Common;
  std::vector<StageRequest> Stages;
  /// The values of --keep.
  std::vector<std::string> Kept;
};

struct StageResult {
  LinkResult Linked;
  Stage Kind = Stage::Library;
  /// Before is the finished shader, or the stage linked alone.
  Saving Instructions, Resources;
  /// The components that its input signature declares.
  Saving Inputs;
  OutputSavings Outputs;

  /// A line, and then notes on the outputs that went.
  std::string describeSavings() const;
};

/// May be called from many threads at once. It remembers which stage has which
/// member, so make a new one once a library has been replaced.
class PipelineLinker {
public:
  /// Both must outlive this.
  explicit PipelineLinker(LibrarySet &Libraries, LinkCache *Cache = nullptr);
  ~PipelineLinker();

  /// A result for each stage, in order.
  llvm::Expected<std::vector<StageResult>> link(const PipelineRequest &Request);

private:
  class Job;
  struct State;
  std::unique_ptr<State> Shared;
};

} // namespace dxc

#endif
