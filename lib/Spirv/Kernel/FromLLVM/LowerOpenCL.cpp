// The built-in functions of OpenCL C, as __spirv_ calls.
#include "Spirv/Kernel/FromLLVM/Lowering.h"
#include "Spirv/Kernel/Mangling.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using spv::Scope;

namespace dxc::bridge {
namespace {

/// Each lowerX returns null if the name is not one of its own.
class OpenCLCall {
public:
  OpenCLCall(Rewriter &R, CallInst &Call)
      : R(R), Symbol(Call.getCalledFunction()->getName()),
        Name(baseName(Symbol)), Result(Call.getType()), Args(Call.args()),
        Callee(*Call.getCalledFunction()) {}

  Value *lower() {
    if (Symbol == "printf")
      return R.builtin("ocl_printf", Result, Args);
    if (Symbol.starts_with("__to_"))
      return lowerAddressCast();
    if (!Symbol.starts_with("_Z"))
      return nullptr;
    for (auto Lower :
         {&OpenCLCall::lowerWorkItem, &OpenCLCall::lowerBarrier,
          &OpenCLCall::lowerAtomic, &OpenCLCall::lowerGroup,
          &OpenCLCall::lowerVectorAccess, &OpenCLCall::lowerConversion,
          &OpenCLCall::lowerRelation, &OpenCLCall::lowerMath})
      if (Value *New = (this->*Lower)())
        return New;
    // As imports these would be valid SPIR-V that no driver can link.
    for (StringRef Family :
         {"atom_", "atomic_", "async_work_group_", "sub_group_", "work_group_",
          "intel_sub_group_", "get_fence"})
      if (Name.starts_with(Family))
        return R.refuse("the OpenCL function '" + Name + "' (" + Symbol + ")");
    return nullptr;
  }

private:
  /// A letter for each argument: i integer, f float, n either, p pointer;
  /// capitals also allow vectors. Those after '|' may be left out.
  bool takes(StringRef Pattern) const {
    auto [Required, Optional] = Pattern.split('|');
    std::string Kinds = (Required + Optional).str();
    if (Args.size() < Required.size() || Args.size() > Kinds.size())
      return false;
    return all_of(zip(Args, Kinds), [](auto Pair) {
      auto [Arg, Letter] = Pair;
      Type *T =
          isUpper(Letter) ? Arg->getType()->getScalarType() : Arg->getType();
      char Kind = toLower(Letter);
      if (T->isIntegerTy())
        return Kind == 'i' || Kind == 'n';
      if (T->isFloatingPointTy())
        return Kind == 'f' || Kind == 'n';
      return T->isPointerTy() && Kind == 'p';
    });
  }

  Value *int32(unsigned Index, uint32_t Default = 0) {
    return Index < Args.size()
               ? R.CreateZExtOrTrunc(Args[Index], R.getInt32Ty())
               : R.getInt32(Default);
  }

  /// "F", "S" or "U", for a value of type \p T passed as or behind the first
  /// argument.
  StringRef signLetter(Type *T) const {
    if (T->isFPOrFPVectorTy())
      return "F";
    return demangleParameters(Callee).front().IsUnsigned ? "U" : "S";
  }

  Value *lowerAddressCast() {
    unsigned Space = StringSwitch<unsigned>(Symbol)
                         .Case("__to_private", PrivateSpace)
                         .Case("__to_global", GlobalSpace)
                         .Case("__to_local", LocalSpace)
                         .Default(GenericSpace);
    if (Space == GenericSpace || !takes("p"))
      return nullptr;
    return R.builtin("GenericCastToPtrExplicit", Result,
                     {Args[0], R.enumerant(StorageClasses[Space])});
  }

  Value *lowerWorkItem() {
    StringRef Variable =
        StringSwitch<StringRef>(Name)
            .Case("get_global_id", "GlobalInvocationId")
            .Case("get_local_id", "LocalInvocationId")
            .Case("get_group_id", "WorkgroupId")
            .Case("get_global_offset", "GlobalOffset")
            .Case("get_global_size", "GlobalSize")
            .Case("get_local_size", "WorkgroupSize")
            .Case("get_enqueued_local_size", "EnqueuedWorkgroupSize")
            .Case("get_num_groups", "NumWorkgroups")
            .Case("get_work_dim", "WorkDim")
            .Case("get_global_linear_id", "GlobalLinearId")
            .Case("get_local_linear_id", "LocalInvocationIndex")
            .Case("get_sub_group_size", "SubgroupSize")
            .Case("get_max_sub_group_size", "SubgroupMaxSize")
            .Case("get_num_sub_groups", "NumSubgroups")
            .Case("get_enqueued_num_sub_groups", "NumEnqueuedSubgroups")
            .Case("get_sub_group_id", "SubgroupId")
            .Case("get_sub_group_local_id", "SubgroupLocalInvocationId")
            .Case("get_sub_group_eq_mask", "SubgroupEqMask")
            .Case("get_sub_group_ge_mask", "SubgroupGeMask")
            .Case("get_sub_group_gt_mask", "SubgroupGtMask")
            .Case("get_sub_group_le_mask", "SubgroupLeMask")
            .Case("get_sub_group_lt_mask", "SubgroupLtMask")
            .Default("");
    if (Variable.empty() || !takes("|i") || !Result->isIntOrIntVectorTy())
      return nullptr;
    if (Args.empty())
      return R.builtin("BuiltIn" + Variable, Result, {});
    // Past the third dimension, sizes are 1 and positions 0.
    Value *Dimension = int32(0);
    Value *Exists = R.CreateICmpULT(Dimension, R.getInt32(3));
    Value *Read = R.builtin("BuiltIn" + Variable, Result,
                            R.CreateSelect(Exists, Dimension, R.getInt32(0)));
    bool IsSize = Name.ends_with("size") || Name.ends_with("groups");
    return Exists == R.getTrue()
               ? Read
               : R.CreateSelect(Exists, Read, ConstantInt::get(Result, IsSize));
  }

  // These three are arithmetic, since an argument need not be a constant.

  /// Digit N of the table is the SPIR-V scope of memory_scope N.
  Value *scope(unsigned Index, Scope Default) {
    if (Index >= Args.size())
      return R.enumerant(Default);
    return R.CreateAnd(
        R.CreateLShr(R.getInt32(0x30124), R.CreateShl(int32(Index), 2)), 15);
  }

  /// memory_order N, from acquire (2) to seq_cst (5), is bit N - 1.
  Value *order(unsigned Index, uint32_t Default = 5) {
    return R.CreateLShr(R.CreateShl(R.getInt32(1), int32(Index, Default)), 1);
  }

  /// The first argument's local, global and image flags, with \p Order.
  Value *fence(Value *Order) {
    Value *Flags = int32(0);
    Value *Images = R.CreateShl(R.CreateAnd(Flags, 4), 9);
    return R.CreateOr(R.CreateOr(R.CreateShl(R.CreateAnd(Flags, 3), 8), Images),
                      Order);
  }

  Value *lowerBarrier() {
    using Mask = spv::MemorySemanticsMask;
    if (is_contained({"barrier", "work_group_barrier", "sub_group_barrier"},
                     Name) &&
        takes("i|i")) {
      Scope Group =
          Name.starts_with("sub") ? Scope::Subgroup : Scope::Workgroup;
      return R.builtin("ControlBarrier", Result,
                       {R.enumerant(Group), scope(1, Group),
                        fence(R.enumerant(Mask::SequentiallyConsistent))});
    }
    if (Name == "atomic_work_item_fence" && takes("iii"))
      return R.builtin("MemoryBarrier", Result,
                       {scope(2, Scope::Device), fence(order(1))});
    Mask Order = StringSwitch<Mask>(Name)
                     .Case("mem_fence", Mask::AcquireRelease)
                     .Case("read_mem_fence", Mask::Acquire)
                     .Case("write_mem_fence", Mask::Release)
                     .Default(Mask::MaskNone);
    if (Order == Mask::MaskNone || !takes("i"))
      return nullptr;
    return R.builtin(
        "MemoryBarrier", Result,
        {R.enumerant(Scope::Workgroup), fence(R.enumerant(Order))});
  }

  /// Unlike SPIR-V's, it takes the expected value in memory and updates it.
  Value *lowerCompareExchange() {
    Type *T = R.getIntNTy(Args[2]->getType()->getScalarSizeInBits());
    Value *Expected = R.CreateLoad(T, Args[1]);
    Value *Old = R.builtin("AtomicCompareExchange", T,
                           {Args[0], scope(5, Scope::Device),
                            R.semantics(order(3)), R.semantics(order(4)),
                            R.CreateBitCast(Args[2], T), Expected});
    R.CreateStore(Old, Args[1]);
    return R.CreateICmpEQ(Old, Expected);
  }

  Value *lowerAtomic() {
    StringRef Verb = Name;
    if (!Verb.consume_front("atomic_") && !Verb.consume_front("atom_"))
      return nullptr;
    Verb.consume_back("_explicit");
    if (Verb == "init" && takes("pn"))
      return R.CreateStore(Args[1], Args[0]);
    if (Verb.starts_with("compare_exchange_") && takes("ppn|iii"))
      return lowerCompareExchange();

    // The functions of OpenCL 1 are relaxed, and have no optional arguments.
    bool IsC11 = Verb.consume_front("fetch_") || Verb.starts_with("flag_") ||
                 is_contained({"load", "store", "exchange"}, Verb);
    auto [Operation, NumValues] =
        StringSwitch<std::pair<StringRef, unsigned>>(Verb)
            .Case("load", {"Load", 0})
            .Case("inc", {"IIncrement", 0})
            .Case("dec", {"IDecrement", 0})
            .Case("flag_test_and_set", {"FlagTestAndSet", 0})
            .Case("flag_clear", {"FlagClear", 0})
            .Case("store", {"Store", 1})
            .Cases({"exchange", "xchg"}, {"Exchange", 1})
            .Case("add", {"IAdd", 1})
            .Case("sub", {"ISub", 1})
            .Case("and", {"And", 1})
            .Case("or", {"Or", 1})
            .Case("xor", {"Xor", 1})
            .Case("min", {"Min", 1})
            .Case("max", {"Max", 1})
            .Case("cmpxchg", {"CompareExchange", 2})
            .Default({"", 0});
    if (Operation.empty() || !takes("p" + std::string(NumValues, 'n') + "|ii"))
      return nullptr;

    SmallVector<Value *> Operands = {
        Args[0], scope(NumValues + 2, Scope::Device),
        R.semantics(order(NumValues + 1, IsC11 ? 5 : 0))};
    if (NumValues == 2)
      Operands.append({Operands[2], Args[2]});
    if (NumValues)
      Operands.push_back(Args[1]);
    std::string Builtin = Operation.str();
    bool IsFloat = NumValues && Args[1]->getType()->isFloatingPointTy();
    if (Verb == "min" || Verb == "max") {
      Builtin =
          (signLetter(Args[1]->getType()) + Operation + (IsFloat ? "EXT" : ""))
              .str();
    } else if (IsFloat && (Verb == "add" || Verb == "sub")) {
      Builtin = "FAddEXT";
      if (Verb == "sub")
        Operands.back() = R.CreateFNeg(Args[1]);
    }
    return R.builtin("Atomic" + Builtin, Result, Operands);
  }

  /// Calls a builtin that takes and gives booleans where OpenCL has integers.
  Value *onBooleans(const Twine &Builtin, SmallVector<Value *> Operands,
                    size_t Index) {
    Operands[Index] = R.CreateIsNotNull(Operands[Index]);
    return R.CreateZExt(R.builtin(Builtin, R.getInt1Ty(), Operands), Result);
  }

  Value *lowerGroupArithmetic(StringRef Verb, StringRef Prefix, Value *Group) {
    using spv::GroupOperation;
    std::optional<GroupOperation> Operation;
    for (auto [Word, Meaning] :
         {std::pair("reduce_", GroupOperation::Reduce),
          std::pair("scan_inclusive_", GroupOperation::InclusiveScan),
          std::pair("scan_exclusive_", GroupOperation::ExclusiveScan),
          std::pair("clustered_reduce_", GroupOperation::ClusteredReduce)})
      if (!Operation && Verb.consume_front(Word))
        Operation = Meaning;
    if (!Operation || !takes("N|i"))
      return nullptr;
    if (Operation == GroupOperation::ClusteredReduce)
      Prefix = "GroupNonUniform";
    bool IsLogical = Verb.consume_front("logical_");
    if (!is_contained({"add", "mul", "min", "max", "and", "or", "xor"}, Verb) ||
        (IsLogical && !(takes("i|i") && Result->isIntegerTy())))
      return nullptr;

    Type *T = Args[0]->getType();
    StringRef Kind = IsLogical                        ? "Logical"
                     : Verb == "min" || Verb == "max" ? signLetter(T)
                     : Verb != "add" && Verb != "mul" ? "Bitwise"
                     : T->isFPOrFPVectorTy()          ? "F"
                                                      : "I";
    bool IsKHR =
        Prefix == "Group" && !is_contained({"add", "min", "max"}, Verb);
    std::string Builtin =
        (Prefix + Kind + convertToCamelFromSnakeCase(Verb, true) +
         (IsKHR ? "KHR" : ""))
            .str();
    SmallVector<Value *> Operands = {Group, R.enumerant(*Operation)};
    Operands.append(Args);
    return IsLogical ? onBooleans(Builtin, Operands, 2)
                     : R.builtin(Builtin, Result, Operands);
  }

  Value *lowerGroup() {
    StringRef Verb = Name;
    if (Verb.consume_front("intel_sub_group_"))
      return Verb.starts_with("shuffle")
                 ? R.builtin("Subgroup" +
                                 convertToCamelFromSnakeCase(Verb, true) +
                                 "INTEL",
                             Result, Args)
                 : nullptr;
    bool IsSubgroup = Verb.consume_front("sub_group_");
    if (!IsSubgroup && !Verb.consume_front("work_group_"))
      return nullptr;
    Value *Group = R.enumerant(IsSubgroup ? Scope::Subgroup : Scope::Workgroup);
    StringRef Prefix =
        Verb.consume_front("non_uniform_") ? "GroupNonUniform" : "Group";
    if (Value *New = lowerGroupArithmetic(Verb, Prefix, Group))
      return New;

    std::string Operation = convertToCamelFromSnakeCase(Verb, true);
    SmallVector<Value *> Operands = {Group};
    Operands.append(Args);
    if ((Verb == "all" || Verb == "any") && takes("i") && Result->isIntegerTy())
      return onBooleans(Prefix + Operation, Operands, 1);
    if (Verb == "broadcast" && takes("Ni|ii")) {
      if (Args.size() > 2) {
        Type *Index = Args[1]->getType();
        Value *Position =
            PoisonValue::get(FixedVectorType::get(Index, Args.size() - 1));
        for (auto [Axis, Arg] : enumerate(drop_begin(Args)))
          Position = R.CreateInsertElement(
              Position, R.CreateZExtOrTrunc(Arg, Index), Axis);
        Operands = {Group, Args[0], Position};
      }
      return R.builtin(Prefix + Operation, Result, Operands);
    }
    if (Verb == "ballot" && takes("i"))
      return R.builtin("GroupNonUniformBallot", Result,
                       {Group, R.CreateIsNotNull(Args[0])});
    if (Verb == "ballot_bit_count" || Verb.ends_with("clusive_scan")) {
      auto Kind = Verb.contains("_in")   ? spv::GroupOperation::InclusiveScan
                  : Verb.contains("_ex") ? spv::GroupOperation::ExclusiveScan
                                         : spv::GroupOperation::Reduce;
      Operands.insert(Operands.begin() + 1, R.enumerant(Kind));
      return R.builtin("GroupNonUniformBallotBitCount", Result, Operands);
    }
    if (Verb.starts_with("ballot_find_"))
      Operation = "BallotFind" + Verb.take_back(3).upper();
    else if (Verb == "rotate" || Verb == "clustered_rotate")
      Operation = "RotateKHR";
    if (!spirv::findOpcode("OpGroupNonUniform" + Operation))
      return nullptr;
    if (is_contained(
            {"elect", "all_equal", "inverse_ballot", "ballot_bit_extract"},
            Verb) &&
        Result->isIntegerTy())
      return R.CreateZExt(
          R.builtin("GroupNonUniform" + Operation, R.getInt1Ty(), Operands),
          Result);
    return R.builtin("GroupNonUniform" + Operation, Result, Operands);
  }

  /// vload4, vstorea_half8_rte and the like.
  Value *lowerVectorAccess() {
    bool Loads = Name.starts_with("vload");
    if (Loads ? !takes("ip") : !Name.starts_with("vstore") || !takes("Nip"))
      return nullptr;
    auto [Stem, Rounding] = Name.split("_rt");
    std::string Builtin = Stem.rtrim("0123456789").str();
    auto *Vector =
        dyn_cast<FixedVectorType>(Loads ? Result : Args[0]->getType());
    if (Vector)
      Builtin += "n";
    else if (Stem.ends_with("_half"))
      Builtin = Loads ? "vload_half" : "vstore_half";
    SmallVector<Value *> Operands = Args;
    if (Loads && Vector)
      Operands.push_back(R.getInt32(Vector->getNumElements()));
    if (!Rounding.empty()) {
      const GrammarEntry *Mode =
          spirv::enumeration("FPRoundingMode").find("RT" + Rounding.upper());
      if (!Mode)
        return nullptr;
      Builtin += "_r";
      Operands.push_back(R.getInt32(Mode->Value));
    }
    if (!spirv::enumeration("OpenCL.std").find(Builtin))
      return nullptr;
    return R.builtin("ocl_" + Builtin, Result, Operands);
  }

  /// convert_uchar4_sat_rte and the like.
  Value *lowerConversion() {
    StringRef Rest = Name;
    if (!Rest.consume_front("convert_") || !takes("N") ||
        !isNumberOrVector(Result))
      return nullptr;
    StringRef Target = Rest.take_while(isAlpha);
    StringRef Suffixes = Rest.drop_while(isAlnum);
    bool ToUnsigned = Target.consume_front("u");
    if (!is_contained(
            {"char", "short", "int", "long", "half", "float", "double"},
            Target))
      return nullptr;
    Type *Source = Args[0]->getType();
    StringRef From = signLetter(Source);
    StringRef To = Result->isFPOrFPVectorTy() ? "F" : ToUnsigned ? "U" : "S";
    if ((From == "F") != (To == "F"))
      return R.builtin("Convert" + From + "To" + To + Suffixes, Result, Args);
    bool Saturates = Suffixes.contains("_sat");
    if (Saturates && From != To)
      return R.builtin("SatConvert" + From + "To" + To, Result, Args);
    if (Source == Result)
      return Args[0];
    if (From == "F")
      return R.builtin("FConvert" + Suffixes, Result, Args);
    return R.builtin(From + "Convert" + (Saturates ? "_sat" : ""), Result,
                     Args);
  }

  Value *lowerRelation() {
    if (Name == "dot" && takes("FF") &&
        Args[0]->getType() == Args[1]->getType())
      return Args[0]->getType()->isVectorTy() ? R.builtin("Dot", Result, Args)
                                              : R.CreateFMul(Args[0], Args[1]);
    if ((Name == "any" || Name == "all") && takes("I") &&
        Result->isIntegerTy()) {
      Value *Signs = R.CreateIsNeg(Args[0]);
      if (Signs->getType()->isVectorTy())
        Signs = R.builtin(Name == "any" ? "Any" : "All", R.getInt1Ty(), Signs);
      return R.CreateZExt(Signs, Result);
    }
    StringRef Builtin = StringSwitch<StringRef>(Name)
                            .Case("isnan", "IsNan")
                            .Case("isinf", "IsInf")
                            .Case("isfinite", "IsFinite")
                            .Case("isnormal", "IsNormal")
                            .Case("signbit", "SignBitSet")
                            .Case("isequal", "FOrdEqual")
                            .Case("isnotequal", "FUnordNotEqual")
                            .Case("isgreater", "FOrdGreaterThan")
                            .Case("isgreaterequal", "FOrdGreaterThanEqual")
                            .Case("isless", "FOrdLessThan")
                            .Case("islessequal", "FOrdLessThanEqual")
                            .Case("islessgreater", "FOrdNotEqual")
                            .Case("isordered", "Ordered")
                            .Case("isunordered", "Unordered")
                            .Default("");
    if (Builtin.empty() || !takes("F|F") || !Result->isIntOrIntVectorTy())
      return nullptr;
    // True is 1 in a scalar, and -1 in a vector.
    return R.CreateIntCast(
        R.builtin(Builtin, Result->getWithNewBitWidth(1), Args), Result,
        /*isSigned=*/Result->isVectorTy());
  }

  Value *lowerMath() {
    if (!takes("N|NN") && !takes("Fp") && !takes("FFp") && !takes("pi"))
      return nullptr;
    const spirv::Enumeration &Set = spirv::enumeration("OpenCL.std");
    std::string Builtin = Name.str();
    if (!Set.find(Name)) {
      StringRef Sign = signLetter(Args[0]->getType());
      Builtin = Sign != "F"       ? Sign.lower() + "_" + Builtin
                : Name == "clamp" ? "fclamp"
                                  : "f" + Builtin + "_common";
    }
    const GrammarEntry *Entry = Set.find(Builtin);
    if (!Entry || Entry->Operands.size() != Args.size())
      return nullptr;
    SmallVector<Value *> Operands = Args;
    if (auto *Vector = dyn_cast<VectorType>(Result))
      for (Value *&Operand : Operands)
        if (!Operand->getType()->isVectorTy() &&
            !Operand->getType()->isPointerTy())
          Operand = R.CreateVectorSplat(Vector->getElementCount(), Operand);
    return R.builtin("ocl_" + Builtin, Result, Operands);
  }

  Rewriter &R;
  StringRef Symbol, Name;
  Type *Result;
  SmallVector<Value *> Args;
  const Function &Callee;
};

} // namespace

Value *lowerOpenCLCall(Rewriter &R, CallInst &Call) {
  return OpenCLCall(R, Call).lower();
}

} // namespace dxc::bridge
