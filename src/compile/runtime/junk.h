/* Fills a variable that is given no value. What with differs from run to run, so that no answer can
   count on it. */

#pragma GCC visibility push(hidden)

/* For an array whose length is only known when it runs, and which is therefore not in the frame. */
void *__roadtest_unset(void *array, size length)
{
    for (size n = 0; n < length && (char *)array >= STATE.stack_floor; n++)
        ((char *)array)[n] = STATE.junk;
    return array;
}

#pragma GCC visibility pop

#ifdef __x86_64__
/* With -pg -mfentry, a function calls this before it makes its frame, and while its arguments are
   still in their registers. The frame's size is in the `sub $N, %rsp` that follows the call. */
__asm__(".pushsection .text.__fentry__, \"ax\"\n"
        ".globl __fentry__; .hidden __fentry__; .type __fentry__, @function\n"
        "__fentry__:\n"
        "    movq %rax, %xmm14\n"
        "    movq %rcx, %xmm13\n"
        "    mov (%rsp), %r11\n"
        "    mov $16, %ecx\n"
        /* Looks for 48 81 EC or 48 83 EC. A frame that is made in any other way has at most 128 bytes. */
        "1:  mov (%r11), %eax\n"
        "    and $0xFFFDFF, %eax\n"
        "    cmp $0xEC8148, %eax\n"
        "    je 2f\n"
        "    inc %r11\n"
        "    dec %ecx\n"
        "    jnz 1b\n"
        "    mov $128, %eax\n"
        "    jmp 3f\n"
        /* The first is followed by four bytes of size, and the second by one. */
        "2:  movzbl 3(%r11), %eax\n"
        "    testb $2, 1(%r11)\n"
        "    cmovz 3(%r11), %eax\n"
        /* Up to five registers are saved above it. A frame too large for the stack is left to the step hook. */
        "3:  lea -40(%rsp), %rcx\n"
        "    sub %rax, %rcx\n"
        "    cmp __roadtest_state+8(%rip), %rcx\n"
        "    jb 5f\n"
        "    movq __roadtest_state+16(%rip), %xmm15\n"
        "    punpcklqdq %xmm15, %xmm15\n"
        "    mov %rsp, %rax\n"
        "4:  sub $32, %rax\n"
        "    movups %xmm15, (%rax)\n"
        "    movups %xmm15, 16(%rax)\n"
        "    cmp %rcx, %rax\n"
        "    ja 4b\n"
        "5:  movq %xmm14, %rax\n"
        "    movq %xmm13, %rcx\n"
        "    ret\n"
        ".popsection");
_Static_assert(__builtin_offsetof(struct state, stack_floor) == 8 && __builtin_offsetof(struct state, junk) == 16,
               "__fentry__ reads these");
#endif
