//===- lame_encode.c - Encode raw 16-bit stereo as MP3 --------------------===//
//
// usage: lame FILE
//
//===----------------------------------------------------------------------===//

#include "lame.h"
#include <stdio.h>

enum { Channels = 2, Frames = 4096 };

int main(int NumArguments, char **Arguments) {
  FILE *Input = NumArguments == 2 ? fopen(Arguments[1], "rb") : NULL;
  if (!Input)
    return 2;
  lame_t Encoder = lame_init();
  if (lame_init_params(Encoder) < 0)
    return 1;
  short Samples[Channels * Frames];
  unsigned char Bytes[4 * Frames];
  size_t Read;
  do {
    Read = fread(Samples, Channels * sizeof *Samples, Frames, Input);
    int Size = Read ? lame_encode_buffer_interleaved(Encoder, Samples, Read,
                                                     Bytes, sizeof Bytes)
                    : lame_encode_flush(Encoder, Bytes, sizeof Bytes);
    if (Size < 0)
      return 1;
    fwrite(Bytes, 1, Size, stdout);
  } while (Read);
}
