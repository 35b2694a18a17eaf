// A command line of dxl's, parsed. Options/Link.td lists its options.
#ifndef DXC_LIB_DRIVER_LINKCOMMAND_H
#define DXC_LIB_DRIVER_LINKCOMMAND_H

#include "Driver/Axis.h"
#include "Driver/LinkPipeline.h"
#include "Driver/Options/Parser.h"

namespace dxc {

struct LinkCommand {
  LinkRequest Request;
  /// Empty for an output that is not wanted.
  std::array<std::string, LinkOutputCount> Paths;
  std::string DependencyFile;
  std::string ErrorFile;
  /// The batch and the response files that the command was read from.
  std::vector<std::string> CommandFiles;
  /// False until -T has been given.
  bool HasProfile = false;
  /// Only with ForProgram. The request has the first library of such an axis.
  std::vector<Axis> Axes;

  /// For --pipeline, or by a caller whose job is one. Without --stage the
  /// inputs are finished shaders, and the caller adds a stage for each.
  bool IsPipeline = false;
  std::vector<StageRequest> Stages;
  std::vector<std::string> Kept;
  std::string OutputFolder;

  /// \p Words have no program name, and their @files are already expanded. What
  /// they leave out stays as it is in \p Defaults. \p ForProgram gets the
  /// options that are not about one link, such as --batch; without it they are
  /// errors.
  static llvm::Expected<LinkCommand> parse(llvm::ArrayRef<Word> Words,
                                           LinkCommand Defaults,
                                           PathTest IsLibrary,
                                           OptionHandler ForProgram = nullptr);

  /// An error unless the command has all that a link needs.
  llvm::Error checkComplete() const;

  PipelineRequest getPipeline() const { return {Request, Stages, Kept}; }

  /// The libraries, then the command files.
  std::vector<std::string> getInputs() const;
};

/// The PathTest for libraries that are files. They need not exist yet.
bool isLibraryPath(llvm::StringRef Word, llvm::StringRef Value);

} // namespace dxc

#endif
