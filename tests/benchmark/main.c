/* scint-benchmark [PATTERN]: prints a table of the cases whose line matches the regular expression.
 * One that says "sweep" adds every size of mask. SCINT_BACKEND chooses the back end, and
 * SCINT_PHOTO the picture for the keypoint cases. */
#include <glib/gstdio.h>
#include <gst/app/app.h>

#include "tests/benchmark/feed.h"
#include "tests/benchmark/peers.h"
#include "tests/oracles/oracles.h"
#include "tests/support/scans.h"

typedef enum { NOISE, PHOTO, RINGS, SPIRAL, SPOTS, PITS, BLANK, FULL } Content;

typedef struct {
  const char *elements;
  const SampleType *type;
  int width, height;
  Origin origin;
  bool sink_reads;
  Content content;
  const Grid *npp_mask; /* NPP erodes by this too */
  const char *format;   /* for colour, whose bytes are a wider u8 frame's */
  Turn turn;
} Case;

static const char *pattern = "";

static Grid *load_photo(const char *path, int width, int height) {
  g_autoptr(GstElement) pipeline =
      gst_parse_launch("filesrc name=file ! decodebin ! videoconvert ! videoscale ! capsfilter "
                       "name=size ! appsink name=sink",
                       NULL);
  g_autofree char *text = frame_caps("GRAY8", width, height);
  g_autoptr(GstCaps) caps = gst_caps_from_string(text);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(gst_object_ref_sink(pipeline), "sink");
  gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "file::location", path, "size::caps", caps, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 10 * GST_SECOND);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  if (!sample)
    g_error("%s is not a picture that GStreamer can read", path);
  Grid *grid = grid_new(width, height);
  GstMapInfo map;
  gst_buffer_map(gst_sample_get_buffer(sample), &map, GST_MAP_READ);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      AT(grid, x, y) = map.data[y * GST_ROUND_UP_4(width) + x];
  gst_buffer_unmap(gst_sample_get_buffer(sample), &map);
  return grid;
}

/* 5,000 of them at 4K, on noise. */
static Grid *spot_scene(GRand *rand, int width, int height, double amplitude) {
  Grid *grid = noise_grid(rand, width, height, 2000, 20);
  for (int y = 20; y < height; y += 43)
    for (int x = 19; x < width - 19; x += 38)
      add_spot(grid, x + g_rand_double_range(rand, -5, 5), y + g_rand_double_range(rand, -5, 5),
               amplitude * g_rand_double_range(rand, 0.5, 1), 1.5);
  return grid;
}

static Grid *make_content(const Case *c, GRand *rand) {
  const char *path = g_getenv("SCINT_PHOTO");
  if (c->format)
    return random_grid(rand, U8, c->width,
                       (int)(video_info(c->format, c->width, c->height).size / c->width));
  switch (c->content) {
  case PHOTO:
    return path ? load_photo(path, c->width, c->height) : blob_scene(rand, c->width, c->height);
  case RINGS:
    return ring_scene(rand, c->width, c->height, 5000);
  case SPIRAL:
    return degenerate_mask(3, c->width, c->height);
  case SPOTS:
  case PITS:
    return spot_scene(rand, c->width, c->height, c->content == SPOTS ? 1500 : -1500);
  case BLANK:
  case FULL:
    return degenerate_mask(c->content == FULL, c->width, c->height);
  default:
    return random_grid(rand, c->type, c->width, c->height);
  }
}

/* Successive cases often share their frame, which is slow to make. */
static GstBuffer *frame_for(const Case *c) {
  static Case last;
  static GstBuffer *frame;
  if (last.type == c->type && last.width == c->width && last.height == c->height &&
      last.content == c->content && last.format == c->format)
    return frame;
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  g_autoptr(Grid) grid = make_content(c, rand);
  gst_clear_buffer(&frame);
  last = *c;
  return frame = frame_from_grid(grid, c->type, DEFAULT_STRIDE);
}

static double time_npp(const Case *c, const PeerFrame *frame) {
  const Grid *shape = c->npp_mask;
  g_autofree guint8 *mask = g_malloc(grid_count(shape));
  for (size_t i = 0; i < grid_count(shape); i++)
    mask[i] = shape->values[i] != 0;
  return time_npp_erode(frame, memchr(mask, 0, grid_count(shape)) ? mask : NULL, shape->width);
}

static void print_cell(double value) {
  if (value > 0)
    g_print(" %.1f |", value);
  else
    g_print(" |");
}

static void run(Case c) {
  static const char *const origins[] = {"device", "pinned", "host"};
  static const char *const contents[] = {"",       " photo", " rings", " spiral",
                                         " spots", " pits",  " blank", " full"};
  static const char *const types[] = {"u8", "u16", "f32", "f64"};
  g_autofree char *label =
      g_strdup_printf("| `%.*s` | %d x %d %s%s | %s%s |", strstr(c.elements, "mask=") ? 40 : 200,
                      c.elements, c.width, c.height, c.format ? c.format : types[c.type - U8],
                      contents[c.content], origins[c.origin], c.sink_reads ? ", read" : "");
  if (!g_regex_match_simple(pattern, label, 0, 0))
    return;
  GstBuffer *frame = frame_for(&c);
  g_autofree char *caps = frame_caps(c.format ? c.format : c.type->format, c.width, c.height);
  const Timing ours = time_elements(c.elements, frame, caps, c.origin, c.sink_reads, c.turn);

  GstMapInfo map;
  gst_buffer_map(frame, &map, GST_MAP_READ);
  const PeerFrame peer = {map.data, c.width, c.format ? (int)(map.size / c.width) : c.height,
                          c.type->size};
  const bool compare = g_strcmp0(g_getenv("SCINT_BACKEND"), "cpu") != 0 && c.origin == FROM_DEVICE;
  const double npp = compare && c.npp_mask ? time_npp(&c, &peer) : 0;
  g_print("%s", label);
  print_cell(ours.each);
  print_cell(compare ? time_copy(&peer) : 0);
  print_cell(npp);
  print_cell(npp / ours.each);
  print_cell(ours.median_delay);
  print_cell(ours.worst_delay);
  print_cell(ours.device_megabytes);
  g_print("\n");
  gst_buffer_unmap(frame, &map);
}

/* NPP takes seconds over larger masks. */
#define LARGEST_FOR_NPP 63

static void run_erosion(const SampleType *type, int width, int height, const char *shape,
                        int size) {
  g_autofree char *element = g_strdup_printf("scintmorph shape=%s size=%d", shape, size);
  g_autoptr(Grid) mask = size <= LARGEST_FOR_NPP ? oracle_mask(shape, size, size) : NULL;
  run((Case){element, type, width, height, .npp_mask = mask});
}

static void run_typed(const char *name, int size) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(2);
  g_autoptr(Grid) mask = grid_new(size, size);
  g_autoptr(GString) element = g_string_new(NULL);
  g_string_printf(element, "scintmorph name=%s%d mask=", name, size);
  for (int i = 0; i < size * size; i++) {
    const int x = i % size - size / 2, y = i / size - size / 2;
    mask->values[i] = g_str_equal(name, "ring")
                          ? fabs(hypot(x, y) - size * 0.45) < size * 0.05 + 0.3
                          : g_rand_boolean(rand);
    g_string_append_printf(element, "%s%d", i && i % size == 0 ? "," : "", (int)mask->values[i]);
  }
  run((Case){element->str, U16, 3840, 2160, .npp_mask = size <= LARGEST_FOR_NPP ? mask : NULL});
}

static void run_masks(void) {
  for (int size = 7; size <= 255; size = 2 * size + 1) {
    run_typed("random", size);
    run_typed("ring", size);
    run_erosion(U16, 3840, 2160, "cross", size);
    for (int angle = 10; angle < 90; angle += 35) {
      g_autofree char *element =
          g_strdup_printf("scintmorph shape=line size=%d angle=%d", size, angle);
      g_autoptr(Grid) mask = size <= 31 ? oracle_line(size, angle) : NULL;
      run((Case){element, U16, 3840, 2160, .npp_mask = mask});
    }
  }
}

static void run_compounds(void) {
  const char *masks[] = {"size=3", "size=5", "shape=ellipse size=5", "size=15"};
  const char *ops[] = {"erode", "open", "gradient", "tophat"};
  for (const SampleType *type = U8; type <= F32; type++)
    for (size_t i = 0; i < G_N_ELEMENTS(masks) * G_N_ELEMENTS(ops); i++) {
      g_autofree char *element = g_strdup_printf("scintmorph op=%s %s", ops[i % 4], masks[i / 4]);
      run((Case){element, type, 3840, 2160, .origin = FROM_DEVICE});
    }
}

static void run_regions(void) {
  const char *lines[] = {"scintroi",
                         "scintdartmask",
                         "scintdartsmooth",
                         "scintdartmask radius=5",
                         "scintdartsmooth radius=5",
                         "scintgeodesic"};
  for (const SampleType *type = U8; type <= F32; type++)
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
      run((Case){lines[i], type, 3840, 2160, .content = RINGS});
  run((Case){"scintgeodesic op=clear-border", U8, 3840, 2160, .content = RINGS});
  run((Case){"scintgeodesic", U8, 3840, 2160, .content = SPIRAL});
  run((Case){"scintgeodesic", U8, 3840, 2160, .content = PHOTO});
  run((Case){"scintgeodesic op=h-maxima h=20", U8, 3840, 2160, .content = PHOTO});
}

/* Only on request. */
static void run_every_size(void) {
  for (int i = 4; i < 2 * 256; i++) {
    g_autofree char *element = g_strdup_printf("scintmorph name=sweep shape=%s size=%d",
                                               i % 2 ? "ellipse" : "rect", i / 2);
    g_autoptr(Grid) mask = i / 2 < 16 || i / 2 % 16 == 15
                               ? oracle_mask(i % 2 ? "ellipse" : "rect", i / 2, i / 2)
                               : NULL;
    run((Case){element, U16, 3840, 2160,
               .npp_mask = i % 2 && i / 2 > LARGEST_FOR_NPP ? NULL : mask});
  }
}

static void run_morphology(void) {
  const int sizes[] = {3, 7, 15, 31, 63, 127, 255};
  for (const SampleType *type = U8; type <= F32; type++)
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes); i++)
      run_erosion(type, 3840, 2160, i < G_N_ELEMENTS(sizes) ? "rect" : "ellipse",
                  sizes[i % G_N_ELEMENTS(sizes)]);
  const char *tophat = "scintmorph op=tophat shape=ellipse size=31";
  for (Origin origin = FROM_DEVICE; origin <= FROM_HOST; origin++)
    run((Case){tophat, U16, 3840, 2160, .origin = origin});
  run((Case){"scintmorph op=tophat shape=ellipse size=31 ! queue", U16, 3840, 2160, FROM_PINNED,
             .sink_reads = true});
  run_erosion(F64, 3840, 2160, "rect", 15);
  run_erosion(F64, 3840, 2160, "ellipse", 15);
  run((Case){"scintmorph size=15", U8, 3840, 2160, .format = "RGBA"});
  const int frames[][2] = {{320, 240}, {1367, 769}, {1920, 1080}, {7680, 4320}};
  for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
    run_erosion(U16, frames[i][0], frames[i][1], "rect", 10);
    run_erosion(U16, frames[i][0], frames[i][1], "ellipse", 21);
  }
}

/* As a stream, then one frame at a time, and perhaps as text. */
static void run_analysis(Case c, bool as_text) {
  const char *endings[] = {" ! queue", "", " ! queue ! scintresults"}, *elements = c.elements;
  for (int i = 0; i < 2 + as_text; i++) {
    g_autofree char *line = g_strconcat(elements, endings[i], NULL);
    c.elements = line;
    c.sink_reads = true;
    run(c);
  }
}

static void run_extrema(void) {
  const int frames[][2] = {{1920, 1080}, {640, 480}, {3840, 2160}};
  const char *lines[] = {"scintextrema upscale=none", "scintextrema upscale=none descriptors=true",
                         "scintextrema", "scintextrema descriptors=true"};
  for (size_t i = 0; i < G_N_ELEMENTS(frames); i++)
    for (size_t k = 0; k < G_N_ELEMENTS(lines); k++)
      run_analysis((Case){lines[k], U8, frames[i][0], frames[i][1], .content = PHOTO}, i == 0);
  run_analysis((Case){lines[1], U8, 1920, 1080, FROM_HOST, .content = PHOTO}, false);
  run((Case){"scintextrema upscale=none ! scintoverlay", U8, 1920, 1080, .content = PHOTO});
  run_analysis((Case){lines[1], U16, 1920, 1080, .content = PHOTO}, false);
  run_analysis((Case){lines[1], U8, 1920, 1080, .content = BLANK}, false);
  run_analysis((Case){lines[1], U8, 1920, 1080, .content = NOISE}, false);
}

static void run_inspection(void) {
  const char *inspect = "scintkeep ! scintmorph op=blackhat shape=ellipse size=31 ! scintthreshold "
                        "! scintblobs min-area=12";
  const char *thresholds[] = {"scintthreshold", "scintthreshold method=otsu",
                              "scintthreshold value=100"};
  const Case scenes[] = {
      {NULL, U16, 3840, 2160, .content = SPOTS}, {NULL, F32, 3840, 2160, .content = SPOTS},
      {NULL, U16, 640, 480, .content = SPOTS},   {NULL, U16, 3840, 2160, .content = NOISE},
      {NULL, U16, 3840, 2160, .content = BLANK}, {NULL, U8, 3840, 2160, .content = PHOTO}};
  for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
    Case c = scenes[i];
    for (int k = 0; k < 2; k++) {
      c.elements = k ? "scintpeaks" : "scintpeaks min-distance=7";
      run_analysis(c, i + k == 0);
    }
    for (size_t k = 0; k < G_N_ELEMENTS(thresholds); k++) {
      c.elements = thresholds[k];
      run(c);
    }
  }
  run_analysis((Case){"scintpeaks sigma=0 min-distance=1", U8, 3840, 2160, .content = NOISE},
               false);
  run_analysis((Case){"scintthreshold value=127 ! scintblobs", U8, 3840, 2160, .content = NOISE},
               false);
  run_analysis((Case){"scintthreshold value=127 ! scintblobs connectivity=4", U8, 3840, 2160,
                      .content = NOISE},
               false);
  const Content masks[] = {RINGS, BLANK, FULL, SPIRAL};
  for (size_t i = 0; i < G_N_ELEMENTS(masks); i++)
    run_analysis((Case){"scintblobs", U8, 3840, 2160, .content = masks[i]}, i == 0);
  run_analysis((Case){"scintblobs", U8, 640, 480, .content = RINGS}, false);
  for (Origin origin = FROM_DEVICE; origin <= FROM_HOST; origin++)
    run_analysis((Case){inspect, U16, 3840, 2160, origin, .content = PITS}, true);
  run_analysis((Case){inspect, U16, 1920, 1080, FROM_HOST, .content = PITS}, true);
}

/* The path of a new temporary TIFF. */
static char *flat_file(int width, int height) {
  char *path = NULL;
  g_close(g_file_open_tmp("flat-XXXXXX.tif", &path, NULL), NULL);
  g_autofree char *line =
      g_strdup_printf("videotestsrc pattern=white num-buffers=1 ! "
                      "video/x-raw,format=GRAY16_LE,width=%d,height=%d ! scinttiffsink location=%s",
                      width, height, path);
  g_autoptr(GstElement) pipeline = gst_object_ref_sink(gst_parse_launch(line, NULL));
  play_to_the_end(pipeline);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return path;
}

static void run_flat_field(void) {
  const char *inspect = " ! scintmorph op=tophat shape=ellipse size=31 ! scintthreshold ! "
                        "scintblobs min-area=4 ! queue ! scintresults";
  const char *rests[] = {"", " log=true", inspect};
  g_autofree char *path = flat_file(3840, 2160);
  for (size_t i = 0; i < G_N_ELEMENTS(rests); i++)
    for (Origin origin = FROM_DEVICE; origin <= (i == 2 ? FROM_HOST : FROM_DEVICE); origin++) {
      g_autofree char *line = g_strdup_printf("scintflatfield flat-location=%s%s", path, rests[i]);
      run((Case){line, U16, 3840, 2160, origin, i == 2, .content = SPOTS});
    }
  g_remove(path);
}

static void run_projection(void) {
  const struct {
    int width, height;
    const char *settings;
  } scans[] = {
      {2048, 2048, "views=1800 bins=2048"},
      {2048, 2048,
       "views=1800 bins=2048 beam=fan arc=360 source-distance=4096 detector-distance=4096"},
      {2048, 2048, "views=1800 bins=2048 method=fourier"},
      {2048, 2048, "views=901 bins=2048 axis=700.3"},
      {2048, 2048, "views=1800 bins=256 bin-size=8"},
      {2048, 2048, "views=1 bins=2048"},
      {1024, 1024, "views=1024 bins=1024"},
      {1024, 1024, "views=1024 bins=1024 method=fourier"},
      {512, 512, "views=360 bins=512"},
      {512, 512, "views=360 bins=4096 bin-size=0.125"},
      {128, 128, "views=180"},
      {1500, 700, "views=901"},
      {4096, 4096, "views=361 bins=4096"}};
  for (size_t i = 0; i < G_N_ELEMENTS(scans); i++) {
    g_autofree char *element = g_strconcat("scintproject ", scans[i].settings, NULL);
    run((Case){element, F32, scans[i].width, scans[i].height, .origin = FROM_DEVICE});
  }
}

static void run_reconstruction(void) {
  const struct {
    int bins, views;
    const char *settings;
  } scans[] = {{2048, 1800, "arc=180"},
               {2048, 1800, "arc=180 transposed=true"},
               {2048, 1800, "arc=360 beam=fan source-distance=4096"},
               {1024, 1024, "arc=180 method=sirt iterations=10"},
               {640, 181, "arc=180 axis=296"},
               {1501, 901, "arc=180 pixel-size=2 bin-size=1 slice-width=750"},
               {256, 10, "arc=180 method=dart levels=0,1"}};
  for (size_t i = 0; i < G_N_ELEMENTS(scans); i++) {
    g_autofree char *element = g_strconcat("scintreconstruct ", scans[i].settings, NULL);
    run((Case){element, F32, scans[i].bins, scans[i].views, .origin = FROM_DEVICE});
  }
  const char *cone = "scintslice planes=xyz beam=cone source-distance=4096 arc=360 views=1800";
  for (Origin origin = FROM_DEVICE; origin <= FROM_HOST; origin++)
    run((Case){cone, U16, 2048, 2048, .origin = origin});
  run((Case){"scintslice arc=180 views=1800", U16, 2048, 2048, .origin = FROM_DEVICE});
  run((Case){"scintslice arc=180 views=180", U16, 640, 480, .origin = FROM_DEVICE});
}

/* A turn of a cone that leans by 20 degrees. */
static char *tilted_cone_file(int views) {
  g_autoptr(Grid) degrees = grid_new(views, 1);
  for (int v = 0; v < views; v++)
    degrees->values[v] = 360.0 * v / views;
  g_autoptr(Grid) vectors = circle_vectors(&(Circle){3, 2, 2, 1024, 1024}, degrees);
  const double c = cos(G_PI / 9), s = sin(G_PI / 9);
  for (double *v = vectors->values; v < vectors->values + grid_count(vectors); v += 3)
    memcpy(v + 1, (double[]){c * v[1] - s * v[2], s * v[1] + c * v[2]}, 2 * sizeof(double));
  return vectors_file(vectors);
}

/* Times are for a whole volume: taking in its slices, and all its views. */
static void run_volumes(void) {
  g_autofree char *path = tilted_cone_file(90),
                  *tilted = g_strconcat("beam=cone vectors-location=", path, NULL);
  const struct {
    int side, views;
    const char *settings;
  } scans[] = {{512, 360, ""},
               {512, 360, "beam=cone arc=360 source-distance=1024 detector-distance=1024"},
               {512, 1, "beam=cone source-distance=1024 detector-distance=1024"},
               {512, 90, tilted},
               {128, 180, "beam=cone arc=360 source-distance=256"}};
  for (size_t i = 0; i < G_N_ELEMENTS(scans); i++) {
    const int side = scans[i].side;
    g_autofree char *element =
        g_strdup_printf("scintproject3d slices=%d bins=%d rows=%d views=%d %s", side, side, side,
                        scans[i].views, scans[i].settings);
    run((Case){element, F32, side, side, .sink_reads = scans[i].views == 1,
               .turn = {side, scans[i].views}});
  }
  g_remove(path);
}

static void run_conversion(void) {
  const char *lines[] = {"scintconvert ! video/x-raw,format=GRAY_F32LE",
                         "scintconvert low=0 high=4095 ! video/x-raw,format=GRAY8",
                         "scintconvert ! video/x-raw,format=GRAY8",
                         "scintconvert ! video/x-raw,format=RGBA"};
  for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
    run((Case){lines[i], U16, 3840, 2160, .origin = FROM_DEVICE});
  const char *pairs[][2] = {
      {"RGB", "GRAY8"}, {"UYVY", "GRAY8"}, {"GRAY8", "RGBA"}, {"NV12", "RGBA"}, {"RGBA", "NV12"}};
  for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
    g_autofree char *element = g_strdup_printf("scintconvert ! video/x-raw,format=%s", pairs[i][1]);
    run((Case){element, U8, 3840, 2160, .format = pairs[i][0]});
  }
}

int main(int argc, char **argv) {
  g_setenv("SCINT_BACKEND", "cuda", false);
  gst_init(&argc, &argv);
  gst_scint_register_elements(NULL);
  pattern = argc > 1 ? argv[1] : "";
  g_print("Microseconds a frame, back end %s\n\n", g_getenv("SCINT_BACKEND"));
  g_print(
      "| Elements | Frame | Input | Scint | Copy | NPP | NPP / Scint | Delay | 99th | Device MB "
      "|\n|---|---|---|--:|--:|--:|--:|--:|--:|--:|\n");
  run_morphology();
  run_masks();
  run_compounds();
  run_regions();
  if (strstr(pattern, "sweep"))
    run_every_size();
  run_extrema();
  run_inspection();
  run_flat_field();
  run_projection();
  run_volumes();
  run_reconstruction();
  run_conversion();
  return 0;
}
