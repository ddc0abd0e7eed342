/* What Visual Studio's C library has and glibc lacks. A section goes before a submission only if that
   uses one of its macros, or a word in its title. It includes no header, since a header's names could
   clash with the student's own. Where Visual Studio ends the program, as for an array that is too
   small, so does this. */

///
extern int __roadtest_fscanf(void *, const char *, ...) __asm__("__isoc99_fscanf");
extern int __roadtest_sscanf(const char *, const char *, ...) __asm__("__isoc99_sscanf");
/* %c, %s and %[ are followed by a size, which the standard functions do not take. A string that
   does not fit its size is not stored, and ends the call. */
static int __roadtest_scan(void *stream, const char *text, const char *format, ...)
{
    char *t[12] = {0}, *strings[12] = {0};
    unsigned sizes[12], n = 0;
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    for (const char *at = format; n < 12 && (at = __builtin_strchr(at, '%')) && at[1]; at++) {
        int stored = at[1] != '*';
        at += 1 + __builtin_strspn(at + 1, "*0123456789hlLjzt");
        if (!*at) break;
        if (*at == '%' || !stored) continue;
        t[n] = __builtin_va_arg(arguments, char *);
        if (__builtin_strchr("cs[", *at)) sizes[n] = __builtin_va_arg(arguments, unsigned);
        if (*at == 's' || *at == '[') strings[n] = t[n];
        n++;
    }
    __builtin_va_end(arguments);
    char (*read)[1 << 16] = __builtin_alloca(n << 16);
    while (n--)
        if (strings[n]) t[n] = read[n];
    int count = text ? __roadtest_sscanf(text, format, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9], t[10], t[11])
                     : __roadtest_fscanf(stream, format, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9], t[10], t[11]);
    for (int k = 0; k < count; k++) {
        if (!strings[k]) continue;
        unsigned length = 0;
        while (t[k][length]) length++;
        if (length >= sizes[k]) return sizes[k] ? *strings[k] = 0 : 0, k;
        do strings[k][length] = t[k][length]; while (length--);
    }
    return count;
}
/* Visual Studio takes junk for a last size that is left out, which often works. Here it always does. */
#define scanf_s(...) __roadtest_scan(stdin, 0, __VA_ARGS__, ~0u)
#define fscanf_s(stream, ...) __roadtest_scan(stream, 0, __VA_ARGS__, ~0u)
#define sscanf_s(text, ...) __roadtest_scan(0, text, __VA_ARGS__, ~0u)

///
static int __roadtest_fits(long length, __SIZE_TYPE__ size) { if (length >= (long)size) __builtin_abort(); return length; }
static int __roadtest_cut(int length, __SIZE_TYPE__ size) { return length >= (long)size ? -1 : length; }
static __SIZE_TYPE__ __roadtest_room_for(__SIZE_TYPE__ size, __SIZE_TYPE__ count) { return count < size ? count + 1 : size; }
#define printf_s printf
#define fprintf_s fprintf
#define vprintf_s vprintf
#define vfprintf_s vfprintf
#define sprintf_s(to, size, ...) __roadtest_fits(__builtin_snprintf(to, size, __VA_ARGS__), size)
#define vsprintf_s(to, size, format, list) __roadtest_fits(__builtin_vsnprintf(to, size, format, list), size)
#define _snprintf_s(to, size, count, ...) __roadtest_cut(__builtin_snprintf(to, __roadtest_room_for(size, count), __VA_ARGS__), __roadtest_room_for(size, count))
#define _vsnprintf_s(to, size, count, format, list) __roadtest_cut(__builtin_vsnprintf(to, __roadtest_room_for(size, count), format, list), __roadtest_room_for(size, count))
#define vsnprintf_s _vsnprintf_s
#define _snprintf snprintf
#define _vsnprintf vsnprintf
#define fopen_s(stream, name, mode) ((*(stream) = fopen(name, mode)) ? 0 : 2)
#define freopen_s(stream, name, mode, old) ((*(stream) = freopen(name, mode, old)) ? 0 : 2)
#define tmpfile_s(stream) ((*(stream) = tmpfile()) ? 0 : 2)
#define fread_s(to, room, size, count, stream) fread(to, size, count, stream)
#define gets_s(text, size) (fgets(text, size, stdin) ? ((text)[__builtin_strcspn(text, "\n")] = 0, (text)) : 0)

///
/* A count of _TRUNCATE asks for as much as fits. */
static int __roadtest_append(char *to, __SIZE_TYPE__ size, __SIZE_TYPE__ at, const char *from, __SIZE_TYPE__ count, int may_cut)
{
    for (; count-- && *from; to[at++] = *from++)
        if (at + 1 >= size) return may_cut ? to[at] = 0, 80 : (__builtin_abort(), 0);
    return to[at] = 0;
}
static int __roadtest_copy(char *to, __SIZE_TYPE__ size, const char *from, __SIZE_TYPE__ count) { return __roadtest_append(to, size, 0, from, count, !~count); }
static int __roadtest_join(char *to, __SIZE_TYPE__ size, const char *from, __SIZE_TYPE__ count) { return __roadtest_append(to, size, __builtin_strlen(to), from, count, !~count); }
static int __roadtest_move(void *to, __SIZE_TYPE__ size, const void *from, __SIZE_TYPE__ count)
{
    if (count > size) __builtin_abort();
    return __builtin_memmove(to, from, count), 0;
}
extern char *__roadtest_token(char *, const char *, char **) __asm__("__strtok_r");
#define _TRUNCATE ((__SIZE_TYPE__)-1)
#define strcpy_s(to, size, from) __roadtest_copy(to, size, from, -2)
#define strncpy_s __roadtest_copy
#define strcat_s(to, size, from) __roadtest_join(to, size, from, -2)
#define strncat_s __roadtest_join
#define memcpy_s __roadtest_move
#define memmove_s __roadtest_move
#define strnlen_s strnlen
#define strtok_s __roadtest_token

///
#define _strdup __builtin_strdup
#define _stricmp __builtin_strcasecmp
#define stricmp __builtin_strcasecmp
#define _strcmpi __builtin_strcasecmp
#define strcmpi __builtin_strcasecmp
#define _strnicmp __builtin_strncasecmp
#define strnicmp __builtin_strncasecmp
#define strncmpi __builtin_strncasecmp
#define _alloca __builtin_alloca
#define _malloca __builtin_malloc
#define _freea __builtin_free
#define _abs64 __builtin_llabs
#define _hypot __builtin_hypot
#define _isnan __builtin_isnan
#define _finite __builtin_isfinite
#define _atoi64 atoll
#define _strtoi64 strtoll
#define _strtoui64 strtoull
#define _fileno fileno
#define _access access
#define _access_s(name, mode) (access(name, mode) ? 2 : 0)
#define _unlink unlink
#define _mkdir(name) mkdir(name, 0)
#define localtime_s(to, from) (*(to) = *localtime(from), 0)
#define gmtime_s(to, from) (*(to) = *gmtime(from), 0)
#define ctime_s(to, size, from) (__builtin_strcpy(to, ctime(from)), 0)
#define asctime_s(to, size, from) (__builtin_strcpy(to, asctime(from)), 0)
#define strerror_s(to, size, error) (__builtin_snprintf(to, size, "%s", strerror(error)), 0)

///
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
static char *__roadtest_digits(unsigned long long rest, int has_sign, char *text, unsigned base)
{
    int length = 0;
    for (; rest || !length; rest /= base)
        text[length++] = rest % base + (rest % base < 10 ? '0' : 'a' - 10);
    if (has_sign) text[length++] = '-';
    text[length] = 0;
    return __roadtest_reverse(text);
}
static char *__roadtest_wide_digits(long long n, char *text, unsigned base) { return n < 0 && base == 10 ? __roadtest_digits(-n, 1, text, 10) : __roadtest_digits(n, 0, text, base); }
static char *__roadtest_int_digits(int n, char *text, unsigned base) { return __roadtest_wide_digits(base == 10 ? n : (long long)(unsigned)n, text, base); }
static int __roadtest_within(const char *text, __SIZE_TYPE__ size) { if (__builtin_strlen(text) >= size) __builtin_abort(); return 0; }
#define itoa(number, text, base) __roadtest_int_digits(number, text, base)
#define _itoa(number, text, base) __roadtest_int_digits(number, text, base)
#define ltoa(number, text, base) __roadtest_int_digits(number, text, base)
#define _ltoa(number, text, base) __roadtest_int_digits(number, text, base)
#define ultoa(number, text, base) __roadtest_digits((unsigned)(number), 0, text, base)
#define _ultoa(number, text, base) __roadtest_digits((unsigned)(number), 0, text, base)
#define _i64toa(number, text, base) __roadtest_wide_digits(number, text, base)
#define _ui64toa(number, text, base) __roadtest_digits(number, 0, text, base)
#define _itoa_s(number, text, size, base) __roadtest_within(_itoa(number, text, base), size)
#define _ltoa_s(number, text, size, base) __roadtest_within(_ltoa(number, text, base), size)
#define _ultoa_s(number, text, size, base) __roadtest_within(_ultoa(number, text, base), size)
#define _i64toa_s(number, text, size, base) __roadtest_within(_i64toa(number, text, base), size)
#define _ui64toa_s(number, text, size, base) __roadtest_within(_ui64toa(number, text, base), size)
#define strrev(text) __roadtest_reverse(text)
#define _strrev(text) __roadtest_reverse(text)
#define strlwr(text) __roadtest_recase(text, 'A', 'a')
#define _strlwr(text) __roadtest_recase(text, 'A', 'a')
#define _strlwr_s(text, size) __roadtest_within(__roadtest_recase(text, 'A', 'a'), size)
#define strupr(text) __roadtest_recase(text, 'a', 'A')
#define _strupr(text) __roadtest_recase(text, 'a', 'A')
#define _strupr_s(text, size) __roadtest_within(__roadtest_recase(text, 'a', 'A'), size)

///
int __roadtest_wait(long);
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
#define _cprintf printf
#define cprintf printf
#define _cputs(text) fputs(text, stdout)
#define cputs(text) fputs(text, stdout)
#define _fcloseall() __roadtest_at_once(0)
#define _flushall() fflush(stdin)
#define flushall() fflush(stdin)
#define clrscr() __roadtest_at_once(0)
#define Sleep(milliseconds) __roadtest_wait(1000L * (milliseconds))
#define _sleep(milliseconds) __roadtest_wait(1000L * (milliseconds))

///
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define __max(a, b) (((a) > (b)) ? (a) : (b))
#define __min(a, b) (((a) < (b)) ? (a) : (b))
#define _countof(array) (sizeof(array) / sizeof((array)[0]))

///
/* From a Mac. */
#define fpurge fflush

///
static __SIZE_TYPE__ __roadtest_strlcpy(char *to, const char *from, __SIZE_TYPE__ size) { return __builtin_snprintf(to, size, "%s", from); }
static __SIZE_TYPE__ __roadtest_strlcat(char *to, const char *from, __SIZE_TYPE__ size)
{
    __SIZE_TYPE__ used = 0;
    while (used < size && to[used]) used++;
    return used + __roadtest_strlcpy(to + used, from, size - used);
}
#define strlcpy __roadtest_strlcpy
#define strlcat __roadtest_strlcat

/// errno_t rsize_t
typedef int errno_t;
typedef __SIZE_TYPE__ rsize_t;

///
#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#define _int8 char
#define _int16 short
#define _int32 int
#define _int64 long long
#define _I64_MAX __LONG_LONG_MAX__
#define _I64_MIN (-__LONG_LONG_MAX__ - 1)
#define _UI64_MAX (~0ULL)
#define __cdecl
#define _cdecl
#define __stdcall
#define _stdcall
#define __fastcall
#define _fastcall
#define __forceinline inline
#define _inline inline
#define __declspec(attribute)
#define __pragma(words)
#define __FUNCSIG__ __func__
#define _tmain main
#define _TCHAR char
#define _T(text) text
#define _tprintf printf
#define _MAX_PATH 260

/// <windows.h>
typedef int BOOL, INT, LONG, INT32, LONG32;
typedef char CHAR, *LPSTR, *PCHAR, *PSTR;
typedef const char *LPCSTR, *PCSTR;
typedef signed char INT8;
typedef unsigned char BYTE, UCHAR, BOOLEAN, UINT8;
typedef short SHORT, INT16;
typedef unsigned short WORD, USHORT, UINT16;
typedef unsigned int UINT, DWORD, ULONG, UINT32, DWORD32, *LPDWORD;
typedef long long LONGLONG, INT64, LONG64;
typedef unsigned long long ULONGLONG, UINT64, ULONG64, DWORD64;
typedef __SIZE_TYPE__ SIZE_T;
typedef float FLOAT;
typedef double DOUBLE;
typedef void VOID, *HANDLE, *HWND, *PVOID, *LPVOID;
typedef struct { SHORT X, Y; } COORD;
typedef struct { SHORT Left, Top, Right, Bottom; } SMALL_RECT;
typedef struct { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;
typedef struct { COORD dwSize, dwCursorPosition; WORD wAttributes; SMALL_RECT srWindow; COORD dwMaximumWindowSize; } CONSOLE_SCREEN_BUFFER_INFO;
typedef union { struct { DWORD LowPart; LONG HighPart; }; LONGLONG QuadPart; } LARGE_INTEGER;
long __roadtest_clock(void);
static int __roadtest_console(HANDLE console, ...) { return 1; }
#define TRUE 1
#define FALSE 0
#define CONST const
#define WINAPI
#define MAX_PATH 260
#define CP_UTF8 65001
#define TEXT(text) text
#define ARRAYSIZE(array) (sizeof(array) / sizeof((array)[0]))
#define UNREFERENCED_PARAMETER(name) (void)(name)
#define ZeroMemory(start, length) (void)__builtin_memset(start, 0, length)
#define SecureZeroMemory ZeroMemory
#define RtlZeroMemory ZeroMemory
#define FillMemory(start, length, fill) (void)__builtin_memset(start, fill, length)
#define CopyMemory(to, from, length) (void)__builtin_memmove(to, from, length)
#define MoveMemory CopyMemory
#define GetTickCount() ((DWORD)(__roadtest_clock() / 1000))
#define GetTickCount64() ((ULONGLONG)(__roadtest_clock() / 1000))
#define QueryPerformanceCounter(count) __roadtest_console(0, (count)->QuadPart = __roadtest_clock())
#define QueryPerformanceFrequency(count) __roadtest_console(0, (count)->QuadPart = 1000000)
#define STD_INPUT_HANDLE (-10)
#define STD_OUTPUT_HANDLE (-11)
#define STD_ERROR_HANDLE (-12)
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define FOREGROUND_BLUE 0x01
#define FOREGROUND_GREEN 0x02
#define FOREGROUND_RED 0x04
#define FOREGROUND_INTENSITY 0x08
#define BACKGROUND_BLUE 0x10
#define BACKGROUND_GREEN 0x20
#define BACKGROUND_RED 0x40
#define BACKGROUND_INTENSITY 0x80
#define COMMON_LVB_REVERSE_VIDEO 0x4000
#define COMMON_LVB_UNDERSCORE 0x8000
#define ENABLE_PROCESSED_OUTPUT 1
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4
#define GetStdHandle(which) ((HANDLE)8)
#define GetConsoleMode(console, mode) __roadtest_console(console, *(mode) = 3)
#define GetConsoleCursorInfo(console, cursor) __roadtest_console(console, *(cursor) = (CONSOLE_CURSOR_INFO){25, 1})
#define GetConsoleScreenBufferInfo(console, screen) __roadtest_console(console, *(screen) = (CONSOLE_SCREEN_BUFFER_INFO){{120, 30}, {0, 0}, 7, {0, 0, 119, 29}, {120, 30}})
#define SetConsoleMode __roadtest_console
#define SetConsoleTextAttribute __roadtest_console
#define SetConsoleCursorPosition __roadtest_console
#define SetConsoleCursorInfo __roadtest_console
#define FillConsoleOutputCharacter __roadtest_console
#define FillConsoleOutputCharacterA __roadtest_console
#define FillConsoleOutputAttribute __roadtest_console
#define SetConsoleOutputCP(page) __roadtest_console(0, page)
#define SetConsoleCP(page) __roadtest_console(0, page)
#define SetConsoleTitle(title) __roadtest_console(0, title)
#define SetConsoleTitleA(title) __roadtest_console(0, title)
#define OutputDebugString(text) __roadtest_console(0, text)
#define OutputDebugStringA(text) __roadtest_console(0, text)
#define Beep(pitch, milliseconds) __roadtest_console(0, pitch, milliseconds)
#define MessageBeep(kind) __roadtest_console(0, kind)
