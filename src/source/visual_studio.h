/* What Visual Studio's C library has and glibc lacks. A section goes before a submission only
   if that uses one of the words in the section's title. It includes no header, since a header's
   names could clash with the student's own. */

/// scanf_s fscanf_s sscanf_s
/* %c, %s and %[ are followed by a size, which the standard functions do not take. */
static void **__roadtest_targets(void **targets, const char *format, __builtin_va_list arguments)
{
    for (int n = 0; n < 12 && (format = __builtin_strchr(format, '%')) && format[1]; format++) {
        int stored = format[1] != '*';
        format += 1 + __builtin_strspn(format + 1, "*0123456789hlLjzt");
        if (!*format) break;
        if (*format == '%' || !stored) continue;
        targets[n++] = __builtin_va_arg(arguments, void *);
        if (__builtin_strchr("cs[", *format)) (void)__builtin_va_arg(arguments, unsigned);
    }
    return targets;
}
extern int __roadtest_fscanf(void *, const char *, ...) __asm__("__isoc99_fscanf");
extern int __roadtest_sscanf(const char *, const char *, ...) __asm__("__isoc99_sscanf");
static int __roadtest_scan(void *stream, const char *text, const char *format, ...)
{
    void *t[12] = {0};
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    __roadtest_targets(t, format, arguments);
    __builtin_va_end(arguments);
    if (text) return __roadtest_sscanf(text, format, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9], t[10], t[11]);
    return __roadtest_fscanf(stream, format, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9], t[10], t[11]);
}
#define scanf_s(...) __roadtest_scan(stdin, 0, __VA_ARGS__)
#define fscanf_s(stream, ...) __roadtest_scan(stream, 0, __VA_ARGS__)
#define sscanf_s(text, ...) __roadtest_scan(0, text, __VA_ARGS__)

/// printf_s fprintf_s sprintf_s _snprintf fopen_s gets_s fread_s
#define printf_s printf
#define fprintf_s fprintf
#define sprintf_s snprintf
#define _snprintf snprintf
#define fopen_s(stream, name, mode) ((*(stream) = fopen(name, mode)) ? 0 : 2)
#define fread_s(to, room, size, count, stream) fread(to, size, count, stream)
#define gets_s(text, size) (fgets(text, size, stdin) ? ((text)[__builtin_strcspn(text, "\n")] = 0, (text)) : 0)

/// strcpy_s strncpy_s strcat_s strncat_s memcpy_s memmove_s strnlen_s strtok_s _strdup _stricmp _strnicmp
static int __roadtest_copied(const void *to) { return 0; }
/* A count of _TRUNCATE asks for as much as fits. */
static int __roadtest_append(char *to, __SIZE_TYPE__ size, const char *from, __SIZE_TYPE__ count)
{
    return __roadtest_copied(__builtin_strncat(to, from, count + 1 ? count : size - __builtin_strlen(to) - 1));
}
#define _TRUNCATE ((__SIZE_TYPE__)-1)
#define strcpy_s(to, size, from) __roadtest_copied(__builtin_strcpy(to, from))
#define strncpy_s(to, size, from, count) (*(to) = 0, __roadtest_append(to, size, from, count))
#define strcat_s(to, size, from) __roadtest_copied(__builtin_strcat(to, from))
#define strncat_s __roadtest_append
#define memcpy_s(to, size, from, count) __roadtest_copied(__builtin_memcpy(to, from, count))
#define memmove_s(to, size, from, count) __roadtest_copied(__builtin_memmove(to, from, count))
#define strnlen_s strnlen
#define strtok_s strtok_r
#define _strdup __builtin_strdup
#define _stricmp __builtin_strcasecmp
#define _strnicmp __builtin_strncasecmp

/// itoa _itoa _itoa_s strrev _strrev strlwr _strlwr _strlwr_s strupr _strupr _strupr_s
static char *__roadtest_reverse(char *text)
{
    for (char *last = text + __builtin_strlen(text), *first = text, kept; last - first > 1; first++)
        kept = *first, *first = *--last, *last = kept;
    return text;
}
static char *__roadtest_recase(char *text, char from, char to)
{
    for (char *at = text; *at; at++)
        if (*at >= from && *at < from + 26) *at += to - from;
    return text;
}
static char *__roadtest_digits(int number, char *text, unsigned base)
{
    int has_sign = number < 0 && base == 10, length = 0;
    for (unsigned rest = has_sign ? -number : number; rest || !length; rest /= base)
        text[length++] = rest % base + (rest % base < 10 ? '0' : 'a' - 10);
    if (has_sign) text[length++] = '-';
    text[length] = 0;
    return __roadtest_reverse(text);
}
static int __roadtest_no_error(const char *text) { return 0; }
#define itoa(number, text, base) __roadtest_digits(number, text, base)
#define _itoa(number, text, base) __roadtest_digits(number, text, base)
#define _itoa_s(number, text, size, base) __roadtest_no_error(__roadtest_digits(number, text, base))
#define strrev(text) __roadtest_reverse(text)
#define _strrev(text) __roadtest_reverse(text)
#define strlwr(text) __roadtest_recase(text, 'A', 'a')
#define _strlwr(text) __roadtest_recase(text, 'A', 'a')
#define _strlwr_s(text, size) __roadtest_no_error(__roadtest_recase(text, 'A', 'a'))
#define strupr(text) __roadtest_recase(text, 'a', 'A')
#define _strupr(text) __roadtest_recase(text, 'a', 'A')
#define _strupr_s(text, size) __roadtest_no_error(__roadtest_recase(text, 'a', 'A'))

/// _getch getch _getche getche _kbhit kbhit _putch putch clrscr Sleep _sleep _fcloseall _flushall
static int __roadtest_at_once(int answer) { return answer; }
static int __roadtest_getch(void) { return '\r'; }
#define _getch() __roadtest_getch()
#define getch() __roadtest_getch()
#define _getche() __roadtest_getch()
#define getche() __roadtest_getch()
#define _kbhit() __roadtest_at_once(1)
#define kbhit() __roadtest_at_once(1)
#define _putch putchar
#define putch putchar
#define _fcloseall() __roadtest_at_once(0)
#define _flushall() fflush(stdin)
#define clrscr() __roadtest_at_once(0)
#define Sleep(milliseconds) __roadtest_at_once(milliseconds)
#define _sleep(milliseconds) __roadtest_at_once(milliseconds)

/// max min __max __min _countof
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define __max(a, b) (((a) > (b)) ? (a) : (b))
#define __min(a, b) (((a) < (b)) ? (a) : (b))
#define _countof(array) (sizeof(array) / sizeof((array)[0]))

/// errno_t rsize_t __int64 __cdecl __stdcall __forceinline __declspec __pragma _tmain _TCHAR _MAX_PATH
typedef int errno_t;
typedef __SIZE_TYPE__ rsize_t;
#define __int64 long long
#define __cdecl
#define __stdcall
#define __forceinline inline
#define __declspec(attribute)
#define __pragma(words)
#define _tmain main
#define _TCHAR char
#define _MAX_PATH 260

/// <windows.h>
typedef int BOOL;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int UINT, DWORD;
typedef void *HANDLE;
typedef struct { short X, Y; } COORD;
static int __roadtest_console(HANDLE console, ...) { return 1; }
#define TRUE 1
#define FALSE 0
#define MAX_PATH 260
#define CP_UTF8 65001
#define TEXT(text) text
#define STD_OUTPUT_HANDLE (-11)
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8
#define GetStdHandle(which) ((HANDLE)0)
#define SetConsoleTextAttribute __roadtest_console
#define SetConsoleCursorPosition __roadtest_console
#define SetConsoleOutputCP(page) __roadtest_console(0, page)
#define SetConsoleCP(page) __roadtest_console(0, page)
#define SetConsoleTitle(title) __roadtest_console(0, title)
#define SetConsoleTitleA(title) __roadtest_console(0, title)
#define Beep(pitch, milliseconds) __roadtest_console(0, pitch, milliseconds)
