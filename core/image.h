/* A view of one plane of grey samples. */
#pragma once

#include "core/common.h"

#define SCINT_MAX_SIDE 32768

/* On a GPU, rows start on multiples of this and may be read, never written, up to the pitch. */
#define SCINT_ROW_ALIGNMENT 16

typedef enum { SCINT_U8, SCINT_U16, SCINT_F32, SCINT_F64 } ScintSample;

/* Runs a statement with `name` as a constant equal to `sample`, so that it is compiled for each. */
#define SCINT_WITH_SAMPLE(sample, name, ...)                                                       \
  do {                                                                                             \
    switch (sample) {                                                                              \
      SCINT_CONSTANT_CASE(ScintSample, SCINT_U8, name, __VA_ARGS__)                                \
      SCINT_CONSTANT_CASE(ScintSample, SCINT_U16, name, __VA_ARGS__)                               \
      SCINT_CONSTANT_CASE(ScintSample, SCINT_F32, name, __VA_ARGS__)                               \
      SCINT_CONSTANT_CASE(ScintSample, SCINT_F64, name, __VA_ARGS__)                               \
    }                                                                                              \
  } while (0)
#define SCINT_CONSTANT_CASE(Type, constant, name, ...)                                             \
  case constant: {                                                                                 \
    const Type name = constant;                                                                    \
    __VA_ARGS__;                                                                                   \
  } break;

typedef struct {
  uint8_t *data;
  ptrdiff_t pitch; /* bytes */
  int width, height;
  ScintSample sample;
} ScintImage;

SCINT_INLINE int scint_sample_size(ScintSample sample) {
  return 1 << sample;
}
SCINT_INLINE bool scint_sample_is_float(ScintSample sample) {
  return sample >= SCINT_F32;
}
SCINT_INLINE int scint_integer_max(ScintSample sample) {
  return sample == SCINT_U8 ? 255 : 65535;
}

SCINT_INLINE float scint_sample_bound(ScintSample sample, bool upper) {
  return scint_sample_is_float(sample) ? (upper ? INFINITY : -INFINITY)
         : upper                       ? (float)scint_integer_max(sample)
                                       : 0;
}

/* The pitch of the images that we allocate: whole cache lines. */
SCINT_INLINE size_t scint_pitch_for(size_t row_bytes) {
  return scint_round_up(row_bytes, 128);
}

SCINT_INLINE uint8_t *scint_image_row(const ScintImage *image, int y) {
  return image->data + y * image->pitch;
}

SCINT_INLINE ScintImage scint_image_part(ScintImage image, int left, int top, int width,
                                         int height) {
  const ScintImage part = {scint_image_row(&image, top) +
                               (ptrdiff_t)left * scint_sample_size(image.sample),
                           image.pitch, width, height, image.sample};
  return part;
}

SCINT_INLINE float scint_load_sample(const uint8_t *row, ScintSample sample, int x) {
  switch (sample) {
  case SCINT_U8:
    return row[x];
  case SCINT_U16:
    return ((const uint16_t *)row)[x];
  case SCINT_F32:
    return ((const float *)row)[x];
  default:
    return (float)((const double *)row)[x];
  }
}

/* The value must be one that the type holds. */
SCINT_INLINE void scint_store_sample(uint8_t *row, ScintSample sample, int x, float value) {
  if (sample == SCINT_U8)
    row[x] = (uint8_t)value;
  else if (sample == SCINT_U16)
    ((uint16_t *)row)[x] = (uint16_t)value;
  else
    ((float *)row)[x] = value;
}

SCINT_INLINE float scint_image_at(const ScintImage *image, int x, int y) {
  return scint_load_sample(scint_image_row(image, y), image->sample, x);
}

/* Whether a sample is a measurement: finite, and not the detector's flag value. */
SCINT_INLINE bool scint_is_valid(float value, float invalid) {
  return fabsf(value) < INFINITY && value != invalid;
}

/* Unpadded and undefined; to be freed with g_free. */
static inline bool scint_host_image(ScintImage *image, ScintSample sample, int width, int height,
                                    GError **error) {
  const size_t pitch = (size_t)width * scint_sample_size(sample);
  const ScintImage made = {(uint8_t *)g_try_malloc(pitch * height), (ptrdiff_t)pitch, width, height,
                           sample};
  *image = made;
  return made.data || SCINT_NO_MEMORY(error);
}
