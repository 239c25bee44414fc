#include "core/matrix.h"

typedef struct {
  double at[3];
} Triple;

typedef struct {
  double red, green, blue; /* the weights of luma */
  double black, luma_gain, chroma_gain;
} Coding;

static Coding coding_of(const ScintFormat *format) {
  const double red = format->red_weight, blue = format->blue_weight;
  return format->full_range ? (Coding){red, 1 - red - blue, blue, 0, 1, 0.5}
                            : (Coding){red, 1 - red - blue, blue, 16, 219. / 255, 112. / 255};
}

static Triple to_rgb(const ScintFormat *format, Triple yuv) {
  if (format->model != SCINT_YUV)
    return yuv;
  const Coding k = coding_of(format);
  const double luma = (yuv.at[0] - k.black) / k.luma_gain;
  const double blue = luma + (yuv.at[1] - 128) / k.chroma_gain * (1 - k.blue);
  const double red = luma + (yuv.at[2] - 128) / k.chroma_gain * (1 - k.red);
  return (Triple){{red, (luma - k.red * red - k.blue * blue) / k.green, blue}};
}

static Triple from_rgb(const ScintFormat *format, Triple rgb) {
  if (format->model != SCINT_YUV)
    return rgb;
  const Coding k = coding_of(format);
  const double luma = k.red * rgb.at[0] + k.green * rgb.at[1] + k.blue * rgb.at[2];
  return (Triple){{k.black + luma * k.luma_gain,
                   128 + (rgb.at[2] - luma) * k.chroma_gain / (1 - k.blue),
                   128 + (rgb.at[0] - luma) * k.chroma_gain / (1 - k.red)}};
}

ScintColourMatrix scint_colour_matrix(const ScintFormat *from, const ScintFormat *to) {
  ScintColourMatrix matrix;
  const Triple origin = from_rgb(to, to_rgb(from, (Triple){{0}}));
  for (int column = 0; column < 3; column++) {
    const Triple step =
        from_rgb(to, to_rgb(from, (Triple){{column == 0, column == 1, column == 2}}));
    for (int row = 0; row < 3; row++)
      matrix.rows[row][column] = (int)lrint((step.at[row] - origin.at[row]) * 65536);
    matrix.rows[column][3] = (int)lrint((origin.at[column] + 0.5) * 65536);
  }
  return matrix;
}
