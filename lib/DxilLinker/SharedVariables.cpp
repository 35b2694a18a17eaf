// DXC splits a groupshared variable into a piece for each member, with the
// members' numbers as suffixes, and adds others when it flattens a piece. The
// rest of the symbol has the name and the type, but no array's length.
#include "DxilLinker/SharedVariables.h"

#include "DXIL/Layout.h"
#include "DxilLinker/TypeComparer.h"
#include "DxilPasses/Lower/Places.h"
#include "Support/Error.h"

#include "dxc/DXIL/Types.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dxc;

namespace {
using Pieces = SmallVector<GlobalVariable *, 2>;

/// Lane: one piece is a vector, and the other one of its scalars.
enum class Relation { Same, Lane, Disjoint, Unrelated, Unclear };

class Matcher {
public:
  Matcher(const SymbolTable &Symbols, const LinkOptions &Options)
      : Symbols(Symbols), Options(Options) {}

  Error addGroupShared(ArrayRef<Pieces> Declarations);
  Error addOthers(ArrayRef<GlobalVariable *> Variables);

  SharedVariables Result;

private:
  Relation relate(GlobalVariable &A, GlobalVariable &B) const;
  Expected<bool> isOneVariable(const Pieces &Known, const Pieces &New);
  Error addLanes(const Pieces &Leaders, ArrayRef<Pieces> Declarations);
  Error checkMatrixOrder(GlobalVariable &A, GlobalVariable &B) const;
  std::string describe(GlobalVariable &A, GlobalVariable &B) const;

  const SymbolTable &Symbols;
  const LinkOptions &Options;
};
} // namespace

/// The symbol of the whole variable, then the path to the piece.
static SmallVector<StringRef, 4> getPath(const GlobalVariable &Piece) {
  auto Path = to_vector<4>(split(Piece.getName(), '.'));
  Path.erase(std::remove_if(
                 std::next(Path.begin()), Path.end(),
                 [](StringRef Part) { return Part == "v" || Part == "1dim"; }),
             Path.end());
  return Path;
}

/// With its namespaces.
static StringRef getHlslName(const GlobalVariable &Piece) {
  return getPath(Piece).front().split("@@").first;
}

static Type *getInnermostType(Type *T) {
  T = stripArrays(T);
  return (isHlslMatrix(T) ? getFlatMatrixType(T) : T)->getScalarType();
}

/// The lane of \p Vector that \p Scalar is, if it is one. DXC splits a vector
/// in a library that indexes it only by constants.
static std::optional<unsigned> findLane(const GlobalVariable &Scalar,
                                        const GlobalVariable &Vector) {
  auto Path = getPath(Scalar);
  Type *T = Vector.getValueType();
  unsigned Lane = 0;
  if (!isa<ArrayType, FixedVectorType>(T) ||
      T->getContainedType(0) != Scalar.getValueType() ||
      Path.pop_back_val().getAsInteger(10, Lane) || Path != getPath(Vector) ||
      Lane >= countParts(T))
    return std::nullopt;
  return Lane;
}

Relation Matcher::relate(GlobalVariable &A, GlobalVariable &B) const {
  auto Left = getPath(A), Right = getPath(B);
  if (Left.front() != Right.front())
    return Relation::Unrelated;
  // Only some profiles keep vectors, and only some variables their structs. A
  // struct's suffix may just tell it from the variable that it replaced.
  Type *Ours = getInnermostType(A.getValueType());
  Type *Theirs = getInnermostType(B.getValueType());
  bool HasStruct = Ours->isStructTy() || Theirs->isStructTy();
  if (!HasStruct && (findLane(A, B) || findLane(B, A)))
    return Relation::Lane;
  if (Left != Right) {
    auto [L, R] = mismatch(Left, Right);
    return HasStruct || L == Left.end() || R == Right.end()
               ? Relation::Unclear
               : Relation::Disjoint;
  }
  DxilLayout Layout(A.getDataLayout());
  TypeComparer Comparer(Symbols.getLibrary(&A).Annotations,
                        Symbols.getLibrary(&B).Annotations,
                        TypeComparer::InVariables);
  if (Layout.getSize(A.getValueType()) == Layout.getSize(B.getValueType()) &&
      !Comparer.compare(Ours, Theirs))
    return Relation::Same;
  return HasStruct ? Relation::Unclear : Relation::Unrelated;
}

std::string Matcher::describe(GlobalVariable &A, GlobalVariable &B) const {
  return formatv("variable '{0}' has a different type in two libraries\n"
                 "note: {1} stores it as {2}\nnote: {3} stores it as {4}",
                 getUnmangledName(A.getName()), Symbols.getLibrary(&A).Name,
                 *A.getValueType(), Symbols.getLibrary(&B).Name,
                 *B.getValueType());
}

Expected<bool> Matcher::isOneVariable(const Pieces &Known, const Pieces &New) {
  for (GlobalVariable *A : Known)
    for (GlobalVariable *B : New) {
      Relation Found = relate(*A, *B);
      // One header's half is a float without -enable-16bit-types.
      bool ModesDiffer = Symbols.getLibrary(A).hasNative16Bits() !=
                         Symbols.getLibrary(B).hasNative16Bits();
      if (Found == Relation::Unclear ||
          (Found == Relation::Unrelated && ModesDiffer))
        return makeError(
            "{0}\nnote: give both the same declaration, profile "
            "and flags, or declare it as an array, or rename one of them",
            describe(*A, *B));
      if (Found != Relation::Unrelated)
        continue;
      if (getPath(*A).front() == getPath(*B).front())
        Result.Warnings.push_back(describe(*A, *B) +
                                  "\nnote: each keeps its own; to share it, "
                                  "give both the same declaration");
      return false;
    }
  return true;
}

/// DXC adds ".v" once as it makes a vector of a matrix, and once as it makes an
/// array of a vector.
static bool holdsMatrices(const GlobalVariable &Piece) {
  bool HasVectors = stripArrays(Piece.getValueType())->isVectorTy();
  return Piece.getName().contains("?$matrix@") ||
         count(split(Piece.getName(), '.'), "v") > (HasVectors ? 0 : 1);
}

/// Whether \p L is seen to have column-major, and row-major, matrices.
static std::array<bool, 2> findMatrixOrders(const Library &L) {
  std::array<bool, 2> Seen = {};
  auto Add = [&](const FieldAnnotation &Field) {
    if (Field.Matrix)
      Seen[Field.Matrix->IsRowMajor] = true;
  };
  for (const auto &Struct : make_second_range(L.Annotations.Structs))
    for_each(Struct.Fields, Add);
  for (Function *F : make_first_range(L.Annotations.Functions)) {
    Add(L.Annotations.findResult(*F));
    for (unsigned I : seq(F->arg_size()))
      Add(L.Annotations.findParameter(*F, I));
  }
  return Seen;
}

/// DXC records neither the order of a groupshared matrix nor -Zpr. Only a
/// library's other matrices tell how it was compiled.
Error Matcher::checkMatrixOrder(GlobalVariable &A, GlobalVariable &B) const {
  if (Options.SameMatrixOrder || !(holdsMatrices(A) || holdsMatrices(B)))
    return Error::success();
  const Library &Left = Symbols.getLibrary(&A), &Right = Symbols.getLibrary(&B);
  std::array<bool, 2> Orders = findMatrixOrders(Left);
  // A row-major matrix may just as well be declared so in a shared header.
  bool HasColumnMajor = Orders[0];
  if (HasColumnMajor && Orders == findMatrixOrders(Right))
    return Error::success();
  return makeError("{0} and {1} share the matrices in '{2}', and may store "
                   "them in different orders\n"
                   "note: compile both with the same -Zpr or -Zpc, and say so "
                   "with --same-matrix-order",
                   Left.Name, Right.Name, getUnmangledName(A.getName()));
}

/// \p Declarations has the pieces of one name, for each library.
Error Matcher::addGroupShared(ArrayRef<Pieces> Declarations) {
  SmallVector<Pieces, 1> Variables;
  for (const Pieces &New : Declarations) {
    size_t Index = 0;
    for (; Index != Variables.size(); ++Index) {
      Expected<bool> IsOne = isOneVariable(Variables[Index], New);
      if (!IsOne)
        return IsOne.takeError();
      if (*IsOne)
        break;
    }
    Pieces &Known =
        Index == Variables.size() ? Variables.emplace_back() : Variables[Index];
    Pieces Added;
    for (GlobalVariable *Piece : New) {
      auto *Same = find_if(Known, [&](GlobalVariable *Other) {
        return relate(*Other, *Piece) == Relation::Same;
      });
      if (Same != Known.end())
        if (Error E = checkMatrixOrder(**Same, *Piece))
          return E;
      Result.Leaders[Piece] =
          Same == Known.end() ? Added.emplace_back(Piece) : *Same;
    }
    Known.append(Added);
    if (Index != 0)
      Result.Displaced.insert_range(Added);
  }
  for (const Pieces &Leaders : Variables)
    if (Error E = addLanes(Leaders, Declarations))
      return E;
  return Error::success();
}

/// Lets the scalars among \p Leaders, and those that follow them, follow the
/// vectors that they are part of.
Error Matcher::addLanes(const Pieces &Leaders, ArrayRef<Pieces> Declarations) {
  if (Declarations.size() == 1)
    return Error::success();
  for (const Pieces &Declared : Declarations)
    for (GlobalVariable *Piece : Declared) {
      if (!is_contained(Leaders, Result.Leaders[Piece]))
        continue;
      for (GlobalVariable *Vector : Leaders)
        if (std::optional<unsigned> Lane = findLane(*Piece, *Vector)) {
          if (Error E = checkMatrixOrder(*Vector, *Piece))
            return E;
          Result.Leaders[Piece] = Vector;
          Result.Lanes[Piece] = *Lane;
          Result.Displaced.erase(Piece);
        }
    }
  return Error::success();
}

/// \p Variables have one symbol.
Error Matcher::addOthers(ArrayRef<GlobalVariable *> Variables) {
  GlobalVariable *First = Variables.front(), *Definition = nullptr;
  for (GlobalVariable *Variable : Variables) {
    Result.Leaders[Variable] = First;
    if (Variable->getValueType() != First->getValueType())
      return makeError("{0}\nnote: give both the same declaration",
                       describe(*First, *Variable));
    if (Variable->isDeclaration())
      continue;
    if (Definition)
      return makeError("duplicate definition of variable '{0}'\n"
                       "note: defined in {1}\nnote: defined in {2}",
                       getUnmangledName(Variable->getName()),
                       Symbols.getLibrary(Definition).Name,
                       Symbols.getLibrary(Variable).Name);
    Definition = Variable;
  }
  return Error::success();
}

/// Whether linked code may give \p Pointer a value that does not depend on the
/// one that it had.
static bool isSet(Value &Pointer, const ReachableCode &Linked) {
  return any_of(Pointer.users(), [&](User *U) {
    auto *I = dyn_cast<Instruction>(U);
    if (I && !Linked.Functions.contains(I->getFunction()))
      return false;
    if (U->getType()->isPointerTy())
      return isa<PHINode>(U) || isSet(*U, Linked);
    auto *Atomic = dyn_cast<AtomicRMWInst>(U);
    return isa<StoreInst, CallInst>(U) ||
           (Atomic && Atomic->getOperation() == AtomicRMWInst::Xchg);
  });
}

/// DXC drops the writes to a variable that their library never reads, unless it
/// is an array. All that shows is that nothing sets it.
static Error checkIsSet(const SymbolTable &Symbols, const ReachableCode &Linked,
                        ArrayRef<Pieces> Declarations,
                        const SharedVariables &Shared) {
  GlobalVariable *First = Declarations.front().front();
  const Library &Reader = Symbols.getLibrary(First);
  bool IsArray = First->getName().contains("@@3PA");
  if (IsArray || all_of(Linked.Functions, [&](Function *F) {
        return F->getParent() == Reader.M.get();
      }))
    return Error::success();
  SmallDenseMap<GlobalVariable *, bool> IsSet;
  for (const Pieces &Declared : Declarations)
    for (GlobalVariable *Piece : Declared)
      IsSet[Shared.Leaders.lookup(Piece)] |= isSet(*Piece, Linked);
  if (!is_contained(make_second_range(IsSet), false))
    return Error::success();
  return makeError("{0} reads the groupshared variable '{1}', and nothing sets "
                   "all of it\nnote: DXC drops the writes of a library that "
                   "does not read it too; declare it as an array of one",
                   Reader.Name, getUnmangledName(First->getName()));
}

Expected<SharedVariables> SharedVariables::match(const SymbolTable &Symbols,
                                                 const ReachableCode &Linked,
                                                 const LinkOptions &Options) {
  MapVector<StringRef, MapVector<const Library *, Pieces>> GroupShared;
  MapVector<StringRef, Pieces> Others;
  for (GlobalVariable *Variable : Linked.Variables) {
    const Library &L = Symbols.getLibrary(Variable);
    if (Variable->hasLocalLinkage() || L.findResource(Variable))
      continue;
    if (Variable->getAddressSpace() == GroupSharedAddressSpace)
      GroupShared[getHlslName(*Variable)][&L].push_back(Variable);
    else
      Others[Variable->getName()].push_back(Variable);
  }

  Matcher Matches(Symbols, Options);
  for (auto &ByLibrary : make_second_range(GroupShared)) {
    auto Declarations = to_vector(make_second_range(ByLibrary));
    if (Error E = Matches.addGroupShared(Declarations))
      return E;
    if (!Options.Target.isLibrary())
      if (Error E = checkIsSet(Symbols, Linked, Declarations, Matches.Result))
        return E;
  }
  for (Pieces &Variables : make_second_range(Others))
    if (Error E = Matches.addOthers(Variables))
      return E;
  return std::move(Matches.Result);
}
