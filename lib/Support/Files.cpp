#include "Support/Files.h"
#include "Support/Error.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace dxc;

Expected<std::unique_ptr<MemoryBuffer>> dxc::readFile(StringRef Path) {
  uint64_t Size = 0;
  if (!sys::fs::file_size(Path, Size) && Size > MaxInputBytes)
    return makeError("{0}: the file has {1} bytes; the limit is {2}", Path,
                     Size, MaxInputBytes);
  auto Buffer = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return makeError("{0}: cannot read: {1}", Path,
                     Buffer.getError().message());
  return std::move(*Buffer);
}

static std::error_code writeAll(raw_fd_ostream &OS, StringRef Bytes) {
  OS << Bytes;
  OS.flush();
  std::error_code Result = OS.error();
  // A stream that dies with an error pending ends the process.
  OS.clear_error();
  return Result;
}

static std::error_code writeInPlace(StringRef Path, StringRef Bytes) {
  std::error_code Result;
  raw_fd_ostream OS(Path, Result);
  return Result ? Result : writeAll(OS, Bytes);
}

// llvm::writeToOutput would do, but it installs signal handlers, and a failed
// write ends the process.
static std::error_code writeThenRename(StringRef Path, StringRef Bytes) {
  int File = -1;
  SmallString<128> Temporary;
  if (std::error_code Result =
          sys::fs::createUniqueFile(Path + ".%%%%%%%%.tmp", File, Temporary))
    return Result;
  FileRemover Cleanup(Temporary);
  std::error_code Result;
  {
    raw_fd_ostream OS(File, /*shouldClose=*/true, /*unbuffered=*/true);
    OS << Bytes;
    OS.close();
    Result = OS.error();
    OS.clear_error();
  }
  if (!Result)
    Result = sys::fs::rename(Temporary, Path);
  if (!Result)
    Cleanup.releaseFile();
  return Result;
}

Error dxc::writeFile(StringRef Path, StringRef Bytes) {
  // Write through a link, and into a device or a pipe; do not replace them.
  SmallString<128> Target(Path);
  if (sys::fs::is_symlink_file(Path) && sys::fs::real_path(Path, Target))
    Target = Path;
  bool IsDevice = false;
  bool InPlace =
      Path == "-" || (!sys::fs::is_other(Path, IsDevice) && IsDevice);
  if (std::error_code Result =
          InPlace ? writeInPlace(Path, Bytes) : writeThenRename(Target, Bytes))
    return makeError("{0}: cannot write: {1}", Path, Result.message());
  return Error::success();
}

Expected<StringRef> dxc::asText(StringRef Bytes) {
  if (hasUTF16ByteOrderMark(ArrayRef(Bytes.data(), Bytes.size())))
    return makeError("the file is UTF-16 text\nnote: save it as UTF-8");
  if (Bytes.rtrim('\r').contains('\r') && !Bytes.contains('\n') &&
      !Bytes.contains('\0'))
    return makeError("the lines end in a carriage return alone\nnote: save the "
                     "file with LF or CRLF");
  Bytes.consume_front("\xEF\xBB\xBF");
  return Bytes;
}
