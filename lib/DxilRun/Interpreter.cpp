#include "DxilRun/Interpreter.h"

#include "DXIL/Diagnostics.h"
#include "DXIL/Names.h"
#include "DxilRun/Interpreter/Decoder.h"
#include "DxilRun/Interpreter/Group.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

char StepLimitError::ID;

Error World::callUndefined(const CallInst &Where, Invocation &) {
  return makeErrorAt(Where, "'" +
                                demangle(Where.getCalledFunction()->getName()) +
                                "' is not defined\nnote: link the library that "
                                "has it, or run dxopt -dxil-late");
}

Expected<Program> Program::decode(const Function &Entry,
                                  ArrayRef<const Module *> Libraries,
                                  Denormals ByDefault) {
  auto Decoded = std::make_unique<Code>(Entry);
  if (Error E = Decoder(*Decoded, Libraries).run(ByDefault == Denormals::Flush))
    return E;
  return Program(std::move(Decoded));
}

Program::Program(std::unique_ptr<Code> Decoded) : Decoded(std::move(Decoded)) {}
Program::Program(Program &&) noexcept = default;
Program &Program::operator=(Program &&) noexcept = default;
Program::~Program() = default;

ArrayRef<const BasicBlock *> Program::getBlocks() const {
  return Decoded->Counted;
}

bool Program::usesQuads() const { return Decoded->UsesQuads; }

Interpreter::Interpreter(const Program &P, World &Outside, const Options &How)
    : State(std::make_unique<Group>(*P.Decoded, Outside, How)) {}

Interpreter::~Interpreter() = default;

Error Interpreter::run(const Launch &Threads) { return State->run(Threads); }

const BitVector &Interpreter::getCoverage() const { return State->Coverage; }

uint64_t Interpreter::getSteps() const { return State->Steps; }

bool Interpreter::hasWatchedAll() const {
  return !State->Races.hasOverflowed();
}
