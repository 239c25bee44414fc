/* Frames of any supported format: what the samples mean, and where they lie. */
#pragma once

#include "core/image.h"

G_BEGIN_DECLS

#define SCINT_MAX_PLANES 4

typedef enum { SCINT_GREY, SCINT_YUV, SCINT_RGB } ScintModel;

typedef struct {
  int plane;
  int offset, step;     /* bytes: the first sample of a row, and from one to the next */
  int x_shift, y_shift; /* log2 of the subsampling */
} ScintComponent;

typedef struct {
  int width, height;
  ScintModel model;
  ScintSample sample;
  bool big_endian;
  int excess_bits;  /* colour samples: the shift that leaves their top 8 bits */
  int n_components; /* grey; Y, U, V; or R, G, B and perhaps a fourth byte */
  bool has_alpha;
  ScintComponent components[4];
  float red_weight, blue_weight; /* of the YUV matrix */
  bool full_range;
} ScintFormat;

typedef struct {
  size_t offset, stride, row_bytes, rows;
} ScintPlane;

typedef struct {
  size_t size, n_planes;
  ScintPlane planes[SCINT_MAX_PLANES];
} ScintLayout;

typedef struct {
  uint8_t *data[SCINT_MAX_PLANES];
  ptrdiff_t pitch[SCINT_MAX_PLANES];
} ScintPlanes;

typedef struct {
  ScintFormat format;
  ScintPlanes planes;
} ScintPicture;

ScintFormat scint_grey_format(ScintSample sample, int width, int height);
bool scint_format_equal(const ScintFormat *a, const ScintFormat *b);

/* Whether component 0 can be used as a ScintImage where it lies. */
bool scint_format_has_luma_plane(const ScintFormat *format);

/* One unpadded plane. */
ScintLayout scint_tight_layout(size_t row_bytes, size_t rows);
bool scint_layout_equal(const ScintLayout *a, const ScintLayout *b);
ScintPlanes scint_layout_planes(const ScintLayout *layout, uint8_t *base);

/* Whether a GPU kernel could use the rows where they lie, given a well aligned start. */
bool scint_layout_suits_kernels(const ScintLayout *layout);

ScintImage scint_picture_plane(const ScintPicture *picture, int plane);
ScintPicture scint_image_picture(const ScintImage *image);

G_END_DECLS
