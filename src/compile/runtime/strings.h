/* What glibc makes of overlapping strings depends on the processor. These give what a plain copy
   from the front gives, as on Windows, and stop a copy that would run into what it has yet to read. */

void *__memmove_chk(void *, const void *, size, size);
int __vsnprintf(char *, size, const char *, __builtin_va_list), _IO_vsprintf(char *, const char *, __builtin_va_list);

#pragma GCC visibility push(hidden)

/* Copies up to `most` characters, without their end, and returns where that goes. */
static char *copy_forwards(char *to, const char *from, size most, void *caller)
{
    for (const char *first = to; most-- && *from; *to++ = *from++)
        if (from + 1 == first && most && STATE.event)
            STATE.event(OVERLAPPED, 0, caller);
    return to;
}

static char *end_of(char *text)
{
    while (*text)
        text++;
    return text;
}

WEAK char *strcpy(char *to, const char *from)
{
    FOR_CALLER(*copy_forwards(to, from, -1, CALLER) = 0);
    return to;
}

WEAK char *strncpy(char *to, const char *from, size length)
{
    FOR_CALLER(for (char *end = copy_forwards(to, from, length, CALLER); end < to + length; end++) *end = 0);
    return to;
}

WEAK char *strcat(char *to, const char *from)
{
    FOR_CALLER(*copy_forwards(end_of(to), from, -1, CALLER) = 0);
    return to;
}

WEAK char *strncat(char *to, const char *from, size most)
{
    FOR_CALLER(*copy_forwards(end_of(to), from, most, CALLER) = 0);
    return to;
}

WEAK void *memcpy(void *to, const void *from, size length) { return __memmove_chk(to, from, length, -1); }

/* glibc empties the array first, which spoils `snprintf(text, room, "%s%c", text, letter)`. */
int __roadtest_print_into(char *to, size room, const char *format, __builtin_va_list arguments)
{
    __builtin_va_list again;
    __builtin_va_copy(again, arguments);
    int length = __vsnprintf(0, 0, format, arguments);
    if (room && length >= 0) {
        char whole[(size)length < room ? 1 : length + 1];
        _IO_vsprintf((size)length < room ? to : whole, format, again);
        if ((size)length >= room)
            ((char *)__memmove_chk(to, whole, room, -1))[room - 1] = 0;
    }
    __builtin_va_end(again);
    return length;
}

WEAK int snprintf(char *to, size room, const char *format, ...)
{
    __builtin_va_list arguments;
    int length;
    __builtin_va_start(arguments, format);
    FOR_CALLER(length = __roadtest_print_into(to, room, format, arguments));
    __builtin_va_end(arguments);
    return length;
}

#pragma GCC visibility pop
