/* The compilers' debug information would be two thirds of a user's debug build, and half of its link time.
   Each line costs a pass over all sections, which is more than a small crate would save. */
SECTIONS {
  /DISCARD/ : {
    *libcranelift_*.rlib:*(.debug_*)
    *libjulia_lowering-*.rlib:*(.debug_*)
    *libjulia_native-*.rlib:*(.debug_*)
    *libjulia_program-*.rlib:*(.debug_*)
    *libjulia_xla-*.rlib:*(.debug_*)
  }
} INSERT AFTER .text;
