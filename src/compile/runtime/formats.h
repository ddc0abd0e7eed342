/* Lets scanf store an int through a pointer to a long, or the reverse, as it does where the two are
   the same size. It is lent a number of the width that it expects, which is copied back afterwards. */

#pragma GCC visibility push(hidden)

enum { MAX_LOANS = 32 };

static struct loans {
    int count;
    struct loan { void *owner; int width, is_signed; union { long wide; int narrow; }; } all[MAX_LOANS];
} __roadtest_loans;

void *__roadtest_lend(void *owner, int width, int is_signed)
{
    if (!owner || __roadtest_loans.count == MAX_LOANS)
        return owner;
    struct loan *loan = &__roadtest_loans.all[__roadtest_loans.count++];
    *loan = (struct loan){owner, width, is_signed};
    FOR_CALLER(loan->wide = width == sizeof(long) ? *(int *)owner : (int)*(long *)owner);
    return &loan->wide;
}

int __roadtest_repay(int result)
{
    while (__roadtest_loans.count) {
        struct loan *loan = &__roadtest_loans.all[--__roadtest_loans.count];
        if (loan->width == sizeof(long))
            FOR_CALLER(*(int *)loan->owner = loan->narrow);
        /* A long that nothing was read into keeps all its bits. */
        else if (result > 0 && (loan->narrow != (int)*(long *)loan->owner || loan->narrow == (int)STATE.junk))
            FOR_CALLER(*(long *)loan->owner = loan->is_signed ? loan->narrow : (long)(unsigned)loan->narrow);
    }
    return result;
}

#pragma GCC visibility pop
