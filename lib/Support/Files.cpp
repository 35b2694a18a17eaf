#include "Support/Files.h"
#include "Support/Error.h"
#include "Support/StagedFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <deque>

using namespace llvm;
using namespace dxc;

/// Not mapped, since a file that shrinks would then end the process.
static Expected<std::unique_ptr<MemoryBuffer>> readAll(sys::fs::file_t File,
                                                       StringRef Name) {
  constexpr size_t Chunk = 4096;
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(File, Status))
    return errorCodeToError(Failure);
  SmallVector<char, 0> Bytes;
  // A pipe or a device does not say its size, and may have no end.
  for (uint64_t Size = Status.getSize(); Size <= MaxInputBytes;) {
    size_t Had = Bytes.size();
    Bytes.resize_for_overwrite(Size + Chunk);
    Expected<size_t> Read =
        sys::fs::readNativeFile(File, MutableArrayRef(Bytes).drop_front(Had));
    if (!Read)
      return Read.takeError();
    Bytes.truncate(Had + *Read);
    if (!*Read)
      return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes), Name);
    Size = Bytes.size();
  }
  return makeError("it is larger than the limit of {0} MiB",
                   MaxInputBytes >> 20);
}

static Expected<std::unique_ptr<MemoryBuffer>> openAndRead(StringRef Path) {
  if (Path == "-") {
    if (std::error_code Failure = sys::ChangeStdinToBinary())
      return errorCodeToError(Failure);
    return readAll(sys::fs::getStdinHandle(), "<stdin>");
  }
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  scope_exit Close([&] { std::ignore = sys::fs::closeFile(*File); });
  return readAll(*File, Path);
}

Expected<std::unique_ptr<MemoryBuffer>> dxc::readKnownFile(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = openAndRead(Path);
  if (!Buffer)
    return addContext("cannot read", Buffer.takeError());
  return Buffer;
}

Expected<std::unique_ptr<MemoryBuffer>> dxc::readFile(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readKnownFile(Path);
  if (!Buffer)
    return addContext(Path, Buffer.takeError());
  return Buffer;
}

Error dxc::writeFiles(ArrayRef<OutputFile> Files) {
  auto Fail = [](const OutputFile &File, std::error_code Failure) {
    return makeError("{0}: cannot write: {1}", File.Path, Failure.message());
  };
  if (Files.size() > 1) {
    StringSet<> Places;
    for (const OutputFile &File : Files)
      if (std::string Place = getPlace(File.Path);
          !Place.empty() && !Places.insert(Place).second)
        return makeError("{0} is given for two outputs", File.Path);
  }
  std::deque<StagedFile> Staged;
  for (const OutputFile &File : Files) {
    StagedFile &Next = Staged.emplace_back();
    if (File.IsAbsent)
      Next.remove(File.Path);
    else if (std::error_code Failure = Next.write(File.Path, File.Bytes))
      return Fail(File, Failure);
  }
  if (Staged.size() > 1)
    Staged.back().backdateOld();
  for (auto [File, Ready] : zip(Files, Staged))
    if (std::error_code Failure = Ready.commit())
      return Fail(File, Failure);
  return Error::success();
}

std::string dxc::getPlace(StringRef Path) {
  SmallString<128> Real = findReplacedFile(Path);
  if (Real.empty())
    return "";
  SmallString<128> Folder = sys::path::parent_path(Real);
  sys::path::append(Folder, ".");
  sys::fs::UniqueID ID;
  if (sys::fs::getUniqueID(Folder, ID))
    return Real.str().str();
  return formatv("{0}:{1}:{2}", ID.getDevice(), ID.getFile(),
                 sys::path::filename(Real));
}

bool dxc::isSameFile(StringRef A, StringRef B) {
  sys::fs::file_status First, Second;
  return A != "-" && B != "-" && !sys::fs::status(A, First) &&
         sys::fs::is_regular_file(First) && !sys::fs::status(B, Second) &&
         sys::fs::equivalent(First, Second);
}

Error dxc::checkNotInput(StringRef Output, ArrayRef<std::string> Inputs) {
  for (StringRef Input : Inputs)
    if (isSameFile(Output, Input))
      return makeError("{0} is both an input and an output\nnote: give the "
                       "output another name",
                       Input);
  return Error::success();
}

Expected<std::string> dxc::decodeText(StringRef Bytes) {
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  std::string Converted;
  if (hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Converted))
    Bytes = Converted;
  Expected<StringRef> Text = asText(Bytes);
  if (!Text)
    return Text.takeError();
  if (Text->contains('\0'))
    return makeError("this is not a text file\nnote: save it as UTF-8");
  return Text->str();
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
