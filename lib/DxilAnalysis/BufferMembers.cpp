#include "DxilAnalysis/BufferMembers.h"

#include "DXIL/StructNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace dxc;

/// Bounds a walk over structs that nest.
constexpr size_t MostMembers = 1 << 16;

StringRef dxc::getHlslName(ComponentType Component, bool IsMinPrecision) {
  const ComponentInfo &Info = getComponentInfo(Component);
  if (!IsMinPrecision || Info.MinPrecisionName.empty())
    return Info.HlslName;
  // Listings shorten these two.
  if (Component == ComponentType::I16)
    return "min16int";
  return Component == ComponentType::U16 ? "min16uint" : Info.MinPrecisionName;
}

uint64_t BufferMember::getSize() const {
  uint64_t Count = product_of(Extents);
  return Count ? (Count - 1) * Stride + ElementSize : 0;
}

std::optional<BufferMember> BufferMember::getElement(uint64_t Index) const {
  BufferMember Part = *this;
  if (!Extents.empty() && Index < Extents.front()) {
    Part.Extents.erase(Part.Extents.begin());
    Part.Offset += Index * product_of(Part.Extents) * Stride;
  } else if (Extents.empty() && Kind == Matrix && Index < Rows) {
    Part.Kind = Vector;
    Part.Rows = 1;
    Part.Offset += Index * RowStride;
    Part.ElementSize = (Columns - 1) * ColumnStride + ComponentSize;
  } else if (Extents.empty() && Kind == Vector && Index < Columns) {
    Part.Kind = Scalar;
    Part.Columns = 1;
    Part.Offset += Index * ColumnStride;
    Part.ElementSize = ComponentSize;
  } else {
    return std::nullopt;
  }
  return Part;
}

std::string BufferMember::describeElement() const {
  if (Kind == Struct || Kind == Object) {
    StringRef Text = Fields ? getUnmarkedName(*Fields) : "";
    Text.consume_front(HostLayoutPrefix);
    if (!Text.consume_front("struct."))
      Text.consume_front("class.");
    return Text.str();
  }
  std::string Text = getHlslName(Component, ComponentSize > 2).str();
  if (Kind == Matrix)
    Text += utostr(Rows) + "x";
  return Kind == Scalar ? Text : Text + utostr(Columns);
}

std::string BufferMember::describeType() const {
  std::string Text = describeElement();
  for (uint64_t Extent : Extents)
    Text += formatv("[{0}]", Extent);
  return Text;
}

BufferMembers::BufferMembers(const Resource &Buffer,
                             const TypeAnnotations &Annotations,
                             const DataLayout &DL)
    : Buffer(Buffer), Annotations(Annotations), DL(DL), Layout(DL),
      IsPacked(Buffer.Properties.Kind == ResourceKind::StructuredBuffer) {}

void BufferMembers::describeNumbers(Type *T, BufferMember &Member) {
  Member.Component = Member.Annotation->Type;
  Member.ComponentSize =
      std::max<uint32_t>(DL.getTypeAllocSize(T->getScalarType()), 2);
  if (T->isIntOrIntVectorTy(1))
    Member.ComponentSize = 4;
  Member.ColumnStride = Member.ComponentSize;
  Member.Kind = BufferMember::Scalar;
  if (const std::optional<MatrixShape> &Shape = Member.Annotation->Matrix) {
    Member.Kind = BufferMember::Matrix;
    Member.Rows = Shape->Rows;
    Member.Columns = Shape->Columns;
    Member.IsRowMajor = Shape->IsRowMajor;
    uint64_t Line = (Shape->IsRowMajor ? Shape->Columns : Shape->Rows) *
                    Member.ColumnStride;
    Member.RowStride = IsPacked ? Line : alignTo(Line, CBufferRowBytes);
    if (!Shape->IsRowMajor)
      std::swap(Member.RowStride, Member.ColumnStride);
  } else if (auto *Vector = dyn_cast<FixedVectorType>(T)) {
    Member.Kind = BufferMember::Vector;
    Member.Columns = Vector->getNumElements();
  }
  Member.ElementSize = (Member.Rows - 1) * Member.RowStride +
                       (Member.Columns - 1) * Member.ColumnStride +
                       Member.ComponentSize;
}

BufferMember BufferMembers::describe(Type *T, const FieldAnnotation &Field,
                                     uint64_t Offset) {
  BufferMember Member{Field.Name, Offset};
  Member.Annotation = &Field;
  for (; T->isArrayTy(); T = T->getArrayElementType())
    Member.Extents.push_back(T->getArrayNumElements());
  if (isHlslMatrix(T)) {
    T = getFlatMatrixType(T);
  } else if (Field.Matrix && !Member.Extents.empty()) {
    // A laid-out matrix is an array of its rows or columns, if it has several.
    auto [Rows, Columns, IsRowMajor] = *Field.Matrix;
    if ((IsRowMajor ? Rows : Columns) > 1)
      Member.Extents.pop_back();
  }

  Member.Fields = dyn_cast<StructType>(T);
  if (T->isIntOrIntVectorTy() || T->isFPOrFPVectorTy()) {
    describeNumbers(T, Member);
  } else if (const StructAnnotation *Struct = Annotations.find(T)) {
    Member.Kind = BufferMember::Struct;
    Member.ElementSize = IsPacked ? Layout.getSize(T) : Struct->Size;
  } else if (Member.Fields && !Member.Fields->getNumElements()) {
    Member.Kind = BufferMember::Struct;
  }
  Member.Stride = alignTo(Member.ElementSize, IsPacked ? 1 : CBufferRowBytes);
  return Member;
}

std::optional<BufferMember> BufferMembers::getContents() {
  const StructAnnotation *Struct = Annotations.find(Buffer.getStructType());
  if (!Struct)
    return std::nullopt;
  BufferMember Whole{Buffer.Name};
  Whole.Kind = BufferMember::Struct;
  Whole.Fields = Buffer.getStructType();
  Whole.ElementSize = Struct->Size;
  if (!IsPacked)
    return Whole;
  std::vector<BufferMember> Elements = getMembers(Whole);
  return Elements.empty() ? std::nullopt : std::optional(Elements.front());
}

std::vector<BufferMember>
BufferMembers::getMembers(const BufferMember &Parent) {
  std::vector<BufferMember> Members;
  if (Parent.Kind != BufferMember::Struct || !Parent.Fields->getNumElements())
    return Members;
  for (auto [I, Field] : enumerate(Annotations.find(Parent.Fields)->Fields)) {
    uint64_t Offset =
        IsPacked ? Layout.getOffsets(Parent.Fields)[I] : Field.Offset;
    Members.push_back(describe(Parent.Fields->getElementType(I), Field,
                               Parent.Offset + Offset));
  }
  return Members;
}

std::vector<BufferMember>
BufferMembers::getNamedMembers(const BufferMember &Parent) {
  std::vector<BufferMember> Members = getMembers(Parent);
  bool IsWrapper = !Parent.Annotation && Members.size() == 1 &&
                   Members[0].Kind == BufferMember::Struct &&
                   Members[0].Name == Buffer.Name && Members[0].Extents.empty();
  return IsWrapper ? getMembers(Members[0]) : Members;
}

std::vector<BufferMember>
BufferMembers::getVisibleMembers(const BufferMember &Parent) {
  std::vector<BufferMember> Members = getNamedMembers(Parent);
  for (size_t I = 0; I != Members.size() && Members.size() < MostMembers; ++I)
    if (Members[I].Kind == BufferMember::Struct &&
        Members[I].Name == Members[I].describeType())
      append_range(Members, getMembers(Members[I]));
  return Members;
}

bool dxc::isSettable(const Resource &R) {
  return R.Properties.Kind == ResourceKind::CBuffer && R.Count == 1;
}

static void listNumbers(BufferMembers &Buffer, const BufferMember &Parent,
                        const std::string &Prefix, size_t &Visited,
                        std::vector<SettableMember> &List) {
  for (const BufferMember &Member : Buffer.getNamedMembers(Parent)) {
    if (++Visited > MostMembers)
      return;
    std::string Path = Prefix + "." + Member.Name.str();
    if (Member.Kind == BufferMember::Struct) {
      for (size_t Depth = Member.Extents.size(); Depth--;)
        Path += "[0]";
      listNumbers(Buffer, Member, Path, Visited, List);
    } else if (Member.Kind != BufferMember::Object && !Member.hasBitFields()) {
      List.push_back({Path, Member.describeType()});
    }
  }
}

std::vector<SettableMember>
dxc::listSettable(ArrayRef<Resource> Resources,
                  const TypeAnnotations &Annotations, const DataLayout &DL) {
  std::vector<SettableMember> List;
  size_t Visited = 0;
  for (const Resource &R : make_filter_range(Resources, isSettable)) {
    BufferMembers Buffer(R, Annotations, DL);
    if (std::optional<BufferMember> Contents = Buffer.getContents())
      listNumbers(Buffer, *Contents, R.Name.str(), Visited, List);
  }
  return List;
}
