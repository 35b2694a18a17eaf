// The results of earlier links, in a folder that processes may share.
//
// The entries are named as llvm::localCache names them, so that LLVM prunes
// them. We read and write them ourselves: localCache keeps a list of every file
// that it wrote and searches it for each new one, and ends the process if a
// write fails.
#ifndef DXC_LIB_DRIVER_LINKCACHE_H
#define DXC_LIB_DRIVER_LINKCACHE_H

#include "Driver/Fingerprint.h"
#include "Driver/LinkPipeline.h"

#include "llvm/Support/CachePruning.h"

#include <mutex>

namespace dxc {

/// All methods may be called from many threads at once.
class LinkCache {
public:
  /// \p Policy is as for llvm::parseCachePruningPolicy. \p Programs are the
  /// files whose code makes and checks a result.
  static llvm::Expected<std::unique_ptr<LinkCache>>
  open(llvm::StringRef Folder, llvm::StringRef Policy,
       llvm::ArrayRef<std::string> Programs);

  /// All that the result depends on. \p Libraries are those of \p Request.
  std::string makeKey(const LinkRequest &Request,
                      llvm::ArrayRef<Fingerprint> Libraries) const;

  /// None if the entry is missing or damaged.
  std::optional<LinkResult> find(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, const LinkResult &Result);

  /// The same for a pipeline. \p Shaders are its stages, each as it is alone.
  std::string makeKey(const PipelineRequest &Request,
                      llvm::ArrayRef<Fingerprint> Shaders) const;
  std::optional<std::vector<StageResult>> find(llvm::StringRef Key,
                                               size_t Stages) const;
  void store(llvm::StringRef Key, llvm::ArrayRef<StageResult> Results);

  /// Prunes the folder. The error, if any, is the first that a store had.
  llvm::Error close();

private:
  std::string getPath(llvm::StringRef Key) const;
  void write(llvm::StringRef Key, llvm::StringRef Results);

  std::string Folder;
  llvm::CachePruningPolicy Policy;
  std::string ToolKey;
  std::mutex Lock;
  std::string Problem;
};

} // namespace dxc

#endif
