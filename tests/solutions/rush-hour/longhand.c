// Student ID: 0000001
// A beginner's style in Visual Studio: each direction written out, and one question a line.
#define _CRT_SECURE_NO_WARNINGS
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stdbool.h>

#define SIZE 8
#define EMPTY '.'

typedef struct rushhour {
	char grid[8][10];
	int totalSteps;
} RushHour;

RushHour createPuzzle(const char *fname) {
	RushHour puzzle;
	FILE *fp;
	int i, j;
	puzzle.totalSteps = 0;
	fp = fopen(fname, "r+");
	if (!fp) {
		puts("File not found! Program exit.");
		exit(1);
	}
	for (i = 0; i < SIZE; i++) {
		for (j = 0; j < SIZE; j++) {
			puzzle.grid[i][j] = (char)fgetc(fp);
		}
		puzzle.grid[i][SIZE] = '\0';
		fgetc(fp); // skip the line end
	}
	return puzzle;
}

void printPuzzle(const RushHour rh) {
	int i, j;
	for (i = 0; i < SIZE; i++) {
		for (j = 0; j < SIZE; j++) {
			putchar(rh.grid[i][j]);
		}
		putchar('\n');
	}
	printf("\nYou have moved %d tile(s) so far.\n\n", rh.totalSteps);
}

bool findCarPos(const RushHour rh, int car, int *row, int *col) {
	bool found = false;
	int i, j;
	// Search backwards, so that the last match is the first tile.
	for (j = SIZE - 1; j > 0; j--) {
		for (i = SIZE - 2; i > 0; i--) {
			if (rh.grid[i][j] >= '0' && rh.grid[i][j] - '0' == car) {
				*row = i;
				*col = j;
				found = true;
			}
		}
	}
	return found;
}

// How many tiles a car covers, or 0 if there is no such car.
int carLength(const RushHour *rh, char symbol) {
	int i, j, count = 0;
	for (i = 0; i < SIZE; i++) {
		for (j = 0; j < SIZE; j++) {
			if (rh->grid[i][j] == symbol) {
				count++;
			}
		}
	}
	return count;
}

bool moveCar(RushHour *rh, int car, int step) {
	RushHour copy;
	int r, c, len, i;
	char symbol = (char)(car + '0');
	if (rh == NULL || step == 0 || step > 5 || step < -5) {
		return false;
	}
	if (findCarPos(*rh, car, &r, &c) == false) {
		return false;
	}
	// Move a copy one tile at a time, and keep it only if every tile was free.
	copy = *rh;
	len = carLength(rh, symbol);
	if (copy.grid[r][c + 1] == symbol) {
		for (i = 0; i < step; i++) {
			if (copy.grid[r][c + len] != EMPTY) {
				return false;
			}
			copy.grid[r][c + len] = symbol;
			copy.grid[r][c] = EMPTY;
			c++;
			copy.totalSteps++;
		}
		for (i = 0; i > step; i--) {
			if (copy.grid[r][c - 1] != EMPTY) {
				return false;
			}
			c--;
			copy.grid[r][c] = symbol;
			copy.grid[r][c + len] = EMPTY;
			copy.totalSteps++;
		}
	} else {
		for (i = 0; i < step; i++) {
			if (copy.grid[r + len][c] != EMPTY) {
				return false;
			}
			copy.grid[r + len][c] = symbol;
			copy.grid[r][c] = EMPTY;
			r++;
			copy.totalSteps++;
		}
		for (i = 0; i > step; i--) {
			if (copy.grid[r - 1][c] != EMPTY) {
				return false;
			}
			r--;
			copy.grid[r][c] = symbol;
			copy.grid[r + len][c] = EMPTY;
			copy.totalSteps++;
		}
	}
	*rh = copy;
	return true;
}

bool hasSolvedPuzzle(const RushHour rh) {
	int row, col;
	if (findCarPos(rh, 0, &row, &col) && col == 6) {
		return true;
	}
	return false;
}

int ask(const char *question) {
	char line[40];
	printf("%s", question);
	fgets(line, sizeof line, stdin);
	return atoi(line);
}

void main() {
	char path[500];
	RushHour puzzle;
	bool solved = false;
	printf("*** RUSH HOUR ***\nEnter the file name: ");
	fgets(path, sizeof path, stdin);
	path[strcspn(path, "\n")] = '\0';
	puzzle = createPuzzle(path);
	printPuzzle(puzzle);
	while (!solved) {
		int car = ask("Which car (0-9)? ");
		int step = ask("How far? ");
		if (moveCar(&puzzle, car, step) == false) {
			fprintf(stderr, "You can't do that!\n");
			continue;
		}
		printPuzzle(puzzle);
		solved = hasSolvedPuzzle(puzzle);
	}
	printf("Congratulations!\nTotal: %d\nPress Enter to close.", puzzle.totalSteps);
	getchar();
	exit(0);
}
