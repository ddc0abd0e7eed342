// Assignment 3: bank ledger
// All money is kept in cents so there are no rounding problems.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ACCOUNTS 8
#define MAX_ENTRIES 1000
#define LINE_SIZE 128

struct account {
    char name[LINE_SIZE];
    int id;
    long balance;
    long overdraft;
};

struct entry {
    int id;
    char type[12];
    long amount;
    long balance;
};

struct bank {
    struct account accounts[MAX_ACCOUNTS];
    int numAccounts;
    int nextId;
    struct entry history[MAX_ENTRIES];
    int numEntries;
    int undoSizes[MAX_ENTRIES]; // how many entries each command made
    int numUndos;
};

void formatMoney(long cents, char *text) {
    if (cents < 0) {
        sprintf(text, "-%ld.%02ld", -cents / 100, -cents % 100);
    } else {
        sprintf(text, "%ld.%02ld", cents / 100, cents % 100);
    }
}

void printMoney(const char *before, long cents, const char *after) {
    char text[32];
    formatMoney(cents, text);
    printf("%s%s%s", before, text, after);
}

// returns the cents, or -1 if it is not an amount
long parseMoney(const char *text) {
    long dollars = 0;
    long cents = 0;
    int i = 0;
    while (isdigit(text[i]) && i < 6) {
        dollars = dollars * 10 + (text[i] - '0');
        i++;
    }
    if (i == 0) {
        return -1;
    }
    if (text[i] == '.' && isdigit(text[i + 1])) {
        cents = (text[i + 1] - '0') * 10;
        i += 2;
        if (isdigit(text[i])) {
            cents += text[i] - '0';
            i++;
        }
    }
    if (text[i] != '\0') {
        return -1;
    }
    return dollars * 100 + cents;
}

int findAccount(struct bank *bank, const char *name) {
    for (int i = 0; i < bank->numAccounts; i++) {
        if (strcmp(bank->accounts[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

struct account *getAccount(struct bank *bank, const char *name) {
    int index = findAccount(bank, name);
    if (index == -1) {
        printf("Error: no account for %s\n", name);
        return NULL;
    }
    return &bank->accounts[index];
}

void addEntry(struct bank *bank, struct account *acc, const char *type, long amount) {
    struct entry *e = &bank->history[bank->numEntries];
    acc->balance += amount;
    e->id = acc->id;
    strcpy(e->type, type);
    e->amount = amount;
    e->balance = acc->balance;
    bank->numEntries++;
}

void showBalance(struct account *acc) {
    printf("%s", acc->name);
    printMoney(" has ", acc->balance, "\n");
}

int checkAmount(long amount, const char *text) {
    if (amount <= 0) {
        printf("Error: bad amount %s\n", text);
        return 0;
    }
    return 1;
}

int checkFunds(struct account *acc, long amount) {
    long available = acc->balance + acc->overdraft;
    if (amount > available) {
        printf("Error: %s", acc->name);
        printMoney(" is short by ", amount - available, "\n");
        return 0;
    }
    return 1;
}

void doOpen(struct bank *bank, const char *name) {
    if (findAccount(bank, name) >= 0) {
        printf("Error: %s already has an account\n", name);
        return;
    }
    if (bank->numAccounts >= MAX_ACCOUNTS) {
        printf("Error: the bank is full\n");
        return;
    }
    struct account *acc = &bank->accounts[bank->numAccounts];
    strcpy(acc->name, name);
    acc->id = bank->nextId++;
    acc->balance = 0;
    acc->overdraft = 0;
    bank->numAccounts++;
    printf("Opened account %d for %s\n", acc->id, name);
}

void doClose(struct bank *bank, const char *name) {
    struct account *acc = getAccount(bank, name);
    if (acc == NULL) return;
    if (acc->balance < 0) {
        printf("Error: %s", name);
        printMoney(" owes ", -acc->balance, "\n");
        return;
    }
    printf("Closed account %d", acc->id);
    printMoney(" and paid out ", acc->balance, "\n");
    int pos = findAccount(bank, name);
    while (pos < bank->numAccounts - 1) {
        bank->accounts[pos] = bank->accounts[pos + 1];
        pos++;
    }
    bank->numAccounts--;
    bank->numUndos = 0; // cannot undo past a close
}

void doLimit(struct bank *bank, const char *name, const char *text) {
    struct account *acc = getAccount(bank, name);
    if (acc == NULL) return;
    long limit = parseMoney(text);
    if (limit < 0) {
        printf("Error: bad amount %s\n", text);
        return;
    }
    acc->overdraft = limit;
    printf("%s", name);
    printMoney(" may overdraw by ", limit, "\n");
}

void doDeposit(struct bank *bank, const char *name, const char *text) {
    struct account *acc = getAccount(bank, name);
    long amount = parseMoney(text);
    if (acc == NULL || !checkAmount(amount, text)) return;
    addEntry(bank, acc, "deposit", amount);
    showBalance(acc);
}

void doWithdraw(struct bank *bank, const char *name, const char *text) {
    struct account *acc = getAccount(bank, name);
    long amount = parseMoney(text);
    if (acc == NULL || !checkAmount(amount, text) || !checkFunds(acc, amount)) return;
    addEntry(bank, acc, "withdrawal", -amount);
    showBalance(acc);
}

void doTransfer(struct bank *bank, const char *fromName, const char *toName, const char *text) {
    struct account *from = getAccount(bank, fromName);
    if (from == NULL) return;
    struct account *to = getAccount(bank, toName);
    if (to == NULL) return;
    if (from == to) {
        printf("Error: the accounts are the same\n");
        return;
    }
    long amount = parseMoney(text);
    if (!checkAmount(amount, text) || !checkFunds(from, amount)) return;
    addEntry(bank, from, "sent", -amount);
    addEntry(bank, to, "received", amount);
    showBalance(from);
    showBalance(to);
}

void doBalance(struct bank *bank, const char *name) {
    struct account *acc = getAccount(bank, name);
    if (acc == NULL) return;
    long spend = acc->balance + acc->overdraft;
    if (spend < 0) spend = 0;
    printf("%s", name);
    printMoney(" has ", acc->balance, "");
    printMoney(" and can spend ", spend, "\n");
}

void doStatement(struct bank *bank, const char *name) {
    char amount[32], balance[32];
    int printed = 0;
    struct account *acc = getAccount(bank, name);
    if (acc == NULL) return;
    printf("Statement of account %d\n", acc->id);
    for (int i = bank->numEntries - 1; i >= 0; i--) {
        if (bank->history[i].id == acc->id && printed < 5) {
            formatMoney(bank->history[i].amount, amount);
            formatMoney(bank->history[i].balance, balance);
            printf("  %-10s %10s %10s\n", bank->history[i].type, amount, balance);
            printed++;
        }
    }
    if (printed == 0) printf("  no entries\n");
}

int comesBefore(struct account *a, struct account *b) {
    if (a->balance == b->balance) {
        return strcmp(a->name, b->name) < 0;
    }
    return a->balance > b->balance;
}

void doList(struct bank *bank) {
    int done[MAX_ACCOUNTS] = {0};
    char text[32];
    if (bank->numAccounts == 0) printf("No accounts\n");
    // pick the best one that has not been printed yet
    for (int n = 0; n < bank->numAccounts; n++) {
        int best = -1;
        for (int i = 0; i < bank->numAccounts; i++) {
            if (!done[i] && (best == -1 || comesBefore(&bank->accounts[i], &bank->accounts[best]))) {
                best = i;
            }
        }
        done[best] = 1;
        formatMoney(bank->accounts[best].balance, text);
        printf("%d %-10s %10s", bank->accounts[best].id, bank->accounts[best].name, text);
        if (bank->accounts[best].balance < 0) printf(" overdrawn");
        printf("\n");
    }
}

void doInterest(struct bank *bank, const char *text) {
    long paid = 0;
    long charged = 0;
    int rate = atoi(text);
    int valid = strlen(text) <= 2;
    for (int i = 0; text[i] != '\0'; i++) {
        if (!isdigit(text[i])) valid = 0;
    }
    if (!valid || rate < 1 || rate > 20) {
        printf("Error: bad rate %s\n", text);
        return;
    }
    for (int i = 0; i < bank->numAccounts; i++) {
        struct account *acc = &bank->accounts[i];
        long gain = acc->balance * rate / 100;
        long fee = -acc->balance * rate * 2 / 100;
        if (gain > 0) {
            addEntry(bank, acc, "interest", gain);
            paid += gain;
        } else if (fee > 0) {
            addEntry(bank, acc, "charge", -fee);
            charged += fee;
        }
    }
    printMoney("Paid ", paid, "");
    printMoney(" and charged ", charged, "\n");
}

void doUndo(struct bank *bank) {
    if (bank->numUndos == 0) {
        printf("Error: nothing to undo\n");
        return;
    }
    bank->numUndos--;
    int size = bank->undoSizes[bank->numUndos];
    for (int n = 0; n < size; n++) {
        bank->numEntries--;
        struct entry last = bank->history[bank->numEntries];
        for (int i = 0; i < bank->numAccounts; i++) {
            if (bank->accounts[i].id == last.id) {
                bank->accounts[i].balance -= last.amount;
            }
        }
    }
    if (size == 1) {
        printf("Undid 1 entry\n");
    } else {
        printf("Undid %d entries\n", size);
    }
}

void doSummary(struct bank *bank) {
    long savings = 0;
    long debts = 0;
    for (int i = 0; i < bank->numAccounts; i++) {
        if (bank->accounts[i].balance >= 0) {
            savings += bank->accounts[i].balance;
        } else {
            debts -= bank->accounts[i].balance;
        }
    }
    printf("Accounts %d", bank->numAccounts);
    printMoney(", savings ", savings, "");
    printMoney(", debts ", debts, "");
    printMoney(", net ", savings - debts, "\n");
}

int wordsAre(int count, int wanted, const char *cmd) {
    if (count != wanted) {
        printf("Error: wrong number of words for %s\n", cmd);
    }
    return count == wanted;
}

int main(void) {
    struct bank bank;
    char line[LINE_SIZE];
    char cmd[LINE_SIZE], a[LINE_SIZE], b[LINE_SIZE], c[LINE_SIZE], extra[LINE_SIZE];

    bank.numAccounts = 0;
    bank.nextId = 101;
    bank.numEntries = 0;
    bank.numUndos = 0;

    while (1) {
        printf("> ");
        if (fgets(line, LINE_SIZE, stdin) == NULL) break;
        int count = sscanf(line, "%s %s %s %s %s", cmd, a, b, c, extra);
        if (count < 1) continue;

        int entriesBefore = bank.numEntries;
        if (strcmp(cmd, "quit") == 0) {
            break;
        } else if (strcmp(cmd, "open") == 0) {
            if (wordsAre(count, 2, cmd)) doOpen(&bank, a);
        } else if (strcmp(cmd, "close") == 0) {
            if (wordsAre(count, 2, cmd)) doClose(&bank, a);
        } else if (strcmp(cmd, "limit") == 0) {
            if (wordsAre(count, 3, cmd)) doLimit(&bank, a, b);
        } else if (strcmp(cmd, "deposit") == 0) {
            if (wordsAre(count, 3, cmd)) doDeposit(&bank, a, b);
        } else if (strcmp(cmd, "withdraw") == 0) {
            if (wordsAre(count, 3, cmd)) doWithdraw(&bank, a, b);
        } else if (strcmp(cmd, "transfer") == 0) {
            if (wordsAre(count, 4, cmd)) doTransfer(&bank, a, b, c);
        } else if (strcmp(cmd, "balance") == 0) {
            if (wordsAre(count, 2, cmd)) doBalance(&bank, a);
        } else if (strcmp(cmd, "statement") == 0) {
            if (wordsAre(count, 2, cmd)) doStatement(&bank, a);
        } else if (strcmp(cmd, "list") == 0) {
            if (wordsAre(count, 1, cmd)) doList(&bank);
        } else if (strcmp(cmd, "interest") == 0) {
            if (wordsAre(count, 2, cmd)) doInterest(&bank, a);
        } else if (strcmp(cmd, "undo") == 0) {
            if (wordsAre(count, 1, cmd)) doUndo(&bank);
        } else if (strcmp(cmd, "summary") == 0) {
            if (wordsAre(count, 1, cmd)) doSummary(&bank);
        } else {
            printf("Error: unknown command %s\n", cmd);
        }
        if (bank.numEntries > entriesBefore) {
            bank.undoSizes[bank.numUndos] = bank.numEntries - entriesBefore;
            bank.numUndos++;
        }
    }
    printf("Goodbye\n");
    return 0;
}
