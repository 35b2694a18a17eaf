#include "DxilRun/Compare/Compare.h"

#include "Support/Error.h"

#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::compare;

constexpr unsigned JsonVersion = 1;

Verdict Report::getVerdict() const {
  Verdict Worst = Verdict::Same;
  for (const EntryReport &Entry : Entries)
    Worst = std::max(Worst, Entry.getVerdict());
  return Worst;
}

static std::string counted(uint64_t Number, StringRef Noun) {
  return formatv("{0} {1}{2}", Number, Noun, Number == 1 ? "" : "s");
}

/// The lines after the first are notes.
static std::string describe(const EntryReport &Entry) {
  std::string Text = Entry.Name + ": ";
  if (const std::optional<Difference> &Found = Entry.Differs) {
    Text += "different";
    if (Found->Seed)
      Text += formatv(" with seed {0}", *Found->Seed);
    Text += " in " + Found->What;
    for (auto [Letter, Side] : zip(StringRef("AB"), Found->Sides)) {
      Text += formatv("\n{0}: {1}", Letter, Side.Value);
      if (!Side.Instruction.empty())
        Text += formatv("\n   in {0}: {1}", Side.Location, Side.Instruction);
    }
  } else if (!Entry.Trouble.empty()) {
    Text += "cannot be compared: " + Entry.Trouble;
  } else {
    auto [A, B] = Entry.Reached;
    Text += formatv("the same in {0} of {1}, which reach {2} of {3} in A and "
                    "{4} of {5} in B",
                    counted(Entry.Outputs, "output"),
                    counted(Entry.Inputs, "input"), A.Reached,
                    counted(A.Blocks, "block"), B.Reached, B.Blocks);
  }
  for (const std::string &Note : Entry.Notes)
    Text += "\nnote: " + Note;
  return Text;
}

void Report::print(raw_ostream &OS) const {
  if (Entries.empty())
    OS << "neither library exports a function\n";
  for (const EntryReport &Entry : Entries) {
    std::string Text = describe(Entry);
    interleave(split(Text, '\n'), OS, "\n  ");
    OS << '\n';
  }
}

Error Report::toError() const {
  for (const EntryReport &Entry : Entries)
    if (Entry.getVerdict() != Verdict::Same &&
        Entry.getVerdict() == getVerdict())
      return makeError("{0}\nnote: A is {1}, and B is {2}", describe(Entry),
                       Names[0], Names[1]);
  return Error::success();
}

static StringRef getName(Verdict Which) {
  return std::array{"same", "trouble", "different"}[size_t(Which)];
}

/// Names in a shader need not be UTF-8.
static json::Value toText(StringRef Bytes) { return json::fixUTF8(Bytes); }

static void printDifference(json::OStream &Json, const Difference &Found) {
  if (Found.Seed)
    Json.attribute("seed", *Found.Seed);
  Json.attribute("what", toText(Found.What));
  for (size_t I : {0, 1})
    Json.attributeObject(I ? "b" : "a", [&] {
      const Evidence &Side = Found.Sides[I];
      Json.attribute("value", toText(Side.Value));
      if (Side.Instruction.empty())
        return;
      Json.attribute("instruction", toText(Side.Instruction));
      Json.attribute("location", toText(Side.Location));
    });
}

static void printEntry(json::OStream &Json, const EntryReport &Entry) {
  Json.attribute("name", toText(Entry.Name));
  Json.attribute("verdict", getName(Entry.getVerdict()));
  Json.attribute("inputs", Entry.Inputs);
  Json.attribute("dropped", Entry.Dropped);
  Json.attribute("outputs", Entry.Outputs);
  for (size_t I : {0, 1})
    Json.attributeObject(I ? "b" : "a", [&] {
      Json.attribute("reached", Entry.Reached[I].Reached);
      Json.attribute("blocks", Entry.Reached[I].Blocks);
    });
  if (Entry.Differs)
    Json.attributeObject("difference",
                         [&] { printDifference(Json, *Entry.Differs); });
  if (!Entry.Trouble.empty())
    Json.attribute("trouble", toText(Entry.Trouble));
  Json.attributeArray("notes", [&] {
    for (const std::string &Note : Entry.Notes)
      Json.value(toText(Note));
  });
}

void Report::printJson(raw_ostream &OS) const {
  json::OStream Json(OS, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", JsonVersion);
    Json.attribute("verdict", getName(getVerdict()));
    Json.attributeArray("entries", [&] {
      for (const EntryReport &Entry : Entries)
        Json.object([&] { printEntry(Json, Entry); });
    });
  });
  OS << '\n';
}
