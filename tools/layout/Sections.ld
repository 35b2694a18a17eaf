/* Puts together what every run needs, for Entry.cpp. */
SECTIONS {
  .rodata : ALIGN(2M) {
    *(.rodata .rodata.*)
    . = ALIGN(2M);
  }
  /* BOLT has no profile of these libraries, and so leaves them where they are. */
  .text : {
    *crt1.o(.text)
    *libc.a:*(.text .text.*)
    *libm*.a:*(.text .text.*)
    *libstdc++.a:*(.text .text.*)
    *libgcc*.a:*(.text .text.*)
    *(.text .text.*)
  }
  /* This constructor only fills 24 pages with the names in vector math
     libraries. LLVM reads them for -vector-library, which we never pass on. */
  /DISCARD/ : { *libLLVMAnalysis.a:TargetLibraryInfo.cpp.o(.init_array) }
} INSERT AFTER .eh_frame_hdr;

/* The variables that every run writes, mostly LLVM's options, without two large tables. */
SECTIONS {
  .bss : {
    BusyVariablesStart = .;
    *(.bss EXCLUDE_FILE(*/Heap.cpp.o *TargetLibraryInfo.cpp.o) .bss.*)
    BusyVariablesEnd = .;
    *(.bss.*)
  }
} INSERT AFTER .got.plt;
