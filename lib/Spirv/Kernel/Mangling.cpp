#include "Spirv/Kernel/Mangling.h"
#include "Spirv/Kernel/Conventions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/ItaniumDemangle.h"

using namespace llvm;
namespace itanium = llvm::itanium_demangle;
using itanium::Node;

namespace dxc::bridge {

/// The demangler recurses, and substitutions let a name double as it grows.
constexpr size_t MaxDemangledLength = 2048;
constexpr StringLiteral MatrixPrefix = "__spirv_CooperativeMatrixKHR__";

namespace {
struct Scalar {
  StringLiteral Code, UnsignedCode, Name, UnsignedName;
  Type::TypeID Kind;
  unsigned Bits;

  Type *get(LLVMContext &Context) const {
    return Kind == Type::IntegerTyID ? IntegerType::get(Context, Bits)
                                     : Type::getPrimitiveType(Context, Kind);
  }
};

class NodeAllocator {
public:
  void reset() { Arena.Reset(); }
  template <typename T, typename... Ts> T *makeNode(Ts &&...Arguments) {
    return new (Arena.Allocate<T>()) T(std::forward<Ts>(Arguments)...);
  }
  void *allocateNodeArray(size_t Size) {
    return Arena.Allocate(Size * sizeof(Node *), alignof(Node *));
  }

private:
  BumpPtrAllocator Arena;
};
} // namespace

constexpr Scalar Scalars[] = {
    {"b", "b", "bool", "bool", Type::IntegerTyID, 1},
    {"DB4_", "DU4_", "int4bit", "uint4bit", Type::IntegerTyID, 4},
    {"c", "h", "char", "uchar", Type::IntegerTyID, 8},
    {"s", "t", "short", "ushort", Type::IntegerTyID, 16},
    {"i", "j", "int", "uint", Type::IntegerTyID, 32},
    {"l", "m", "long", "ulong", Type::IntegerTyID, 64},
    {"Dh", "Dh", "half", "half", Type::HalfTyID, 16},
    {"DF16b", "DF16b", "bfloat16", "bfloat16", Type::BFloatTyID, 16},
    {"f", "f", "float", "float", Type::FloatTyID, 32},
    {"d", "d", "double", "double", Type::DoubleTyID, 64}};

static const Scalar *scalarOf(Type *T) {
  const Scalar *Found = find_if(
      Scalars, [&](const Scalar &S) { return S.get(T->getContext()) == T; });
  return Found == std::end(Scalars) ? nullptr : Found;
}

static Type *scalarNamed(StringRef Name, LLVMContext &Context) {
  for (const Scalar &S : Scalars)
    if (Name == S.Name || Name == S.UnsignedName)
      return S.get(Context);
  return nullptr;
}

StringRef baseName(StringRef Symbol) {
  size_t Length = 0;
  if (StringRef Rest = Symbol;
      Rest.consume_front("_Z") && !Rest.consumeInteger(10, Length))
    return Rest.take_front(Length);
  return Symbol.split('.').first;
}

static const Node *withoutQualifiers(const Node *N) {
  while (true) {
    if (N->getKind() == Node::KQualType)
      N = static_cast<const itanium::QualType *>(N)->getChild();
    else if (N->getKind() == Node::KVendorExtQualType)
      N = static_cast<const itanium::VendorExtQualType *>(N)->getTy();
    else
      return N;
  }
}

/// Null unless \p N is a pointer or a reference.
static const Node *pointeeOf(const Node *N) {
  const Node *Pointee = nullptr;
  if (N->getKind() == Node::KPointerType)
    Pointee = static_cast<const itanium::PointerType *>(N)->getPointee();
  else if (N->getKind() == Node::KReferenceType)
    static_cast<const itanium::ReferenceType *>(N)->match(
        [&](const Node *Referent, auto) { Pointee = Referent; });
  return Pointee ? withoutQualifiers(Pointee) : nullptr;
}

/// Without template arguments, as Clang names a struct type.
static std::string qualifiedName(const Node *N) {
  if (N->getKind() == Node::KNameWithTemplateArgs)
    return qualifiedName(
        static_cast<const itanium::NameWithTemplateArgs *>(N)->Name);
  if (N->getKind() != Node::KNestedName)
    return std::string(N->getBaseName());
  const auto *Nested = static_cast<const itanium::NestedName *>(N);
  return qualifiedName(Nested->Qual) + "::" + qualifiedName(Nested->Name);
}

/// From "__spirv_CooperativeMatrixKHR__float_3_8_16_2".
static Type *matrixNamed(StringRef Name, LLVMContext &Context) {
  SmallVector<StringRef, 5> Parts;
  if (Name.consume_front(MatrixPrefix))
    Name.split(Parts, '_');
  if (Parts.size() != 5)
    return nullptr;
  Type *Component = scalarNamed(Parts[0], Context);
  unsigned Shape[4];
  for (auto [Part, Number] : zip(drop_begin(Parts), Shape))
    if (!Component || !to_integer(Part, Number, 10))
      return nullptr;
  return TargetExtType::get(Context, MatrixTypeName, Component, Shape);
}

static Type *typeOf(const Node *N, LLVMContext &Context, bool &IsUnsigned) {
  if (const Node *Pointee = pointeeOf(N))
    return matrixNamed(Pointee->getBaseName(), Context);
  if (N->getKind() == Node::KVectorType) {
    const auto *Vector = static_cast<const itanium::VectorType *>(N);
    Type *Element = typeOf(Vector->getBaseType(), Context, IsUnsigned);
    unsigned Count = 0;
    if (!Element || !VectorType::isValidElementType(Element) ||
        !Vector->getDimension() ||
        !to_integer(Vector->getDimension()->getBaseName(), Count, 10) || !Count)
      return nullptr;
    return FixedVectorType::get(Element, Count);
  }
  if (N->getKind() == Node::KBinaryFPType) {
    StringRef Bits;
    static_cast<const itanium::BinaryFPType *>(N)->match(
        [&](const Node *Width) { Bits = Width->getBaseName(); });
    return Bits == "16" ? Type::getHalfTy(Context) : nullptr;
  }

  std::string Spelling = qualifiedName(N);
  StringRef Name = Spelling;
  IsUnsigned = Name.consume_front("unsigned ");
  Name = StringSwitch<StringRef>(Name)
             .Cases({"void", "signed char", "bool"}, "char")
             .Case("long long", "long")
             .Cases({"std::bfloat16_t", "__bf16"}, "bfloat16")
             .Default(Name);
  if (Type *Number = scalarNamed(Name, Context))
    return Number;
  for (StringRef Prefix : {"", "class.", "struct."})
    if (StructType *Struct =
            StructType::getTypeByName(Context, (Prefix + Name).str());
        Struct && Struct->isSized())
      return Struct;
  return nullptr;
}

SmallVector<Parameter> demangleParameters(const Function &F) {
  SmallVector<Parameter> Result;
  for (Type *T : F.getFunctionType()->params())
    Result.push_back({T});
  StringRef Symbol = F.getName();
  if (!Symbol.starts_with("_Z") || Symbol.size() > MaxDemangledLength)
    return Result;

  itanium::ManglingParser<NodeAllocator> Parser(Symbol.begin(), Symbol.end());
  const Node *Root = Parser.parse();
  if (Root && Root->getKind() == Node::KDotSuffix)
    static_cast<const itanium::DotSuffix *>(Root)->match(
        [&](const Node *Prefix, auto) { Root = Prefix; });
  if (!Root || Root->getKind() != Node::KFunctionEncoding)
    return Result;
  itanium::NodeArray Nodes =
      static_cast<const itanium::FunctionEncoding *>(Root)->getParams();
  if (Nodes.size() != Result.size())
    return Result;

  for (size_t Index = 0; Index != Result.size(); ++Index) {
    Parameter &P = Result[Index];
    const Node *N = withoutQualifiers(Nodes[Index]);
    if (const Node *Pointee = pointeeOf(N); Pointee && P.Ty->isPointerTy())
      P.Pointee = typeOf(Pointee, F.getContext(), P.IsUnsigned);
    else
      typeOf(N, F.getContext(), P.IsUnsigned);
  }
  return Result;
}

static std::string sourceName(const Twine &Name) {
  // Struct names hold dots and colons, at which tools split a symbol.
  std::string Text = Name.str();
  std::replace_if(
      Text.begin(), Text.end(), [](char C) { return !isAlnum(C); }, '_');
  if (isDigit(Text.front()))
    Text.insert(0, "_");
  return std::to_string(Text.size()) + Text;
}

namespace {
/// A type's mangling, inside out: a core, then prefixes that each make a
/// candidate for substitution.
struct Layers {
  Layers(const Parameter &P) { add(P.Ty, P); }

  std::string Core;
  bool CoreIsCandidate = false;
  SmallVector<std::string, 4> Prefixes;

  std::string spelling(size_t Depth) const {
    return join(reverse(ArrayRef(Prefixes).take_front(Depth)), "") + Core;
  }

private:
  void addPointer(unsigned Space, bool IsConst) {
    std::string Qualifiers = Space ? "U3AS" + std::to_string(Space) : "";
    if (IsConst)
      Qualifiers += "K";
    if (!Qualifiers.empty())
      Prefixes.push_back(Qualifiers);
    Prefixes.push_back("P");
  }

  void add(Type *T, const Parameter &P) {
    if (const Scalar *S = scalarOf(T)) {
      Core = P.IsUnsigned ? S->UnsignedCode : S->Code;
    } else if (T->isPointerTy()) {
      add(P.Pointee ? P.Pointee : Type::getInt8Ty(T->getContext()),
          {nullptr, nullptr, P.IsUnsigned});
      addPointer(T->getPointerAddressSpace(), P.IsConst);
    } else if (auto *Vector = dyn_cast<FixedVectorType>(T)) {
      add(Vector->getElementType(), P);
      Prefixes.push_back("Dv" + std::to_string(Vector->getNumElements()) + "_");
    } else if (T->isArrayTy()) {
      add(T->getArrayElementType(), P);
      Prefixes.push_back("A" + std::to_string(T->getArrayNumElements()) + "_");
    } else if (TargetExtType *Matrix = asMatrix(T)) {
      const Scalar *Component = scalarOf(componentType(Matrix));
      // Consumers know the 32-bit component as "uint", the rest as signed.
      std::string Name =
          (MatrixPrefix +
           (Component->Bits == 32 ? Component->UnsignedName : Component->Name))
              .str();
      for (unsigned Number : Matrix->int_params())
        Name += "_" + std::to_string(Number);
      Core = sourceName(Name);
      CoreIsCandidate = true;
      addPointer(GlobalSpace, /*IsConst=*/false);
    } else {
      Core = sourceName(T->getStructName());
      CoreIsCandidate = true;
    }
  }
};
} // namespace

/// "S_", "S0_", ... "SZ_", "S10_"
static std::string substitution(size_t Index) {
  return "S" + (Index ? toString(APInt(64, Index - 1), 36, false) : "") + "_";
}

std::string mangle(StringRef Name, ArrayRef<Parameter> Parameters) {
  std::string Result = "_Z" + sourceName(Name);
  if (Parameters.empty())
    return Result + "v";
  StringMap<size_t> Candidates;
  for (Layers L : Parameters) {
    std::string Text = L.Core;
    // A type that was spelt before is named by its number, so two pointers to
    // float are "PfS_". Built-in scalars get no number.
    size_t FirstCandidate = L.CoreIsCandidate ? 0 : 1;
    for (size_t Depth = FirstCandidate; Depth <= L.Prefixes.size(); ++Depth) {
      auto [Entry, IsNew] =
          Candidates.try_emplace(L.spelling(Depth), Candidates.size());
      if (!IsNew)
        Text = substitution(Entry->second);
      else if (Depth)
        Text.insert(0, L.Prefixes[Depth - 1]);
    }
    Result += Text;
  }
  return Result;
}

std::string resultSuffix(Type *Result, bool IsUnsigned) {
  if (const Scalar *S = scalarOf(Result->getScalarType())) {
    auto *Vector = dyn_cast<FixedVectorType>(Result);
    return ("_R" + (IsUnsigned ? S->UnsignedName : S->Name) +
            (Vector ? std::to_string(Vector->getNumElements()) : ""))
        .str();
  }
  if (Result->isVoidTy())
    return "_Rvoid";
  Layers L({Result});
  return "_R" + L.spelling(L.Prefixes.size());
}

} // namespace dxc::bridge
