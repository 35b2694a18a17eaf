// The numbers that LLVM 3.7's bitcode has for LLVM's enumerations.
#ifndef DXC_LIB_DXILIO_LEGACY_ENCODING_H
#define DXC_LIB_DXILIO_LEGACY_ENCODING_H

#include "llvm/IR/Instructions.h"

namespace dxc::legacy {

template <typename T> struct Code {
  uint64_t Number;
  T Meaning;
};

template <typename T, size_t N>
std::optional<T> decode(const Code<T> (&Table)[N], uint64_t Number) {
  for (const Code<T> &Row : Table)
    if (Row.Number == Number)
      return Row.Meaning;
  return std::nullopt;
}

template <typename T, size_t N, typename U>
std::optional<uint64_t> encode(const Code<T> (&Table)[N], U Meaning) {
  for (const Code<T> &Row : Table)
    if (Row.Meaning == T(Meaning))
      return Row.Number;
  return std::nullopt;
}

inline constexpr Code<llvm::GlobalValue::LinkageTypes> Linkages[] = {
    {0, llvm::GlobalValue::ExternalLinkage},
    {2, llvm::GlobalValue::AppendingLinkage},
    {3, llvm::GlobalValue::InternalLinkage},
    {7, llvm::GlobalValue::ExternalWeakLinkage},
    {8, llvm::GlobalValue::CommonLinkage},
    {9, llvm::GlobalValue::PrivateLinkage},
    {12, llvm::GlobalValue::AvailableExternallyLinkage},
    {16, llvm::GlobalValue::WeakAnyLinkage},
    {17, llvm::GlobalValue::WeakODRLinkage},
    {18, llvm::GlobalValue::LinkOnceAnyLinkage},
    {19, llvm::GlobalValue::LinkOnceODRLinkage}};

inline constexpr Code<llvm::Instruction::CastOps> Casts[] = {
    {0, llvm::Instruction::Trunc},         {1, llvm::Instruction::ZExt},
    {2, llvm::Instruction::SExt},          {3, llvm::Instruction::FPToUI},
    {4, llvm::Instruction::FPToSI},        {5, llvm::Instruction::UIToFP},
    {6, llvm::Instruction::SIToFP},        {7, llvm::Instruction::FPTrunc},
    {8, llvm::Instruction::FPExt},         {9, llvm::Instruction::PtrToInt},
    {10, llvm::Instruction::IntToPtr},     {11, llvm::Instruction::BitCast},
    {12, llvm::Instruction::AddrSpaceCast}};

inline constexpr Code<llvm::Instruction::BinaryOps> IntegerOperators[] = {
    {0, llvm::Instruction::Add},  {1, llvm::Instruction::Sub},
    {2, llvm::Instruction::Mul},  {3, llvm::Instruction::UDiv},
    {4, llvm::Instruction::SDiv}, {5, llvm::Instruction::URem},
    {6, llvm::Instruction::SRem}, {7, llvm::Instruction::Shl},
    {8, llvm::Instruction::LShr}, {9, llvm::Instruction::AShr},
    {10, llvm::Instruction::And}, {11, llvm::Instruction::Or},
    {12, llvm::Instruction::Xor}};

inline constexpr Code<llvm::Instruction::BinaryOps> FloatOperators[] = {
    {0, llvm::Instruction::FAdd},
    {1, llvm::Instruction::FSub},
    {2, llvm::Instruction::FMul},
    {4, llvm::Instruction::FDiv},
    {6, llvm::Instruction::FRem}};

inline constexpr Code<llvm::AtomicRMWInst::BinOp> AtomicOperators[] = {
    {0, llvm::AtomicRMWInst::Xchg}, {1, llvm::AtomicRMWInst::Add},
    {2, llvm::AtomicRMWInst::Sub},  {3, llvm::AtomicRMWInst::And},
    {4, llvm::AtomicRMWInst::Nand}, {5, llvm::AtomicRMWInst::Or},
    {6, llvm::AtomicRMWInst::Xor},  {7, llvm::AtomicRMWInst::Max},
    {8, llvm::AtomicRMWInst::Min},  {9, llvm::AtomicRMWInst::UMax},
    {10, llvm::AtomicRMWInst::UMin}};

inline constexpr Code<llvm::AtomicOrdering> Orderings[] = {
    {2, llvm::AtomicOrdering::Monotonic},
    {3, llvm::AtomicOrdering::Acquire},
    {4, llvm::AtomicOrdering::Release},
    {5, llvm::AtomicOrdering::AcquireRelease},
    {6, llvm::AtomicOrdering::SequentiallyConsistent}};

/// The flags of a binary operator or an fcmp.
enum OperatorFlag : unsigned {
  NoUnsignedWrap = 1,
  NoSignedWrap = 2,
  Exact = 1,
  Fast = 1,
  NoNaNs = 2,
  NoInfs = 4,
  NoSignedZeros = 8,
  AllowReciprocal = 16,
};

unsigned encodeFlags(const llvm::Value &Operator);
void applyFlags(llvm::Instruction &I, uint64_t Flags);

constexpr uint64_t CallHasExplicitType = 1 << 15;
constexpr uint64_t AllocaHasExplicitType = 1 << 6;
constexpr uint64_t VariableHasExplicitType = 2;

/// Signed numbers keep their sign in the low bit.
inline uint64_t encodeSigned(int64_t Number) {
  return Number >= 0 ? uint64_t(Number) << 1 : -uint64_t(Number) << 1 | 1;
}
inline int64_t decodeSigned(uint64_t Field) {
  if (Field == 1)
    return INT64_MIN;
  return Field & 1 ? -int64_t(Field >> 1) : int64_t(Field >> 1);
}

} // namespace dxc::legacy

#endif
