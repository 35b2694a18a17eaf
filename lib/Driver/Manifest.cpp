#include "Driver/Manifest.h"

#include "Support/Error.h"
#include "Support/Json.h"

using namespace llvm;
using namespace dxc;

constexpr StringLiteral Opening = R"({"version":1,"shaders":[)";
constexpr StringLiteral Closing = "\n]}\n";

std::string Manifest::makeEntry(const Permutations &All, size_t Index,
                                StringRef Hash, const LinkResult &Result) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS.SetBuffered();
  json::OStream J(OS);
  J.object([&] {
    J.attributeObject("set", [&] {
      for (auto [I, A] : enumerate(All.getAxes()))
        J.attribute(toUnicode(A.Name), toUnicode(All.getValue(Index, I)));
    });
    if (std::string File = All.getPath(Index, ContainerOutput, Hash);
        !File.empty())
      J.attribute("file", toUnicode(File));
    J.attribute("hash", Hash);
    J.attribute("instructions", Result.Instructions);
    printObjects(J, "resources", Result.Bindings,
                 [&](const Binding &B) { B.print(J); });
  });
  OS.flush();
  return Text;
}

std::string Manifest::join(ArrayRef<std::string> Entries) {
  return (Opening + "\n" + llvm::join(Entries, ",\n") + Closing).str();
}

void Manifest::flush() {
  if (!Failure)
    Failure = File.write(Path, Pending);
  Pending.clear();
}

Error Manifest::getError() const {
  return Failure ? makeError("{0}: cannot write: {1}", Path, Failure.message())
                 : Error::success();
}

Error Manifest::open(StringRef Name) {
  Path = Name;
  // To fail before the work; a pipe's reader would take it for the end.
  if (!findReplacedFile(Path).empty())
    flush();
  Pending = Opening;
  return getError();
}

void Manifest::add(StringRef Entry) {
  constexpr size_t MostPending = 1 << 16;
  Pending += std::exchange(HasEntries, true) ? ",\n" : "\n";
  Pending += Entry;
  if (Pending.size() > MostPending && File.isOpen())
    flush();
}

Error Manifest::commit() {
  Pending += Closing;
  flush();
  if (!Failure)
    Failure = File.commit();
  return getError();
}
