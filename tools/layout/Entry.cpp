// The entry point of the programs that are laid out, which saves them most of
// their page faults. It asks Linux to read the busy parts of the file as huge
// pages, each of which later runs map in one step. A page that was touched
// before would stay small, so this comes before the C library, and must not use
// it. A kernel that lacks some advice refuses it, and the program runs all the
// same.
#include <cstdint>
#include <elf.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// The section keeps this code away from those parts.
#define BEFORE_LIBC gnu::section("entry"), gnu::no_stack_protector

constexpr uint64_t PageBytes = 4096;
/// Sections.ld has it too.
constexpr uint64_t HugePageBytes = 2 << 20;

extern const Elf64_Ehdr FileHeader asm("__ehdr_start");
extern char BusyVariablesStart[], BusyVariablesEnd[];

/// False if it is refused.
[[BEFORE_LIBC]] static bool advise(uint64_t Start, uint64_t End, int Advice) {
  Start -= Start % PageBytes;
  long CallThenResult = SYS_madvise;
  asm volatile("syscall"
               : "+a"(CallThenResult)
               : "D"(Start), "S"(End - Start), "d"(Advice)
               : "rcx", "r11", "memory");
  return CallThenResult == 0;
}

[[BEFORE_LIBC]] static void askForHugePages(uint64_t Start, uint64_t End) {
  // Linux would read one more, which would then count as our memory.
  if (advise(Start, End, MADV_HUGEPAGE))
    advise(Start, End, MADV_RANDOM);
}

/// The constants end the first segment, and the C library starts the linker's
/// code. BOLT's comes later. It starts with the blocks that the profile has
/// seen, and the other blocks of their functions run on into a second page.
[[BEFORE_LIBC]] static void adviseOnSegments() {
  const auto *Segments = reinterpret_cast<const Elf64_Phdr *>(
      reinterpret_cast<const char *>(&FileHeader) + FileHeader.e_phoff);
  for (unsigned Index = 0; Index != FileHeader.e_phnum; ++Index) {
    const Elf64_Phdr &Segment = Segments[Index];
    if (Segment.p_type != PT_LOAD || Segment.p_flags & PF_W)
      continue;
    uint64_t Start = Segment.p_vaddr, End = Start + Segment.p_memsz;
    bool IsBolts = Start > FileHeader.e_entry;
    if (!(Segment.p_flags & PF_X))
      Start = End - HugePageBytes;
    else if (uint64_t Most = (IsBolts ? 2 : 1) * HugePageBytes;
             Most < Segment.p_memsz)
      End = Start + Most;
    askForHugePages(Start, End);
  }
}

extern "C" [[BEFORE_LIBC, gnu::used]] void preparePages() {
  adviseOnSegments();
  // MADV_POPULATE_WRITE, which older headers lack.
  constexpr int MapAhead = 23;
  advise(uint64_t(BusyVariablesStart), uint64_t(BusyVariablesEnd), MapAhead);
  constexpr uint64_t UsualStackBytes = 7 * PageBytes;
  auto Stack = uint64_t(__builtin_frame_address(0));
  advise(Stack - UsualStackBytes, Stack, MapAhead);
}

/// In place of llvm::cl::Option::addArgument. No program here parses LLVM's
/// command line, so its hundreds of options need not enter the parser's table.
[[BEFORE_LIBC]] void
skipOption() asm("__wrap__ZN4llvm2cl6Option11addArgumentEv");
void skipOption() {}

/// _start takes a function to call at exit in rdx, and here there is none.
extern "C" [[BEFORE_LIBC, gnu::naked]] void enterProgram() {
  asm("call preparePages\n"
      "xor %edx, %edx\n"
      "jmp _start");
}
