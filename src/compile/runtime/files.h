/* Files that a submission makes for itself, such as a log. worker/files.rs keeps them in memory. */

int __open(const char *, int, ...);
void *_IO_fdopen(int, const char *);

#pragma GCC visibility push(hidden)

/* `Request` in worker/files.rs. */
enum request { OPEN, DESCRIBE, REMOVE, RENAME, REDIRECT };
/* Linux's O_ flags. */
enum { TO_READ = 0, TO_WRITE = 01, BOTH_WAYS = 02, MAKING = 0100, IF_NEW = 0200, EMPTYING = 01000, AT_END = 02000 };

static long use_file(enum request request, const void *first, const void *second, void *caller)
{
    if (!STATE.use_file)
        return request == OPEN ? __open(first, (int)(long)second, 0666) : -1;
    STATE.called_from = caller;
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
WEAK void *tmpfile(void) { return open_stream("", "w+", CALLER); }
WEAK int open(const char *name, int flags) { return use_file(OPEN, name, (void *)(long)flags, CALLER); }
WEAK int creat(const char *name) { return use_file(OPEN, name, (void *)(TO_WRITE | MAKING | EMPTYING), CALLER); }
WEAK int access(const char *name) { return use_file(DESCRIBE, name, 0, CALLER); }
WEAK int stat(const char *name, void *about) { return use_file(DESCRIBE, name, about, CALLER); }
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
