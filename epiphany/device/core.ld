/* An image for one core. plan.h says what follows the first bank. */
ENTRY(start)

SECTIONS
{
    vectors 0x00 : { KEEP(*(vectors)) }

    /* The loader fills these in. */
    workgroup_cfg 0x28 : { LONG(0) . = 0x28; }
    ext_mem_cfg 0x50 : { LONG(0) . = 0x08; }
    loader_cfg 0x58 : { LONG(0) . = 0x10; }

    .text 0x100 : { *(.text .text.* .rodata .rodata.*) }
    ASSERT(. <= 0x2000, "The code does not fit the core's first 8 KB, and the buffers have the rest.")

    .data : { *(.data .data.* .bss .bss.* COMMON) }
    ASSERT(SIZEOF(.data) == 0, "Emulated cores would share a static variable.")
}
