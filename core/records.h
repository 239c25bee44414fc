/* The packed layout of results, in the host's byte order. Part of the public interface. */
#pragma once

#include <stdint.h>

/* Starts every results buffer. `count` records follow; the bytes after them mean nothing. */
typedef struct {
  uint32_t count;         /* records kept */
  uint32_t found;         /* how many there were before the limit */
  uint32_t record_size;   /* bytes from one record to the next */
  uint32_t width, height; /* of the frame that was measured */
  float low, high;        /* the range of sample values that was used */
  uint32_t reserved;
} ScintResultsHeader;

typedef struct {
  float x, y;     /* pixels of the measured frame; pixel centres are at integers */
  float size;     /* diameter: twice the Gaussian scale */
  float angle;    /* degrees, clockwise from +x; -1: not measured */
  float response; /* the difference of Gaussians, as a share of high - low */
  int32_t octave; /* -1 is the doubled frame */
  int32_t layer;
} ScintKeypoint;

#define SCINT_DESCRIPTOR_SIZE 128

/* What scintextrema descriptors=true gives instead. */
typedef struct {
  ScintKeypoint keypoint;
  uint8_t descriptor[SCINT_DESCRIPTOR_SIZE]; /* by row, then column, then direction */
} ScintDescribedKeypoint;

typedef struct {
  int32_t x, y;
  float value;
  float cx, cy;    /* the centroid */
  float intensity; /* summed above the background, or for minima below it */
} ScintPeak;

typedef struct {
  int32_t left, top, width, height;
  uint32_t area; /* pixels */
  uint32_t reserved;
  double cx, cy; /* the centroid */
} ScintBlob;
