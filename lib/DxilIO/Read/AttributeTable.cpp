#include "DxilIO/Read/AttributeTable.h"

#include "llvm/Bitcode/LLVMBitCodes.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::legacy;

StringRef AttributeTable::readString(Record &R) {
  SmallString<32> Text;
  while (uint64_t Character = R.next())
    Text.push_back(char(Character));
  return StringSaver(Allocator).save(Text.str());
}

bool AttributeTable::readGroup(Record &R) {
  enum Form { Keyword = 0, WithNumber = 1, Key = 3, KeyAndValue = 4 };
  AttributeGroup &Group = Groups[R.next()];
  Group.Index = R.next();
  while (R.remaining()) {
    legacy::Attribute &A = Group.Attributes.emplace_back();
    uint64_t Kind = R.next();
    if (Kind == Keyword || Kind == WithNumber)
      A.Code = R.next();
    if (Kind == WithNumber)
      A.Number = R.next();
    if (Kind == Key || Kind == KeyAndValue)
      A.Key = readString(R);
    if (Kind == KeyAndValue)
      A.Value = readString(R);
    if (!isValid(A))
      return Stream.failUnsupported("attribute " + Twine(A.Code));
  }
  return true;
}

bool AttributeTable::readGroups() {
  return Stream.readBlock(bitc::PARAMATTR_GROUP_BLOCK_ID,
                          [&](Record &R) { return readGroup(R); });
}

bool AttributeTable::readLists() {
  return Stream.readBlock(bitc::PARAMATTR_BLOCK_ID, [&](Record &R) {
    AttributeGroups &List = Lists.emplace_back();
    for (uint64_t Id : R.Fields) {
      auto Found = Groups.find(Id);
      if (Found == Groups.end())
        return false;
      List.push_back(Found->second);
    }
    return true;
  });
}

AttributeList AttributeTable::get(uint64_t Id, FunctionType *Typed) {
  if (Id > Lists.size())
    Stream.fail("attribute list " + Twine(Id) + " is not defined");
  if (Id == 0 || Id > Lists.size())
    return {};
  const AttributeGroups &List = Lists[Id - 1];
  if (List.size() != 1 || List[0].Index != AttributeList::FunctionIndex)
    return upgradeAttributes(List, Typed);
  auto [Known, IsNew] = Upgraded.try_emplace(Id);
  if (IsNew)
    Known->second = upgradeAttributes(List, Typed);
  return Known->second;
}
