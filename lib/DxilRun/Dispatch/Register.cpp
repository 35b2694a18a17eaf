#include "DxilRun/Dispatch/Register.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc::run;

static constexpr std::pair<char, StringLiteral> Prefixes[] = {
    {Register::ResourceHeap, "heap"},
    {Register::SamplerHeap, "sampler-heap"},
    {'b', "b"},
    {'t', "t"},
    {'u', "u"},
    {'s', "s"}};

std::string Register::str() const {
  const auto *Own =
      find_if(Prefixes, [&](auto Known) { return Known.first == Letter; });
  assert(Own != std::end(Prefixes) && "not a register's letter");
  std::string Text = formatv("{0}{1}", Own->second, Number);
  if (Space)
    Text += formatv(",space{0}", Space);
  return IsCounter ? Text + ".counter" : Text;
}

std::optional<Register> Register::parse(StringRef Text) {
  Register Result;
  Result.IsCounter = Text.consume_back(".counter");
  const auto *Own = find_if(
      Prefixes, [&](auto Known) { return Text.consume_front(Known.second); });
  if (Own == std::end(Prefixes) || Text.consumeInteger(10, Result.Number))
    return std::nullopt;
  Result.Letter = Own->first;
  if (Text.consume_front(",")) {
    Text = Text.ltrim();
    if (!Text.consume_front("space") || Text.consumeInteger(10, Result.Space))
      return std::nullopt;
  }
  return Text.empty() ? std::optional(Result) : std::nullopt;
}
