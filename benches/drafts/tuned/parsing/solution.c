#include <stdbool.h>
#include <string.h>

#define DEPTH 64

/* Whether each of ( [ { is closed in the right order. Other characters do not count. A text has under 64 characters. */
bool isBalanced(const char *text)
{
    char open[DEPTH];
    int depth = 0;
    for (; *text; text++) {
        if (*text == '(' || *text == '[' || *text == '{') {
            open[depth++] = *text;
        } else if (*text == ')' || *text == ']' || *text == '}') {
            if (depth == 0)
                return false;
            char last = open[--depth];
            if ((*text == ')' && last != '(') || (*text == ']' && last != '[') || (*text == '}' && last != '{'))
                return false;
        }
    }
    return depth == 0;
}

/* Return 1 for "north", 2 for "east", 3 for "south", 4 for "west", -1 for "quit" and 0 for anything else. */
int command(const char *word)
{
    const char *names[] = {"north", "east", "south", "west"};
    if (strcmp(word, "quit") == 0)
        return -1;
    for (int i = 0; i < 4; i++)
        if (strcmp(word, names[i]) == 0)
            return i + 1;
    return 0;
}

/* Whether a string of digits passes Luhn's check. */
bool passesLuhn(const char *digits)
{
    int sum = 0, doubles = 0;
    for (int i = (int)strlen(digits) - 1; i >= 0; i--) {
        int digit = digits[i] - '0';
        if (doubles) {
            digit *= 2;
            if (digit > 9)
                digit -= 9;
        }
        sum += digit;
        doubles = !doubles;
    }
    return sum % 10 == 0;
}

/* Apply + - * or /. Return false, and store nothing, for another operator or a division by 0. */
bool calculate(int left, char op, int right, int *result)
{
    switch (op) {
    case '+': *result = left + right; return true;
    case '-': *result = left - right; return true;
    case '*': *result = left * right; return true;
    case '/':
        if (right == 0)
            return false;
        *result = left / right;
        return true;
    }
    return false;
}
