#include "DxilValidate/Findings.h"

using namespace llvm;
using namespace dxc;

void Findings::add(Rule Broken, Site Where) {
  add(Broken, Where, "{0}", getRuleInfo(Broken).Meaning);
}

void Findings::addFormatted(Rule Broken, Site Where,
                            const formatv_object_base &Message) {
  All.push_back({Broken, Where, Message.str()});
  Errors += !getRuleInfo(Broken).isWarning();
}
