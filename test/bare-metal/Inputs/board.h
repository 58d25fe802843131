// What firmware.c and the start-up code of a board give each other.
#ifndef XPGO_TEST_BOARD_H
#define XPGO_TEST_BOARD_H

#include <stddef.h>

/// Returns 0, or the line of the check that failed.
int firmware(void);

/// Writes a file in the test's folder.
void save(const char *Name, const char *Bytes, size_t Size);

#endif
