/* Starts a core, and calls the function that PROGRAM names. */

/* Some compilers put _ before the names of C. */
#define JOINED(prefix, name) prefix##name
#define SYMBOL(prefix, name) JOINED(prefix, name)

        .section vectors, "ax"
        .global start
start:  b       begin
        .org    0x24
        rti                             /* a wake-up has nothing to do but end the sleep */

        .text
begin:  mov     sp, 0x7ff0
        mov     r0, 0
        movt    r0, 0x40                /* floats, rounded to the nearest, and clock gating */
        movts   config, r0
        mov     r0, 0x1ff               /* masks all interrupts but the wake-up */
        movts   imask, r0

        /* A core starts inside interrupt 0, and takes no other until it has returned from that. */
        mov     r0, %low(SYMBOL(__USER_LABEL_PREFIX__, PROGRAM))
        movts   iret, r0
        rti
