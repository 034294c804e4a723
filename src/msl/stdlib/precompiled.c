/* The assembler takes megabytes in an instant, where #embed would make a token of each byte. */
__asm__(".section .rodata\n"
        ".balign 16\n"
        ".globl msl_precompiled_start, msl_precompiled_end\n"
        "msl_precompiled_start: .incbin \"" PRECOMPILED_PATH "\"\n"
        "msl_precompiled_end: .byte 0\n"
        ".previous\n");
