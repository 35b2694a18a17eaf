#include "DxilIO/Parts/BufferLayout.h"

#include "DXIL/Layout.h"
#include "DXIL/ShaderFlags.h"
#include "DXIL/TypeAnnotations.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;

std::string dxc::toCommentText(StringRef Name) {
  std::string Text;
  for (char C : Name)
    if (uint8_t(C) < ' ')
      Text += "\\" + toHex(uint8_t(C));
    else
      Text += C;
  return Text;
}

namespace {
class LayoutPrinter {
public:
  LayoutPrinter(const DataLayout &DL, const TypeAnnotations &Annotations,
                bool IsMinPrecision, raw_ostream &OS)
      : Layout(DL), Annotations(Annotations), IsMinPrecision(IsMinPrecision),
        OS(OS) {}

  void printConstants(const Resource &R);
  void printStructured(const Resource &R);

private:
  void printLine(const Twine &Text, uint64_t Offset, uint64_t Size);
  void printStruct(StructType *Struct, const Twine &Name, uint64_t Offset,
                   uint64_t Size);
  void printField(Type *T, const FieldAnnotation &Field, uint64_t Offset,
                  uint64_t Size);

  static constexpr unsigned OffsetColumn = 53;
  /// Structs that nest can have exponentially many members.
  static constexpr unsigned MaxLines = 100000;

  DxilLayout Layout;
  const TypeAnnotations &Annotations;
  bool IsMinPrecision;
  raw_ostream &OS;
  /// Offsets are those of memory, and not those of a cbuffer.
  bool IsPacked = false;
  unsigned Indent = 3;
  unsigned Lines = 0;
};
} // namespace

void LayoutPrinter::printLine(const Twine &Text, uint64_t Offset,
                              uint64_t Size) {
  ++Lines;
  OS << ';'
     << left_justify(std::string(Indent, ' ') + toCommentText(Text.str()) + ";",
                     OffsetColumn)
     << formatv("; Offset:{0,5}", Offset);
  if (Size)
    OS << formatv(" Size: {0,5}", Size);
  OS << '\n';
}

void LayoutPrinter::printStruct(StructType *Struct, const Twine &Name,
                                uint64_t Offset, uint64_t Size) {
  std::string Margin = ";" + std::string(Indent, ' ');
  OS << Margin << "struct "
     << toCommentText(Struct->hasName() ? Struct->getName() : "") << '\n'
     << Margin << "{\n;\n";
  const StructAnnotation *Annotation = Annotations.find(Struct);
  if (!Annotation) {
    OS << Margin << "    /* empty struct */\n";
  } else if (Lines > MaxLines) {
    OS << Margin << "    ...\n";
  } else {
    ArrayRef<uint64_t> Packed = Layout.getOffsets(Struct);
    Indent += 4;
    for (auto [I, Field] : enumerate(Annotation->Fields))
      printField(Struct->getElementType(I), Field,
                 Offset + (IsPacked ? Packed[I] : Field.Offset), 0);
    Indent -= 4;
  }
  OS << Margin << '\n';
  printLine("} " + Name, Offset, Size);
  OS << ";\n";
}

void LayoutPrinter::printField(Type *T, const FieldAnnotation &Field,
                               uint64_t Offset, uint64_t Size) {
  SmallVector<uint64_t, 4> Extents;
  for (; T->isArrayTy(); T = T->getArrayElementType())
    Extents.push_back(T->getArrayNumElements());
  // The innermost array of a laid-out matrix is its rows or columns.
  if (Field.Matrix && !isHlslMatrix(T) && !Extents.empty())
    Extents.pop_back();
  std::string Name = Field.Name.str();
  if (!Extents.empty())
    Name += formatv("[{0}]", product_of(Extents));
  if (T->isStructTy() && !Field.Matrix) {
    // DXC ends an array of structs with two semicolons.
    printStruct(cast<StructType>(T), Name + (Extents.empty() ? "" : ";"),
                Offset, 0);
    return;
  }

  const ComponentInfo &Scalar = getComponentInfo(Field.Type);
  std::string Spelling = (IsMinPrecision && !Scalar.MinPrecisionName.empty()
                              ? Scalar.MinPrecisionName
                              : Scalar.HlslName)
                             .str();
  if (Field.Matrix)
    Spelling = formatv("{0}_major {1}{2}x{3}",
                       Field.Matrix->IsRowMajor ? "row" : "column", Spelling,
                       Field.Matrix->Rows, Field.Matrix->Columns);
  else if (auto *Vector = dyn_cast<FixedVectorType>(T))
    Spelling += utostr(Vector->getNumElements());
  printLine(Spelling + " " + Name, Offset, Size);
}

void LayoutPrinter::printConstants(const Resource &R) {
  bool IsCBuffer = R.Class == ResourceClass::CBuffer;
  OS << (IsCBuffer ? "; cbuffer " : "; tbuffer ") << toCommentText(R.Name)
     << "\n; {\n;\n";
  IsPacked = false;
  if (const StructAnnotation *Annotation = Annotations.find(R.getStructType()))
    printStruct(R.getStructType(), R.Name, 0,
                IsCBuffer ? R.Properties.Size : Annotation->Size);
  else if (IsCBuffer)
    OS << ";   [" << R.Properties.Size
       << " x i8] (type annotation not present)\n;\n";
  else
    OS << ";   (type annotation not present)\n;\n";
  OS << "; }\n;\n";
}

void LayoutPrinter::printStructured(const Resource &R) {
  StructType *Buffer = R.getStructType();
  if (!Buffer || !Buffer->getNumElements())
    return;
  OS << "; Resource bind info for " << toCommentText(R.Name) << "\n; {\n;\n";
  Type *Element = Buffer->getElementType(0);
  uint64_t Size = Layout.getSize(Buffer);
  IsPacked = Element->isStructTy() && !isHlslMatrix(Element);
  const StructAnnotation *Annotation =
      Annotations.find(IsPacked ? Element : Buffer);
  if (!Annotation) {
    OS << ";   [" << Size << " x i8] (type annotation not present)\n";
  } else if (IsPacked) {
    printStruct(cast<StructType>(Element), "$Element", 0, Size);
  } else {
    FieldAnnotation Field = Annotation->Fields.front();
    Field.Name = "$Element";
    printField(Element, Field, 0, Size);
  }
  OS << (IsPacked ? "" : ";\n") << "; }\n;\n";
}

Error dxc::printBufferLayouts(const Module &M, const ShaderInfo &Info,
                              raw_ostream &OS) {
  Expected<TypeAnnotations> Annotations = TypeAnnotations::read(M);
  if (!Annotations)
    return Annotations.takeError();
  LayoutPrinter Printer(M.getDataLayout(), *Annotations,
                        !(Info.Main.Flags & flag::NativeLowPrecision), OS);
  OS << ";\n; Buffer Definitions:\n;\n";
  for (const Resource *R : inBindingOrder(Info.Resources)) {
    ResourceKind Kind = R->Properties.Kind;
    if (Kind == ResourceKind::CBuffer || Kind == ResourceKind::TBuffer)
      Printer.printConstants(*R);
    else if (Kind == ResourceKind::StructuredBuffer)
      Printer.printStructured(*R);
  }
  return Error::success();
}
