//===- ethereal_search.c - Search half of Ethereal's test positions -------===//
//
// usage: ethereal HALF DEPTH
//
// HALF is 0 for the even positions, or 1 for the odd ones. This file stands in
// for the engine's UCI front end and its endgame tables.
//
//===----------------------------------------------------------------------===//

#include "src/attacks.h"
#include "src/board.h"
#include "src/evaluate.h"
#include "src/masks.h"
#include "src/search.h"
#include "src/syzygy.h"
#include "src/tbprobe.h"
#include "src/thread.h"
#include "src/transposition.h"
#include "src/uci.h"
#include "src/zobrist.h"
#include <stdio.h>
#include <stdlib.h>

static const char *const Positions[] = {
#include "src/bench.csv"
};

void uciReport(Thread *Threads, int Alpha, int Beta, int Value) {}
void uciReportCurrentMove(Board *Position, uint16_t Move, int Nth, int Depth) {}

unsigned tablebasesProbeWDL(Board *Position, int Depth, int Height) {
  return TB_RESULT_FAILED;
}

int tablebasesProbeDTZ(Board *Position, uint16_t *Best, uint16_t *Ponder) {
  return 0;
}

int main(int NumArguments, char **Arguments) {
  if (NumArguments != 3)
    return 2;
  initAttacks();
  initMasks();
  initEval();
  initSearch();
  initZobrist();
  initTT(2);
  Thread *Threads = createThreadPool(1);
  Limits Limit = {
      .limitedByDepth = 1, .depthLimit = atoi(Arguments[2]), .multiPV = 1};
  size_t NumPositions = sizeof Positions / sizeof *Positions;
  for (size_t Index = atoi(Arguments[1]); Index < NumPositions; Index += 2) {
    Board Position;
    uint16_t Best, Ponder;
    boardFromFEN(&Position, Positions[Index], 0);
    getBestMove(Threads, &Position, &Limit, &Best, &Ponder);
    printf("%u %llu\n", Best,
           (unsigned long long)nodesSearchedThreadPool(Threads));
  }
}
