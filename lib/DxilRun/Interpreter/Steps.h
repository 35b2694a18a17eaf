// The handlers of steps. Each acts for the active lanes of its wave.
#ifndef DXC_LIB_DXILRUN_INTERPRETER_STEPS_H
#define DXC_LIB_DXILRUN_INTERPRETER_STEPS_H

#include "DxilRun/Interpreter/Code.h"

namespace dxc::run::steps {

// FlowSteps.cpp.
/// Takes the one of Edges.
void jump(Wave &W, const Step &S);
/// The same, from the end of a loop to its header.
void goRound(Wave &W, const Step &S);
/// Takes the first of Edges if the operand is true, or else the second.
void branch(Wave &W, const Step &S);
void switchOn(Wave &W, const Step &S);
/// Enters Callee, whose parameters are set.
void call(Wave &W, const Step &S);
void leave(Wave &W, const Step &S);
void reachUnreachable(Wave &W, const Step &S);
/// Fails: the instruction cannot be run.
void refuse(Wave &W, const Step &S);
/// Hands Op to the world.
void callWorld(Wave &W, const Step &S);
void callUndefined(Wave &W, const Step &S);
/// A barrier for groupshared memory.
void synchronizeGroup(Wave &W, const Step &S);
/// Threads, helpers and barriers.
Handler findGroupOp(OpCode Code);

// ValueSteps.cpp.
/// Applies Compute to that many scalars.
Handler getComputation(unsigned Operands);
/// The same for two, where an operand that equals Constant decides the result
/// though the other is undefined.
void computeAbsorbing(Wave &W, const Step &S);
void copy(Wave &W, const Step &S);
void select(Wave &W, const Step &S);
/// The operands are the vector and the index.
void extractElement(Wave &W, const Step &S);
/// The operands are the element and the index; the result holds the vector.
void insertElement(Wave &W, const Step &S);
/// A bitcast that regroups bits, or an instruction on an integer of over 64
/// bits. Constant is the opcode.
void computeOnBits(Wave &W, const Step &S);

// MemorySteps.cpp.
/// Adds Constant and, for each later operand, its product with one of Strides.
void computeAddress(Wave &W, const Step &S);
void markNonUniform(Wave &W, const Step &S);
void load(Wave &W, const Step &S);
/// The operands are the pointer and the value.
void store(Wave &W, const Step &S);
/// Makes a local variable undefined.
void forget(Wave &W, const Step &S);
/// The operands are the pointer, the value, and for an exchange what to expect.
/// Compute, if it is set, combines the old value and the new.
void updateAtomically(Wave &W, const Step &S);

// ResourceSteps.cpp. Constant has a bit for each part of the result in use.
Handler findResourceOp(OpCode Code);

// WaveSteps.cpp.
Handler findWaveOp(OpCode Code);

// MatrixSteps.cpp.
Handler findMatrixOp(OpCode Code);
/// What comes before and after an op that involves other threads: they meet,
/// and show each other their parts of the operands. Null if it needs neither.
Handler findMatrixMeeting(const Step &S);

} // namespace dxc::run::steps

#endif
