// The entry point of the programs that are laid out. It asks Linux to read the
// busy parts of the file as huge pages, each of which later runs map in one
// step. A page that was touched before would stay small, so this comes before
// the C library, and must not use it.
#include <cstdint>
#include <elf.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// The section keeps this code away from those parts.
#define BEFORE_LIBC gnu::section("entry"), gnu::no_stack_protector

/// Sections.ld has it too.
constexpr uint64_t HugePageBytes = 2 << 20;

extern const Elf64_Ehdr FileHeader asm("__ehdr_start");

[[BEFORE_LIBC]] static void advise(uint64_t Address, int Advice) {
  long Call = SYS_madvise;
  asm volatile("syscall"
               : "+a"(Call)
               : "D"(Address), "S"(HugePageBytes), "d"(Advice)
               : "rcx", "r11", "memory");
}

/// A kernel that has no such pages refuses, and nothing is lost.
[[BEFORE_LIBC]] static void askForHugePage(uint64_t Address) {
  advise(Address, MADV_HUGEPAGE);
  // Linux would read the next one too, which would then count as our memory.
  advise(Address, MADV_RANDOM);
}

/// The constants end the first segment. The C library starts the linker's code,
/// and the busiest functions start BOLT's.
extern "C" [[BEFORE_LIBC, gnu::used]] void askForHugePages() {
  const auto *Segments = reinterpret_cast<const Elf64_Phdr *>(
      reinterpret_cast<const char *>(&FileHeader) + FileHeader.e_phoff);
  for (unsigned Index = 0; Index != FileHeader.e_phnum; ++Index) {
    const Elf64_Phdr &Segment = Segments[Index];
    if (Segment.p_type != PT_LOAD)
      continue;
    if (Segment.p_flags == PF_R)
      askForHugePage(Segment.p_vaddr + Segment.p_memsz - HugePageBytes);
    else if (Segment.p_flags & PF_X)
      askForHugePage(Segment.p_vaddr);
  }
}

/// _start takes a function to call at exit in rdx, and here there is none.
extern "C" [[BEFORE_LIBC, gnu::naked]] void enterProgram() {
  asm("call askForHugePages\n"
      "xor %edx, %edx\n"
      "jmp _start");
}
