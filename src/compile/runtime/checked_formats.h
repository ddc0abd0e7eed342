/* printf and scanf, whose formats say what they read and write. */

typedef __builtin_va_list list;
#define NEXT(type) __builtin_va_arg(arguments, type)

int vfprintf(void *, const char *, list), vasprintf(char **, const char *, list), _IO_vsprintf(char *, const char *, list);
int __isoc99_vfscanf(void *, const char *, list), __isoc99_vsscanf(const char *, const char *, list);
extern void *stdin, *stdout;

static int is_among(char letter, const char *all)
{
    while (*all && *all != letter)
        all++;
    return *all;
}

static size number_at(const char **format)
{
    size number = 0;
    while (**format >= '0' && **format <= '9')
        number = 10 * number + *(*format)++ - '0';
    return number;
}

/* The size in bytes of the whole number that a conversion means. `L` gives 16. */
static size width_at(const char **format)
{
    size width = sizeof(int);
    for (; is_among(**format, "hlLqjzt"); ++*format)
        width = **format == 'h' ? width / 2 : **format == 'L' ? 16 : 8;
    return width;
}

/* It gives up at a conversion that it does not know. */
static void prints(struct call call, const char *format, list arguments)
{
    while (*format) {
        if (*format++ != '%' || (*format == '%' && format++))
            continue;
        size most = -1;
        while (is_among(*format, "-+ #0'"))
            format++;
        *format == '*' ? (void)(format++, NEXT(int)) : (void)number_at(&format);
        if (*format == '.')
            most = *++format == '*' ? (format++, (size)NEXT(int)) : number_at(&format);
        size width = width_at(&format);
        if (is_among(*format, "aAeEfFgG")) {
            width == 16 ? (void)NEXT(long double) : (void)NEXT(double);
        } else if (is_among(*format, "diouxXcpns")) {
            const char *given = NEXT(const char *);
            if (*format == 's' && width == sizeof(int) && given)
                text_in(call, given, most);
        } else {
            return;
        }
    }
}

/* The first `stored` conversions have been made. */
static void scans(struct call call, const char *format, list arguments, int stored)
{
    while (*format && stored > 0) {
        if (*format++ != '%' || (*format == '%' && format++))
            continue;
        int is_dropped = *format == '*' && format++;
        size most = number_at(&format), width = width_at(&format);
        char kind = *format++;
        if (kind == '[')
            for (format += 1 + (*format == '^'); *format && *format++ != ']';) {}
        if (!is_among(kind, "diouxXaAeEfFgGcs[n"))
            return;
        if (is_dropped)
            continue;
        char *to = NEXT(char *);
        if (kind == 'n')
            continue;
        if (kind == 's' || kind == '[')
            width = (char *)__rawmemchr(to, 0) - to + 1;
        else if (kind == 'c')
            width = most ? most : 1;
        else if (is_among(kind, "diouxX") && width > 8)
            width = 8;
        uses(call, to, width, BAD_WRITE);
        stored--;
    }
}

/* Runs `first` and then `second`, each with the arguments from their start. */
#define TWICE(first, second)                  \
    {                                         \
        list arguments;                       \
        int result;                           \
        STATE.called_from = CALLER;           \
        __builtin_va_start(arguments, format); \
        first;                                \
        __builtin_va_end(arguments);          \
        __builtin_va_start(arguments, format); \
        second;                               \
        __builtin_va_end(arguments);          \
        STATE.called_from = 0;                \
        return result;                        \
    }
#define PRINTS(...) TWICE(TEXT(format); prints(CALL, format, arguments), __VA_ARGS__)
#define SCANS(...) TWICE(__VA_ARGS__, scans(CALL, format, arguments, result))

WRAP(int, printf, const char *format, ...) PRINTS(result = vfprintf(stdout, format, arguments))
WRAP(int, fprintf, void *stream, const char *format, ...) PRINTS(result = vfprintf(stream, format, arguments))
WRAP(int, sprintf, char *to, const char *format, ...) PRINTS(result = _IO_vsprintf(to, format, arguments); WRITES(to, result + 1))
WRAP(int, snprintf, char *to, size room, const char *format, ...)
    PRINTS(result = __roadtest_print_into(to, room, format, arguments); WRITES(to, (size)(result + 1) < room ? result + 1 : room))

static int adopts(struct call call, char **text, int length)
{
    char *theirs = *text;
    if (length >= 0 && STATE.use_heap) {
        *text = STATE.use_heap(RESIZE_FOR_LIBC, 0, length + 1, call.caller);
        __memmove_chk(*text, theirs, length + 1, __roadtest_any_room);
        __libc_free(theirs);
    }
    return length;
}

WRAP(int, asprintf, char **to, const char *format, ...) PRINTS(result = adopts(CALL, to, vasprintf(to, format, arguments)))

WRAP(int, __isoc99_scanf, const char *format, ...) SCANS(result = __isoc99_vfscanf(stdin, format, arguments))
WRAP(int, __isoc99_fscanf, void *stream, const char *format, ...) SCANS(result = __isoc99_vfscanf(stream, format, arguments))
WRAP(int, __isoc99_sscanf, const char *text, const char *format, ...) SCANS(TEXT(text); result = __isoc99_vsscanf(text, format, arguments))
