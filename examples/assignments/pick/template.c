/*
 * pick WORD FROM TO
 *
 * Write each line of the file FROM that holds WORD to the file TO, after its number, as in "3: a line".
 * Then print how many there were, as in "2 picked". No line is longer than 100 characters.
 *
 * With other than three arguments, print "Usage: pick WORD FROM TO" on standard error and exit with 1.
 * If FROM cannot be read, print "Cannot read FROM" there, with its name, and exit with 2.
 */
#include <stdio.h>

int main(int argc, char *argv[])
{
    (void)argc;
    (void)argv;
    return 0;
}
