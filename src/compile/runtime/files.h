/* A scenario's files, and those that a submission makes. worker/files.rs keeps them in memory. */

int __open(const char *, int, ...);
void *_IO_fdopen(int, const char *);

#pragma GCC visibility push(hidden)

/* `Request` in worker/files.rs. */
enum request { OPEN, DESCRIBE, REMOVE, RENAME, REDIRECT, READ_INPUT, CLOSE_STANDARD, PROVIDE };
/* Linux's O_ flags. */
enum { TO_READ = 0, TO_WRITE = 01, BOTH_WAYS = 02, MAKING = 0100, IF_NEW = 0200, EMPTYING = 01000, AT_END = 02000 };

/* The course's data files, each under its name in lower case. compile/provided.rs writes the real table. */
WEAK const struct provided { const char *name, *bytes; long length; } __roadtest_provided[1];

/* In whatever folder and letter case, as the student's own machine may have it. */
static const struct provided *provided(const char *path)
{
    const char *name = path;
    for (const char *letter = path; *letter; letter++)
        name = *letter == '/' || *letter == '\\' ? letter + 1 : name;
    const struct provided *volatile table = __roadtest_provided;
    for (const struct provided *file = table; file->name; file++)
        for (int at = 0; file->name[at] == (name[at] >= 'A' && name[at] <= 'Z' ? name[at] + 'a' - 'A' : name[at]); at++)
            if (!name[at])
                return file;
    return 0;
}

static long use_file(enum request request, const void *first, const void *second, void *caller)
{
    if (!STATE.use_file)
        return request == OPEN ? __open(first, (int)(long)second, 0666) : -1;
    STATE.called_from = caller;
    const struct provided *given = request != REDIRECT && first ? provided(first) : 0;
    if (given)
        STATE.use_file(PROVIDE, first, given);
    long answer = STATE.use_file(request, first, second);
    STATE.called_from = 0;
    return answer;
}

static void *open_stream(const char *name, const char *mode, void *caller)
{
    long flags = *mode == 'r' ? TO_READ : TO_WRITE | MAKING | (*mode == 'a' ? AT_END : EMPTYING);
    for (const char *letter = mode; *letter; letter++)
        flags = *letter == '+' ? (flags & ~TO_WRITE) | BOTH_WAYS : *letter == 'x' ? flags | IF_NEW : flags;
    int descriptor = use_file(OPEN, name, (void *)flags, caller);
    return descriptor < 0 ? 0 : _IO_fdopen(descriptor, mode);
}

WEAK void *fopen(const char *name, const char *mode) { return open_stream(name, mode, CALLER); }
WEAK void *fopen64(const char *name, const char *mode) { return open_stream(name, mode, CALLER); }
WEAK void *tmpfile(void) { return open_stream("", "w+", CALLER); }
WEAK int open(const char *name, int flags) { return use_file(OPEN, name, (void *)(long)flags, CALLER); }
WEAK int open64(const char *name, int flags) { return use_file(OPEN, name, (void *)(long)flags, CALLER); }
WEAK int creat(const char *name) { return use_file(OPEN, name, (void *)(TO_WRITE | MAKING | EMPTYING), CALLER); }
WEAK int access(const char *name) { return use_file(DESCRIBE, name, 0, CALLER); }
WEAK int stat(const char *name, void *about) { return use_file(DESCRIBE, name, about, CALLER); }
WEAK int lstat(const char *name, void *about) { return use_file(DESCRIBE, name, about, CALLER); }
WEAK int remove(const char *name) { return use_file(REMOVE, name, 0, CALLER); }
WEAK int unlink(const char *name) { return use_file(REMOVE, name, 0, CALLER); }
WEAK int rename(const char *from, const char *to) { return use_file(RENAME, from, to, CALLER); }
/* A file's name may hold any folders. */
WEAK int mkdir() { return 0; }

WEAK void *freopen(const char *name, const char *mode, void *old)
{
    if (!name)
        return old;
    void *new = open_stream(name, mode, CALLER);
    use_file(REDIRECT, old, new, CALLER);
    return new;
}

#pragma GCC visibility pop
