// Types that share an op form a family, which is native or emulated as a whole.
// A family takes the largest of the device's shapes that tiles all its types
// and has each of its products.
#include "Spirv/FromDxil/MatrixPlan.h"
#include "Support/Error.h"
#include "dxc/DXIL/Types.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/IR/InstIterator.h"

#include <numeric>

using namespace llvm;

namespace dxc::vulkan {

/// Code for a matrix grows with its tiles.
constexpr unsigned MaxTiles = 256;
/// Coordinates must fit every component type.
constexpr unsigned MaxTileSide = 256;
constexpr uint32_t DefaultGroupSharedLimit = 32768;
/// No device with cooperative matrices has smaller waves.
constexpr uint32_t SmallestWave = 8;

Id Tiling::componentType(Emitter &E) const {
  return isFloatComponent(Whole.Component) ? E.floatType(componentBytes() * 8)
                                           : E.intType(componentBytes() * 8);
}

Id Tiling::tileType(Emitter &E) const {
  return E.cooperativeMatrixType(componentType(E), spv::Scope::Subgroup,
                                 Tile.Rows, Tile.Columns,
                                 spv::CooperativeMatrixUse(Whole.Use));
}

bool needsStaging(const MatrixType &From, const MatrixType &To,
                  bool Transpose) {
  bool BothFloat =
      isFloatComponent(From.Component) && isFloatComponent(To.Component);
  return Transpose || From.Use != To.Use ||
         (From.Component != To.Component && !BothFloat);
}

Extent stagedBlock(const Tiling &From, const Tiling &To, bool Transpose) {
  Extent Source = From.Tile.transposedIf(Transpose);
  return {std::lcm(Source.Rows, To.Tile.Rows),
          std::lcm(Source.Columns, To.Tile.Columns)};
}

/// What most devices have, for when we are not told.
static std::vector<MatrixShape> commonShapes() {
  using C = ComponentType;
  std::vector<MatrixShape> Shapes;
  for (uint32_t Side : {16, 8})
    for (auto [Factor, Sum] : {std::pair(C::F16, C::F16),
                               {C::F16, C::F32},
                               {C::I8, C::I32},
                               {C::U8, C::U32}})
      Shapes.push_back({Side, Side, Side, Factor, Factor, Sum});
  return Shapes;
}

namespace {

/// Types that share ops, and those ops.
struct Family {
  SmallVector<const MatrixType *, 4> Types;
  SmallVector<LinAlgCall, 8> Calls;
};

using Tilings = MapVector<const Type *, Tiling>;

class Planner {
public:
  Planner(const ShaderInfo &Info, const TranslationOptions &Options,
          const MatrixTypes &Types)
      : Info(Info), Options(Options), Types(Types),
        Shapes(Options.Shapes.value_or(commonShapes())) {}

  Expected<MatrixPlan> run();

private:
  Expected<std::vector<Family>> findFamilies() const;
  // These say why the family cannot be native, or nothing.
  std::string makeNative(const Family &F);
  std::string checkCall(const LinAlgCall &Call) const;
  std::string reserveStaging(const Family &F, const Tilings &Chosen);
  std::optional<Tilings> tile(const Family &F, const MatrixShape &Size) const;

  const ShaderInfo &Info;
  const TranslationOptions &Options;
  const MatrixTypes &Types;
  std::vector<MatrixShape> Shapes;
  MatrixPlan Plan;
};

} // namespace

/// The result first, if it is a matrix, and then the operands that are.
static SmallVector<Type *, 4> matricesOf(const CallInst &Call) {
  SmallVector<Type *, 4> Result;
  copy_if(Call.getFunctionType()->subtypes(), std::back_inserter(Result),
          isMatrixType);
  return Result;
}

static bool multiplies(const LinAlgCall &Call) {
  return Call.code() == OpCode::LinAlgMatrixMultiply ||
         Call.code() == OpCode::LinAlgMatrixMultiplyAccumulate;
}

Expected<std::vector<Family>> Planner::findFamilies() const {
  EquivalenceClasses<const Type *> Related;
  SmallVector<LinAlgCall> Calls;
  for (const Instruction &I : instructions(*Info.Main.Function))
    if (std::optional<LinAlgCall> Call = LinAlgCall::match(&I)) {
      SmallVector<Type *, 4> Matrices = matricesOf(Call->call());
      for (Type *T : Matrices) {
        if (!Types.lookup(T))
          return makeError("!dx.targetTypes has no record of {0}",
                           getObjectName(T));
        Related.unionSets(Matrices[0], T);
      }
      if (!Matrices.empty())
        Calls.push_back(*Call);
    }

  MapVector<const Type *, Family> Families;
  for (const MatrixType &T : Types.all())
    if (Related.contains(T.IRType))
      Families[Related.getLeaderValue(T.IRType)].Types.push_back(&T);
  for (const LinAlgCall &Call : Calls)
    Families[Related.getLeaderValue(matricesOf(Call.call())[0])]
        .Calls.push_back(Call);
  auto Found = make_second_range(Families);
  return std::vector<Family>(Found.begin(), Found.end());
}

std::string Planner::checkCall(const LinAlgCall &Call) const {
  SmallVector<Type *, 4> Matrices = matricesOf(Call.call());
  const MatrixType &First = *Types.lookup(Matrices[0]);
  if (Call.hasLayout() && Call.constant(OperandRole::Layout).value_or(2) > 1)
    return "a layout is not constantly row-major or column-major";
  if (Call.hasTranspose() && !Call.constant(OperandRole::Transpose))
    return "a transposition is not constant";
  if (Call.code() == OpCode::LinAlgMatrixSetElement &&
      Matrices[0] != Matrices[1])
    return "setting an element changes its type";
  unsigned Bits = getComponentInfo(First.Component).Bits;
  if (Call.code() == OpCode::LinAlgMatrixAccumulateToDescriptor &&
      (Call.constant(OperandRole::Start).value_or(0) |
       Call.constant(OperandRole::Stride).value_or(0)) %
          divideCeil(Bits, 8))
    return "it is accumulated to elements that are not aligned to their size";
  if (!Call.hasMemory())
    return "";

  Type *Element = Call.getMemoryType();
  Element = Element ? Element->getScalarType() : nullptr;
  bool IsPacked = Bits == 8 && Element && Element->isIntegerTy(32);
  bool Accumulates = Call.code() == OpCode::LinAlgMatrixAccumulateToMemory;
  bool HoldsComponents =
      IsPacked ||
      Element == getNativeType(First.IRType->getContext(), First.Component);
  bool ConvertsSum = Accumulates && Call.constant(OperandRole::OutputType) !=
                                        unsigned(First.Component);
  if (!HoldsComponents || ConvertsSum)
    return "a groupshared array holds another type";
  if (Accumulates && Bits == 16)
    return "Vulkan has no 16-bit atomics to accumulate with";
  return "";
}

/// The size and the component type that \p Shape has for a matrix of \p Use.
static std::pair<Extent, ComponentType> getPart(const MatrixShape &Shape,
                                                MatrixUse Use) {
  if (Use == MatrixUse::A)
    return {{Shape.M, Shape.K}, Shape.A};
  if (Use == MatrixUse::B)
    return {{Shape.K, Shape.N}, Shape.B};
  return {{Shape.M, Shape.N}, Shape.C};
}

std::optional<Tilings> Planner::tile(const Family &F,
                                     const MatrixShape &Size) const {
  auto IsListed = [&](function_ref<bool(const MatrixShape &)> Fits) {
    return any_of(Shapes, [&](const MatrixShape &S) {
      return S.M == Size.M && S.N == Size.N && S.K == Size.K && Fits(S);
    });
  };
  Tilings Result;
  for (const MatrixType *T : F.Types) {
    Extent Tile = getPart(Size, T->Use).first;
    bool Divides = T->Rows % Tile.Rows == 0 && T->Columns % Tile.Columns == 0;
    bool HasComponent = IsListed([&](const MatrixShape &S) {
      return getPart(S, T->Use).second == T->Component;
    });
    if (!Divides || !HasComponent || T->size() / Tile.size() > MaxTiles)
      return std::nullopt;
    Result[T->IRType] = {*T, Tile};
  }
  for (const LinAlgCall &Call : make_filter_range(F.Calls, multiplies)) {
    SmallVector<ComponentType, 4> Used;
    for (Type *T : matricesOf(Call.call()))
      Used.push_back(Types.lookup(T)->Component);
    if (!IsListed([&](const MatrixShape &S) {
          return S.C == Used[0] && S.A == Used[1] && S.B == Used[2];
        }))
      return std::nullopt;
  }
  return Result;
}

std::string Planner::reserveStaging(const Family &F, const Tilings &Chosen) {
  std::map<unsigned, uint32_t> Staged = Plan.Staged;
  auto Reserve = [&](const Tiling &Source, Extent Block) {
    uint32_t &Count = Staged[Source.componentBytes()];
    Count = std::max<uint32_t>(Count, alignTo(Block.size(), 16));
  };
  for (const LinAlgCall &Call : F.Calls) {
    SmallVector<Type *, 4> Matrices = matricesOf(Call.call());
    Tiling First = Chosen.lookup(Matrices[0]);
    if (Call.code() == OpCode::LinAlgMatrixAccumulateToDescriptor ||
        Call.code() == OpCode::LinAlgMatrixAccumulateToMemory)
      Reserve(First, First.Tile);
    // The other ops convert their operands to the type of the result.
    bool Transpose = Call.constant(OperandRole::Transpose).value_or(0);
    for (Type *T : drop_begin(Matrices, multiplies(Call) ? 3 : 1))
      if (Tiling From = Chosen.lookup(T);
          needsStaging(From.Whole, First.Whole, Transpose))
        Reserve(From, stagedBlock(From, First, Transpose));
  }

  uint64_t Needed = 0, Taken = 0;
  for (auto [Bytes, Count] : Staged)
    Needed += uint64_t(Bytes) * Count * Plan.Waves;
  for (const GlobalVariable &Global :
       Info.Main.Function->getParent()->globals())
    Taken += getGroupSharedSize(Global);
  uint32_t Limit = std::max(Info.Main.Properties.GroupSharedLimit.value_or(0),
                            DefaultGroupSharedLimit);
  if (Needed && Needed + Taken > Limit)
    return formatv("staging it for {0} waves takes {1} bytes of groupshared "
                   "memory, and the shader has {2} of {3}",
                   Plan.Waves, Needed, Taken, Limit);
  Plan.Staged = Staged;
  return "";
}

std::string Planner::makeNative(const Family &F) {
  if (Options.LinAlg == LinAlgMode::Emulate)
    return "--linalg=emulate asks for it";
  for (const MatrixType *T : F.Types) {
    if (T->Scope != MatrixScope::Wave)
      return "only Wave scope has cooperative matrices";
    if (is_contained({ComponentType::F8E4M3FN, ComponentType::F8E5M2,
                      ComponentType::BFloat16},
                     T->Component))
      return formatv("{0} is not translated to cooperative matrices",
                     getComponentInfo(T->Component).Name);
  }
  for (const LinAlgCall &Call : F.Calls)
    if (std::string Reason = checkCall(Call); !Reason.empty())
      return Reason;

  std::optional<Tilings> Chosen;
  for (const MatrixShape &Size : Shapes)
    if (!Chosen)
      Chosen = tile(F, Size);
  // The user vouches for a device that we know nothing of.
  if (!Chosen && !Options.Shapes && Options.LinAlg == LinAlgMode::Native) {
    Chosen.emplace();
    for (const MatrixType *T : F.Types) {
      if (std::max(T->Rows, T->Columns) > MaxTileSide)
        return "it is too large for one cooperative matrix";
      (*Chosen)[T->IRType] = {*T, {T->Rows, T->Columns}};
    }
  }
  if (!Chosen)
    return F.Types.size() == 1 ? "no shape of the device fits it"
                               : "no shape of the device fits it and the "
                                 "types that share its operations";
  std::string Reason = reserveStaging(F, *Chosen);
  if (Reason.empty())
    for (const auto &Entry : *Chosen)
      Plan.Native.insert(Entry);
  return Reason;
}

static std::string describeTiles(const Tiling &Tiles) {
  if (Tiles.count() == 1)
    return "is a cooperative matrix";
  return formatv("is tiled with {0} cooperative matrices of {1}x{2}",
                 Tiles.count(), Tiles.Tile.Rows, Tiles.Tile.Columns);
}

Expected<MatrixPlan> Planner::run() {
  // The largest first.
  sort(Shapes, [](const MatrixShape &X, const MatrixShape &Y) {
    return std::tuple(X.M * X.N * X.K, X.M, X.N) >
           std::tuple(Y.M * Y.N * Y.K, Y.M, Y.N);
  });
  const EntryProperties &Entry = Info.Main.Properties;
  Plan.Waves = divideCeil(Entry.NumThreads[0] * Entry.NumThreads[1] *
                              Entry.NumThreads[2],
                          Entry.MinWaveSize ? Entry.MinWaveSize : SmallestWave);

  Expected<std::vector<Family>> Families = findFamilies();
  if (!Families)
    return Families.takeError();
  for (const Family &F : *Families) {
    std::string Reason = makeNative(F);
    if (!Reason.empty() && Options.LinAlg == LinAlgMode::Native)
      return makeError("{0} cannot be a cooperative matrix: {1}\n"
                       "note: --linalg=auto emulates it",
                       F.Types[0]->describe(), Reason);
    for (const MatrixType *T : F.Types)
      Plan.Remarks.push_back(T->describe() + " " +
                             (Reason.empty()
                                  ? describeTiles(*Plan.lookup(T->IRType))
                                  : "is emulated: " + Reason));
  }
  return std::move(Plan);
}

Expected<MatrixPlan> planMatrices(const ShaderInfo &Info,
                                  const TranslationOptions &Options) {
  Expected<MatrixTypes> Types =
      MatrixTypes::read(*Info.Main.Function->getParent());
  if (!Types)
    return Types.takeError();
  return Planner(Info, Options, *Types).run();
}

} // namespace dxc::vulkan
