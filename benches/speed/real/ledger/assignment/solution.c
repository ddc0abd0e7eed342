/*
 * Ledger: a small bank that reads one command a line, after the prompt "> ".
 *
 *   open NAME                 close NAME              limit NAME AMOUNT
 *   deposit NAME AMOUNT       withdraw NAME AMOUNT    transfer FROM TO AMOUNT
 *   balance NAME              statement NAME          list
 *   interest PERCENT          undo                    summary          quit
 *
 * An amount is up to six digits, and perhaps a point and one or two more. A command's faults are
 * looked for in this order: its word count, its names from the left, its amount, the funds.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ACCOUNTS 8
#define MAX_ENTRIES 1000
#define STATEMENT_LINES 5
#define LINE_SIZE 128

typedef struct {
    char name[LINE_SIZE];
    int number;
    long cents, limit;
} Account;

typedef struct {
    int batch, account;
    const char *kind;
    long change, after;
} Entry;

static Account accounts[MAX_ACCOUNTS];
static int accountCount, lastNumber = 100;
static Entry journal[MAX_ENTRIES];
static int entryCount, batch, settled;

static const char *money(long cents)
{
    static char texts[4][32];
    static int next;
    char *text = texts[next++ % 4];
    sprintf(text, "%s%ld.%02ld", cents < 0 ? "-" : "", labs(cents) / 100, labs(cents) % 100);
    return text;
}

static bool amount(const char *text, long least, long *cents)
{
    size_t whole = strspn(text, "0123456789");
    size_t part = text[whole] == '.' ? strspn(text + whole + 1, "0123456789") : 0;
    if (whole >= 1 && whole <= 6 && part <= 2 && text[whole + (part ? part + 1 : 0)] == '\0') {
        *cents = atol(text) * 100 + (part ? atol(text + whole + 1) * (part == 1 ? 10 : 1) : 0);
        if (*cents >= least)
            return true;
    }
    printf("Error: bad amount %s\n", text);
    return false;
}

static Account *lookUp(const char *name)
{
    for (int i = 0; i < accountCount; i++)
        if (strcmp(accounts[i].name, name) == 0)
            return &accounts[i];
    return NULL;
}

static Account *named(const char *name)
{
    Account *account = lookUp(name);
    if (!account)
        printf("Error: no account for %s\n", name);
    return account;
}

static bool affords(const Account *account, long cents)
{
    long lack = cents - account->cents - account->limit;
    if (lack > 0)
        printf("Error: %s is short by %s\n", account->name, money(lack));
    return lack <= 0;
}

static void report(const Account *account)
{
    printf("%s has %s\n", account->name, money(account->cents));
}

static void post(Account *account, const char *kind, long change)
{
    account->cents += change;
    if (entryCount < MAX_ENTRIES)
        journal[entryCount++] = (Entry){ batch, account->number, kind, change, account->cents };
}

static void openAccount(char **word)
{
    if (lookUp(word[0])) {
        printf("Error: %s already has an account\n", word[0]);
    } else if (accountCount == MAX_ACCOUNTS) {
        puts("Error: the bank is full");
    } else {
        Account *account = &accounts[accountCount++];
        *account = (Account){ .number = ++lastNumber };
        strcpy(account->name, word[0]);
        printf("Opened account %d for %s\n", account->number, account->name);
    }
}

/* Closing an account settles the books: nothing before it can be undone. */
static void closeAccount(char **word)
{
    Account *account = named(word[0]);
    if (!account)
        return;
    if (account->cents < 0) {
        printf("Error: %s owes %s\n", account->name, money(-account->cents));
        return;
    }
    printf("Closed account %d and paid out %s\n", account->number, money(account->cents));
    *account = accounts[--accountCount];
    settled = entryCount;
}

static void setLimit(char **word)
{
    Account *account = named(word[0]);
    long cents;
    if (account && amount(word[1], 0, &cents)) {
        account->limit = cents;
        printf("%s may overdraw by %s\n", account->name, money(cents));
    }
}

static void deposit(char **word)
{
    Account *account = named(word[0]);
    long cents;
    if (account && amount(word[1], 1, &cents)) {
        post(account, "deposit", cents);
        report(account);
    }
}

static void withdraw(char **word)
{
    Account *account = named(word[0]);
    long cents;
    if (account && amount(word[1], 1, &cents) && affords(account, cents)) {
        post(account, "withdrawal", -cents);
        report(account);
    }
}

static void transfer(char **word)
{
    Account *from = named(word[0]), *to = from ? named(word[1]) : NULL;
    long cents;
    if (to && from == to) {
        puts("Error: the accounts are the same");
    } else if (to && amount(word[2], 1, &cents) && affords(from, cents)) {
        post(from, "sent", -cents);
        post(to, "received", cents);
        report(from);
        report(to);
    }
}

static void balance(char **word)
{
    Account *account = named(word[0]);
    if (account)
        printf("%s has %s and can spend %s\n", account->name, money(account->cents),
               money(account->cents + account->limit > 0 ? account->cents + account->limit : 0));
}

/* The account's last five entries, newest first. */
static void statement(char **word)
{
    Account *account = named(word[0]);
    if (!account)
        return;
    printf("Statement of account %d\n", account->number);
    int shown = 0;
    for (int i = entryCount - 1; i >= 0 && shown < STATEMENT_LINES; i--)
        if (journal[i].account == account->number) {
            printf("  %-10s %10s %10s\n", journal[i].kind, money(journal[i].change), money(journal[i].after));
            shown++;
        }
    if (shown == 0)
        puts("  no entries");
}

static int richestFirst(const void *one, const void *other)
{
    const Account *a = one, *b = other;
    return a->cents != b->cents ? (a->cents < b->cents ? 1 : -1) : strcmp(a->name, b->name);
}

static void list(char **word)
{
    (void)word;
    qsort(accounts, (size_t)accountCount, sizeof *accounts, richestFirst);
    for (const Account *a = accounts; a < accounts + accountCount; a++)
        printf("%d %-10s %10s%s\n", a->number, a->name, money(a->cents), a->cents < 0 ? " overdrawn" : "");
    if (accountCount == 0)
        puts("No accounts");
}

/* Savings earn a whole percentage from 1 to 20, and debts cost twice that. Parts of a cent are
   dropped, and nothing is entered where that leaves 0. */
static void interest(char **word)
{
    long rate = strlen(word[0]) <= 2 && !word[0][strspn(word[0], "0123456789")] ? atol(word[0]) : 0;
    if (rate < 1 || rate > 20) {
        printf("Error: bad rate %s\n", word[0]);
        return;
    }
    long paid = 0, charged = 0;
    for (Account *a = accounts; a < accounts + accountCount; a++) {
        long change = a->cents * (a->cents < 0 ? 2 * rate : rate) / 100;
        if (change != 0)
            post(a, change > 0 ? "interest" : "charge", change);
        *(change > 0 ? &paid : &charged) += labs(change);
    }
    printf("Paid %s and charged %s\n", money(paid), money(charged));
}

/* Takes back all the entries of the last command that made any. */
static void undo(char **word)
{
    (void)word;
    if (entryCount == settled) {
        puts("Error: nothing to undo");
        return;
    }
    int last = journal[entryCount - 1].batch, undone = 0;
    for (; entryCount > settled && journal[entryCount - 1].batch == last; undone++) {
        const Entry *entry = &journal[--entryCount];
        for (int i = 0; i < accountCount; i++)
            if (accounts[i].number == entry->account)
                accounts[i].cents -= entry->change;
    }
    printf("Undid %d %s\n", undone, undone == 1 ? "entry" : "entries");
}

static void summary(char **word)
{
    (void)word;
    long savings = 0, debts = 0;
    for (int i = 0; i < accountCount; i++)
        *(accounts[i].cents > 0 ? &savings : &debts) += labs(accounts[i].cents);
    printf("Accounts %d, savings %s, debts %s, net %s\n", accountCount, money(savings), money(debts),
           money(savings - debts));
}

static const struct {
    const char *name;
    int arguments;
    void (*run)(char **word);
} commands[] = {
    { "open", 1, openAccount }, { "close", 1, closeAccount },  { "limit", 2, setLimit },
    { "deposit", 2, deposit },  { "withdraw", 2, withdraw },   { "transfer", 3, transfer },
    { "balance", 1, balance },  { "statement", 1, statement }, { "list", 0, list },
    { "interest", 1, interest }, { "undo", 0, undo },          { "summary", 0, summary },
};

int main(void)
{
    char line[LINE_SIZE];
    while (printf("> "), fgets(line, sizeof line, stdin)) {
        char *word[LINE_SIZE / 2];
        int words = 0;
        for (char *next = strtok(line, " \t\n"); next; next = strtok(NULL, " \t\n"))
            word[words++] = next;
        if (words == 0)
            continue;
        if (strcmp(word[0], "quit") == 0)
            break;
        size_t i = 0, known = sizeof commands / sizeof *commands;
        while (i < known && strcmp(commands[i].name, word[0]) != 0)
            i++;
        batch++;
        if (i == known)
            printf("Error: unknown command %s\n", word[0]);
        else if (words - 1 != commands[i].arguments)
            printf("Error: wrong number of words for %s\n", word[0]);
        else
            commands[i].run(word + 1);
    }
    puts("Goodbye");
    return 0;
}
