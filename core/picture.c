#include "core/picture.h"

ScintFormat scint_grey_format(ScintSample sample, int width, int height) {
  return (ScintFormat){.width = width,
                       .height = height,
                       .model = SCINT_GREY,
                       .sample = sample,
                       .n_components = 1,
                       .components = {{.step = scint_sample_size(sample)}}};
}

bool scint_format_equal(const ScintFormat *a, const ScintFormat *b) {
  return a->width == b->width && a->height == b->height && a->model == b->model &&
         a->sample == b->sample && a->big_endian == b->big_endian &&
         a->excess_bits == b->excess_bits && a->has_alpha == b->has_alpha &&
         memcmp(a->components, b->components, sizeof a->components) == 0 &&
         a->red_weight == b->red_weight && a->full_range == b->full_range;
}

bool scint_format_has_luma_plane(const ScintFormat *format) {
  return format->model != SCINT_RGB && !format->big_endian &&
         format->components[0].step == scint_sample_size(format->sample);
}

ScintLayout scint_tight_layout(size_t row_bytes, size_t rows) {
  return (ScintLayout){.size = row_bytes * rows,
                       .n_planes = 1,
                       .planes = {{.stride = row_bytes, .row_bytes = row_bytes, .rows = rows}}};
}

bool scint_layout_equal(const ScintLayout *a, const ScintLayout *b) {
  return a->n_planes == b->n_planes &&
         memcmp(a->planes, b->planes, a->n_planes * sizeof(ScintPlane)) == 0;
}

ScintPlanes scint_layout_planes(const ScintLayout *layout, uint8_t *base) {
  ScintPlanes planes = {};
  for (size_t i = 0; i < layout->n_planes; i++) {
    planes.data[i] = base + layout->planes[i].offset;
    planes.pitch[i] = (ptrdiff_t)layout->planes[i].stride;
  }
  return planes;
}

bool scint_layout_suits_kernels(const ScintLayout *layout) {
  for (size_t i = 0; i < layout->n_planes; i++) {
    const ScintPlane *plane = &layout->planes[i];
    if ((plane->offset | plane->stride) % SCINT_ROW_ALIGNMENT ||
        plane->offset + plane->stride * plane->rows > layout->size)
      return false;
  }
  return true;
}

ScintImage scint_picture_plane(const ScintPicture *picture, int plane) {
  return (ScintImage){picture->planes.data[plane], picture->planes.pitch[plane],
                      picture->format.width, picture->format.height, picture->format.sample};
}

ScintPicture scint_image_picture(const ScintImage *image) {
  return (ScintPicture){scint_grey_format(image->sample, image->width, image->height),
                        {{image->data}, {image->pitch}}};
}
