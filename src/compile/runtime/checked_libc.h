/* libc is not compiled with the checks, so the linker sends each call of `name` to `__wrap_name`,
   from which `__real_name` is the function itself. */

void *__rawmemchr(const void *, int), __libc_free(void *);
long __getdelim(char **, size *, int, void *);

#define WRAP(type, name, ...) type __real_##name(__VA_ARGS__); __attribute__((visibility("hidden"))) type __wrap_##name(__VA_ARGS__)

/* Where the submission called from. */
struct call { size frame; void *caller; };
#define CALL ((struct call){FRAME, CALLER})

static void uses(struct call call, const void *start, size length, enum event use)
{
    STATE.bytes_handled += length;
    check(start, length, use, call.frame, call.caller);
}

#define READS(start, length) uses(CALL, start, length, BAD_READ)
#define WRITES(start, length) uses(CALL, start, length, BAD_WRITE)

/* Checks a string of up to `most` characters, and returns how many it has. */
static size text_in(struct call call, const char *text, size most)
{
    void *outer = STATE.called_from;
    size length = 0;
    STATE.called_from = call.caller;
    if (most == -1UL)
        length = (char *)__rawmemchr(text, 0) - text;
    while (length < most && ((volatile char *)text)[length])
        length++;
    STATE.called_from = outer;
    uses(call, text, length + (length < most), BAD_READ);
    return length;
}

#define TEXT(text) text_in(CALL, text, -1)

/* A comparison reads only as far as the first difference. */
static void compares(struct call call, const char *one, const char *other, size most, int ignored_bit)
{
    size length = 0;
    STATE.called_from = call.caller;
    while (length < most && one[length] && other[length] && !((one[length] ^ other[length]) & ~ignored_bit))
        length++;
    length += length < most;
    STATE.called_from = 0;
    uses(call, one, length, BAD_READ);
    uses(call, other, length, BAD_READ);
}

#define OF_A_TEXT(type, name) WRAP(type, name, const char *text) { TEXT(text); return __real_##name(text); }
#define OF_A_TEXT_AND(type, name, other) WRAP(type, name, const char *text, other more) { TEXT(text); return __real_##name(text, more); }
#define OF_TWO_TEXTS(type, name) WRAP(type, name, const char *one, const char *other) { TEXT(one); TEXT(other); return __real_##name(one, other); }

OF_A_TEXT(size, strlen) OF_A_TEXT(int, puts) OF_A_TEXT_AND(char *, strrchr, int) OF_A_TEXT_AND(int, fputs, void *)
OF_TWO_TEXTS(char *, strpbrk)

/* A search reads only as far as what it finds. */
#define SEARCH(type, name, other, reach)                  \
    WRAP(type, name, const char *text, other wanted)      \
    {                                                     \
        type found;                                       \
        FOR_CALLER(found = __real_##name(text, wanted));  \
        text_in(CALL, text, reach);                       \
        return found;                                     \
    }

SEARCH(char *, strchr, int, found ? found - text + 1 : -1)
SEARCH(char *, strstr, const char *, found ? found - text + TEXT(wanted) : -1)
SEARCH(size, strspn, const char *, found + 1)
SEARCH(size, strcspn, const char *, found + 1)

/* So does a conversion. */
static void number_in(struct call call, const char *text)
{
    size length = 0;
    STATE.called_from = call.caller;
    while (text[length] == ' ')
        length++;
    while (text[length] >= '+' && text[length] <= '9' && text[length] != ',' && text[length] != '/')
        length++;
    STATE.called_from = 0;
    uses(call, text, length + 1, BAD_READ);
}

#define OF_A_NUMBER(type, name) WRAP(type, name, const char *text) { number_in(CALL, text); return __real_##name(text); }
OF_A_NUMBER(int, atoi) OF_A_NUMBER(long, atol) OF_A_NUMBER(long long, atoll) OF_A_NUMBER(double, atof)
WRAP(long, strtol, const char *text, char **end, int base) { number_in(CALL, text); return __real_strtol(text, end, base); }
WRAP(double, strtod, const char *text, char **end) { number_in(CALL, text); return __real_strtod(text, end); }

WRAP(size, strnlen, const char *text, size most) { return text_in(CALL, text, most); }
WRAP(int, strcmp, const char *one, const char *other) { compares(CALL, one, other, -1, 0); return __real_strcmp(one, other); }
WRAP(int, strcasecmp, const char *one, const char *other) { compares(CALL, one, other, -1, 32); return __real_strcasecmp(one, other); }
WRAP(int, strncmp, const char *one, const char *other, size most) { compares(CALL, one, other, most, 0); return __real_strncmp(one, other, most); }
WRAP(int, strncasecmp, const char *one, const char *other, size most) { compares(CALL, one, other, most, 32); return __real_strncasecmp(one, other, most); }
WRAP(char *, strtok, char *text, const char *separators) { if (text) TEXT(text); TEXT(separators); return __real_strtok(text, separators); }
WRAP(char *, strtok_r, char *text, const char *separators, char **rest) { if (text) TEXT(text); TEXT(separators); return __real_strtok_r(text, separators, rest); }
WRAP(char *, strsep, char **rest, const char *separators) { if (*rest) text_in(CALL, *rest, 1); TEXT(separators); return __real_strsep(rest, separators); }
WRAP(char *, strcpy, char *to, const char *from) { WRITES(to, TEXT(from) + 1); return __real_strcpy(to, from); }
WRAP(char *, stpcpy, char *to, const char *from) { WRITES(to, TEXT(from) + 1); return __real_stpcpy(to, from); }
WRAP(char *, strncpy, char *to, const char *from, size most) { text_in(CALL, from, most); WRITES(to, most); return __real_strncpy(to, from, most); }
WRAP(char *, strcat, char *to, const char *from) { size used = TEXT(to); WRITES(to + used, TEXT(from) + 1); return __real_strcat(to, from); }
WRAP(char *, strncat, char *to, const char *from, size most) { size used = TEXT(to); WRITES(to + used, text_in(CALL, from, most) + 1); return __real_strncat(to, from, most); }

#define COPIES { READS(from, length); WRITES(to, length); return __memmove_chk(to, from, length, __roadtest_any_room); }
#define FILLS { WRITES(to, length); return __memset_chk(to, byte, length, __roadtest_any_room); }
WRAP(void *, memcpy, void *to, const void *from, size length) COPIES
WRAP(void *, memmove, void *to, const void *from, size length) COPIES
WRAP(void *, memset, void *to, int byte, size length) FILLS
/* Some versions of clang call these in their place. */
void *__asan_memcpy(void *to, const void *from, size length) COPIES
void *__asan_memmove(void *to, const void *from, size length) COPIES
void *__asan_memset(void *to, int byte, size length) FILLS

WRAP(int, memcmp, const void *one, const void *other, size length) { READS(one, length); READS(other, length); return __real_memcmp(one, other, length); }
WRAP(void, qsort, void *all, size count, size each, void *compare) { WRITES(all, count * each); __real_qsort(all, count, each, compare); }
WRAP(size, fwrite, const void *all, size each, size count, void *stream) { READS(all, count * each); return __real_fwrite(all, each, count, stream); }
WRAP(long, write, int descriptor, const void *all, size length) { READS(all, length); return __real_write(descriptor, all, length); }

/* How much these use is known only afterwards. */
#define THEN(type, call, check) { type result; FOR_CALLER(result = call); check; return result; }
WRAP(char *, memchr, const char *all, int byte, size length) THEN(char *, __real_memchr(all, byte, length), READS(all, result ? result - all + 1 : length))
WRAP(char *, fgets, char *to, int room, void *stream) THEN(char *, __real_fgets(to, room, stream), if (result) WRITES(to, (char *)__rawmemchr(to, 0) - to + 1))
WRAP(char *, gets, char *to) THEN(char *, __real_gets(to), if (result) WRITES(to, (char *)__rawmemchr(to, 0) - to + 1))
WRAP(size, fread, void *to, size each, size count, void *stream) THEN(size, __real_fread(to, each, count, stream), WRITES(to, result * each))
WRAP(long, read, int descriptor, void *to, size room) THEN(long, __real_read(descriptor, to, room), if (result > 0) WRITES(to, result))

/* `Request` in worker/heap.rs. Constructors run before there is a heap, and get libc's. */
enum { RESIZE, ALLOCATE_ZEROS, FREE, RESIZE_FOR_LIBC };

static size product(size count, size each) { return each && count > -1UL / each ? -1UL : count * each; }

#define HEAP(request, block, length, otherwise) (STATE.use_heap ? STATE.use_heap(request, block, length, CALLER) : (otherwise))
WRAP(void *, malloc, size length) { return HEAP(RESIZE, 0, length, __real_malloc(length)); }
WRAP(void *, calloc, size count, size each) { return HEAP(ALLOCATE_ZEROS, 0, product(count, each), __real_calloc(count, each)); }
WRAP(void *, realloc, void *old, size length) { return HEAP(RESIZE, old, length, __real_realloc(old, length)); }
WRAP(void *, reallocarray, void *old, size count, size each) { return HEAP(RESIZE, old, product(count, each), __real_reallocarray(old, count, each)); }
/* Each block is aligned to 16 bytes. */
WRAP(void *, aligned_alloc, size unit, size length) { return unit <= 16 && STATE.use_heap ? STATE.use_heap(RESIZE, 0, length, CALLER) : __real_aligned_alloc(unit, length); }
WRAP(void, free, void *block) { (void)HEAP(FREE, block, 0, (void *)0); }

static char *copy_of(struct call call, const char *text, size most)
{
    size length = text_in(call, text, most);
    char *copy = STATE.use_heap(RESIZE, 0, length + 1, call.caller);
    if (copy)
        ((char *)__memmove_chk(copy, text, length, __roadtest_any_room))[length] = 0;
    return copy;
}

WRAP(char *, strdup, const char *text) { return STATE.use_heap ? copy_of(CALL, text, -1) : __real_strdup(text); }
WRAP(char *, strndup, const char *text, size most) { return STATE.use_heap ? copy_of(CALL, text, most) : __real_strndup(text, most); }

static long line_from(struct call call, char **line, size *room, int end, void *stream)
{
    char *own = 0;
    size own_room = 0;
    if (!STATE.use_heap || !line || !room)
        return __getdelim(line, room, end, stream);
    STATE.called_from = call.caller;
    long length = __getdelim(&own, &own_room, end, stream);
    if (!*line || !*room || (length >= 0 && *room <= (size)length)) {
        *line = STATE.use_heap(RESIZE_FOR_LIBC, *line && *room ? *line : 0, own_room, call.caller);
        *room = own_room;
    }
    uses(call, *line, length + 1, BAD_WRITE);
    __memmove_chk(*line, own, length + 1, __roadtest_any_room);
    __libc_free(own);
    STATE.called_from = 0;
    return length;
}

WRAP(long, getline, char **line, size *room, void *stream) { return line_from(CALL, line, room, '\n', stream); }
WRAP(long, getdelim, char **line, size *room, int end, void *stream) { return line_from(CALL, line, room, end, stream); }
