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
#include <stdio.h>
#include <string.h>

#define MAX_ACCOUNTS 8
#define MAX_ENTRIES 1000
#define STATEMENT_LINES 5
#define LINE_SIZE 128

int main(void)
{
    /* Read and carry out commands until "quit" or the end of the input. */
    return 0;
}
