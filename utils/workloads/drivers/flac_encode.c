//===- flac_encode.c - Encode raw 16-bit stereo as FLAC -------------------===//
//
// usage: flac FILE
//
// It encodes as `flac -8 --verify` does, so the decoder runs too.
//
//===----------------------------------------------------------------------===//

#include "FLAC/stream_encoder.h"
#include <stdio.h>

enum { Channels = 2, Frames = 4096 };

static FLAC__StreamEncoderWriteStatus print(const FLAC__StreamEncoder *Encoder,
                                            const FLAC__byte *Bytes,
                                            size_t Size, uint32_t NumSamples,
                                            uint32_t Frame, void *Output) {
  return fwrite(Bytes, 1, Size, Output) == Size
             ? FLAC__STREAM_ENCODER_WRITE_STATUS_OK
             : FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
}

int main(int NumArguments, char **Arguments) {
  FILE *Input = NumArguments == 2 ? fopen(Arguments[1], "rb") : NULL;
  if (!Input)
    return 2;
  FLAC__StreamEncoder *Encoder = FLAC__stream_encoder_new();
  FLAC__stream_encoder_set_compression_level(Encoder, 8);
  FLAC__stream_encoder_set_verify(Encoder, true);
  if (FLAC__stream_encoder_init_stream(Encoder, print, NULL, NULL, NULL,
                                       stdout))
    return 1;
  int16_t Samples[Channels * Frames];
  FLAC__int32 Wide[Channels * Frames];
  size_t Read;
  while ((Read = fread(Samples, Channels * sizeof *Samples, Frames, Input))) {
    for (size_t Index = 0; Index < Channels * Read; ++Index)
      Wide[Index] = Samples[Index];
    if (!FLAC__stream_encoder_process_interleaved(Encoder, Wide, Read))
      return 1;
  }
  return !FLAC__stream_encoder_finish(Encoder);
}
