// 24 targets come first. Then one more takes every other call, between 16 further ones.
// RUN: %{check-everywhere}
// STORED: dispatch:late=27000..30000 dispatch:=62400
#include "case.h"

// clang-format off
#define EIGHT(X, Row) X(Row##0) X(Row##1) X(Row##2) X(Row##3) X(Row##4) X(Row##5) X(Row##6) X(Row##7)
#define ALL(X) EIGHT(X, a) EIGHT(X, b) EIGHT(X, c) EIGHT(X, d) EIGHT(X, e)
// clang-format on
#define LISTED(Name) Name,

ALL(LEAF)
LEAF(late)
void (*Others[])(void) = {ALL(LISTED)};
// Clang 19 would make a copy of dispatch for a constant argument.
void (*volatile Late)(void) = late;

KEEP void dispatch(void (*Target)(void)) { Target(); }

int main(void) {
  REPEAT(2400) { dispatch(Others[Round % 24]); }
  REPEAT(30000) {
    dispatch(Late);
    dispatch(Others[24 + Round % 16]);
  }
}
