// The module block of DXIL's bitcode.
//
// LLVM's own reader can parse these files, but it drops the pointee types, it
// cannot give objects their own types, and it aborts on many corrupt inputs.
#include "DXIL/ImportedForm.h"
#include "DXIL/VerifyIR.h"
#include "DxilIO/Bitcode.h"
#include "DxilIO/Legacy/Encoding.h"
#include "DxilIO/Read/FunctionReader.h"
#include "DxilIO/Read/Import.h"
#include "dxc/DXIL/Types.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/IR/GVMaterializer.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace llvm::bitc;
using namespace dxc;
using namespace dxc::legacy;

namespace {
class BitcodeReader final : public GVMaterializer {
public:
  BitcodeReader(StringRef Bytes, Module &M)
      : M(M), Shared(Bytes, M), Stream(Shared.Stream), Types(Shared.Types),
        Values(Shared.Values) {}

  Error readModule();

  Error materialize(GlobalValue *Global) override;
  Error materializeModule() override;
  Error materializeMetadata() override { return Error::success(); }
  void setStripDebugInfo() override {}
  std::vector<StructType *> getIdentifiedStructTypes() const override {
    return {};
  }

private:
  bool readBlock(unsigned Id);
  bool readRecord(Record &R);
  bool readVariable(Record &R);
  bool readFunction(Record &R);
  bool readComdat(Record &R);
  bool readName(Record &R);
  bool setComdat(GlobalObject &Global, uint64_t Field);
  bool setSection(GlobalObject &Global, uint64_t Field);
  bool finishModule();
  Error readBody(Function &F);

  Module &M;
  Tables Shared;
  RecordStream &Stream;
  TypeTable &Types;
  ValueTable &Values;
  Importer Import{M};
  std::string Layout;
  std::vector<Comdat *> Comdats;
  std::vector<std::string> Sections;
  std::vector<std::pair<GlobalVariable *, uint64_t>> Initializers;
  /// In the order of their blocks.
  std::vector<Function *> Definitions;
  DenseMap<const Function *, uint64_t> BodyPositions;
};
} // namespace

bool BitcodeReader::readBlock(unsigned Id) {
  switch (Id) {
  case PARAMATTR_GROUP_BLOCK_ID:
    return Shared.Attributes.readGroups();
  case PARAMATTR_BLOCK_ID:
    return Shared.Attributes.readLists();
  case TYPE_BLOCK_ID_NEW:
    return Types.readBlock();
  case CONSTANTS_BLOCK_ID:
    return Values.readConstants();
  case METADATA_BLOCK_ID:
    return Shared.Metadata.readBlock();
  case VALUE_SYMTAB_BLOCK_ID:
    return Stream.readBlock(Id, [&](Record &R) { return readName(R); });
  case FUNCTION_BLOCK_ID: {
    size_t Index = BodyPositions.size();
    if (Index == Definitions.size())
      return Stream.fail("a body belongs to no function");
    BodyPositions[Definitions[Index]] = Stream.tell();
    return Stream.skipBlock();
  }
  default:
    return Stream.skipBlock();
  }
}

bool BitcodeReader::readRecord(Record &R) {
  switch (R.Code) {
  case MODULE_CODE_VERSION:
    return R.next() == 1;
  case MODULE_CODE_TRIPLE:
    M.setTargetTriple(Triple(R.restAsString()));
    return true;
  case MODULE_CODE_DATALAYOUT:
    Layout = R.restAsString();
    return true;
  case MODULE_CODE_SECTIONNAME:
    Sections.push_back(R.restAsString());
    return true;
  case MODULE_CODE_COMDAT:
    return readComdat(R);
  case MODULE_CODE_GLOBALVAR:
    return readVariable(R);
  case MODULE_CODE_FUNCTION:
    return readFunction(R);
  default:
    return Stream.failUnsupported("a module record of kind " + Twine(R.Code));
  }
}

bool BitcodeReader::readComdat(Record &R) {
  if (R.next() != COMDAT_SELECTION_KIND_ANY || R.next() != R.remaining())
    return false;
  Comdats.push_back(M.getOrInsertComdat(R.restAsString()));
  return true;
}

bool BitcodeReader::setComdat(GlobalObject &Global, uint64_t Field) {
  if (Field && Field <= Comdats.size())
    Global.setComdat(Comdats[Field - 1]);
  return Field <= Comdats.size();
}

bool BitcodeReader::setSection(GlobalObject &Global, uint64_t Field) {
  if (Field && Field <= Sections.size())
    Global.setSection(Sections[Field - 1]);
  return Field <= Sections.size();
}

static void setUnnamedAddr(GlobalValue &Global, uint64_t Field) {
  if (Field)
    Global.setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
}

bool BitcodeReader::readVariable(Record &R) {
  uint64_t TypeId = R.next(), Flags = R.next(), Initializer = R.next();
  Type *T = Types.getOpaque(TypeId);
  std::optional<GlobalValue::LinkageTypes> Linkage = decode(Linkages, R.next());
  if (!T || !Linkage || !(Flags & VariableHasExplicitType) ||
      Flags >> 2 > 0xFFFFFF || T->isFunctionTy() ||
      !TypedPointerType::isValidElementType(T))
    return false;
  auto *Variable =
      new GlobalVariable(M, T, Flags & 1, *Linkage, nullptr, "", nullptr,
                         GlobalValue::NotThreadLocal, Flags >> 2);
  setTypedType(*Variable, Types.getTyped(TypeId));
  if (Initializer)
    Initializers.emplace_back(Variable, Initializer - 1);
  Variable->setAlignment(decodeAlignment(R.next()));
  bool HasValidSection = setSection(*Variable, R.next());
  R.optional(); // Visibility.
  R.optional(); // Thread locality.
  setUnnamedAddr(*Variable, R.optional());
  Variable->setExternallyInitialized(R.optional());
  R.optional(); // DLL storage.
  return HasValidSection && setComdat(*Variable, R.optional()) &&
         Values.add(Variable);
}

bool BitcodeReader::readFunction(Record &R) {
  uint64_t TypeId = R.next(), Convention = R.next(), IsDeclaration = R.next();
  auto *Signature = dyn_cast_or_null<FunctionType>(Types.getOpaque(TypeId));
  std::optional<GlobalValue::LinkageTypes> Linkage = decode(Linkages, R.next());
  if (!Signature || !Linkage || Convention > CallingConv::MaxID)
    return false;
  Function *F = Function::Create(Signature, *Linkage, /*AddrSpace=*/0, "", &M);
  auto *Typed = cast<FunctionType>(Types.getTyped(TypeId));
  if (!IsDeclaration) {
    F->setIsMaterializable(true);
    Definitions.push_back(F);
  }
  setTypedType(*F, Typed);
  F->setCallingConv(Convention);
  F->setAttributes(Shared.Attributes.get(R.next(), Typed));
  F->setAlignment(decodeAlignment(R.next()));
  bool HasValidSection = setSection(*F, R.next());
  R.optional(); // Visibility.
  R.optional(); // Garbage collector.
  setUnnamedAddr(*F, R.optional());
  R.optional(); // Prologue.
  R.optional(); // DLL storage.
  return HasValidSection && setComdat(*F, R.optional()) && Values.add(F);
}

bool BitcodeReader::readName(Record &R) {
  auto *Global = dyn_cast_or_null<GlobalValue>(Values.lookup(R.next()));
  std::string Name = R.restAsString();
  if (!Global || is_contained(Name, '\0'))
    return false;
  if (isa<Function>(Global) && StringRef(Name).starts_with("llvm."))
    Name.insert(0, FormPrefix.str());
  Global->setName(Name);
  return true;
}

bool BitcodeReader::finishModule() {
  if (BodyPositions.size() != Definitions.size())
    return Stream.fail("a function's body is missing");
  for (auto [Variable, Id] : Initializers) {
    auto *Initializer = dyn_cast_or_null<Constant>(Values.lookup(Id));
    if (!Initializer || Initializer->getType() != Variable->getValueType())
      return Stream.fail("a variable's initializer has another type");
    Variable->setInitializer(Initializer);
  }
  return Values.endFunction(Values.size());
}

Error BitcodeReader::readModule() {
  if (!Stream.findModule() ||
      !Stream.readBlock(
          MODULE_BLOCK_ID, [&](Record &R) { return readRecord(R); },
          [&](unsigned Id) { return readBlock(Id); }) ||
      !finishModule())
    return Stream.getError();
  return Import.importGlobals(Layout);
}

Error BitcodeReader::readBody(Function &F) {
  if (Stream.hasFailed() || !Stream.seek(BodyPositions.lookup(&F)) ||
      !readFunctionBody(Shared, F)) {
    F.dropAllReferences();
    F.setIsMaterializable(true);
    return Stream.getError();
  }
  F.setIsMaterializable(false);
  return Import.importBody(F);
}

Error BitcodeReader::materialize(GlobalValue *Global) {
  if (!Global->isMaterializable())
    return Error::success();
  auto &F = cast<Function>(*Global);
  if (Error E = readBody(F))
    return E;
  return verifyIR(F);
}

Error BitcodeReader::materializeModule() {
  for (Function &F : M)
    if (F.isMaterializable())
      if (Error E = readBody(F))
        return E;
  return Import.finish();
}

Expected<std::unique_ptr<Module>>
dxc::readLazyDxilBitcode(StringRef Bytes, LLVMContext &Context) {
  auto M = std::make_unique<Module>("", Context);
  auto Reader = std::make_unique<BitcodeReader>(Bytes, *M);
  if (Error E = Reader->readModule())
    return std::move(E);
  M->setMaterializer(Reader.release());
  return std::move(M);
}

Expected<std::unique_ptr<Module>> dxc::readDxilBitcode(StringRef Bytes,
                                                       LLVMContext &Context) {
  Expected<std::unique_ptr<Module>> M = readLazyDxilBitcode(Bytes, Context);
  if (!M)
    return M;
  if (Error E = (*M)->materializeAll())
    return std::move(E);
  return M;
}
