#include <stdbool.h>
#include <string.h>

bool isBalanced(const char *text)
{
    char kept[64] = "", *at;
    for (int n = 0; *text; text++)
        if (strchr("()[]{}", *text)) kept[n++] = *text;
    while ((at = strstr(kept, "()")) || (at = strstr(kept, "[]")) || (at = strstr(kept, "{}")))
        memmove(at, at + 2, strlen(at + 2) + 1);
    return !*kept;
}

int command(const char *word)
{
    static const struct { char name[6]; int code; } all[] = {{"quit", -1}, {"west", 4}, {"south", 3}, {"east", 2}, {"north", 1}};
    for (int i = 0; i < 5; i++)
        if (strlen(word) == strlen(all[i].name) && !memcmp(word, all[i].name, strlen(word))) return all[i].code;
    return 0;
}

bool passesLuhn(const char *digits)
{
    int sum = 0, n = strlen(digits);
    for (int i = 0; i < n; i++) {
        int value = (digits[n - 1 - i] - '0') << i % 2;
        sum += value / 10 + value % 10;
    }
    return !(sum % 10);
}

bool calculate(int left, char op, int right, int *result)
{
    if (op == '-') return calculate(left, '+', -right, result);
    if (op == '+') *result = right + left;
    else if (op == '*') *result = right * left;
    else if (op == '/' && right != 0) *result = (int)((double)left / right);
    else return false;
    return true;
}
