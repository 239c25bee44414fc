/* Results on their way out: the meta, bus messages, JSON and CSV. */
#include <json-glib/json-glib.h>

#include "tests/support/suite.h"

static char *text_of(GstBuffer *buffer) {
  const size_t size = gst_buffer_get_size(buffer);
  char *text = g_malloc0(size + 1);
  gst_buffer_extract(buffer, 0, text, size);
  gst_buffer_unref(buffer);
  return text;
}

typedef struct {
  const char *name;
  double value, tolerance;
} Cell;

static int cells_of(int kind, const void *record, Cell cells[7]) {
  const ScintKeypoint *k = record;
  const ScintPeak *p = record;
  const ScintBlob *b = record;
  if (kind == 0)
    memcpy(cells,
           (Cell[]){{"x", k->x, 6e-5},
                    {"y", k->y, 6e-5},
                    {"size", k->size, 6e-5},
                    {"angle", k->angle, 6e-5},
                    {"response", k->response, 6e-9},
                    {"octave", k->octave, 0},
                    {"layer", k->layer, 0}},
           7 * sizeof(Cell));
  else if (kind == 1)
    memcpy(cells,
           (Cell[]){{"x", p->x, 0},
                    {"y", p->y, 0},
                    {"value", p->value, 0},
                    {"cx", p->cx, 6e-5},
                    {"cy", p->cy, 6e-5},
                    {"intensity", p->intensity, 6e-9 * fabsf(p->intensity)}},
           6 * sizeof(Cell));
  else
    memcpy(cells,
           (Cell[]){{"left", b->left, 0},
                    {"top", b->top, 0},
                    {"width", b->width, 0},
                    {"height", b->height, 0},
                    {"area", b->area, 0},
                    {"cx", b->cx, 6e-5},
                    {"cy", b->cy, 6e-5}},
           7 * sizeof(Cell));
  return kind == 1 ? 6 : 7;
}

static const char *csv_cell(char **titles, char **row, const char *name) {
  for (; *titles && *row; titles++, row++)
    if (g_str_equal(*titles, name))
      return *row;
  return "missing";
}

static void check_record(int kind, const void *record, JsonObject *object, char **titles,
                         const char *line) {
  g_auto(GStrv) row = g_strsplit(line, ",", -1);
  Cell cells[7];
  const int count = cells_of(kind, record, cells);
  g_assert_cmpuint(g_strv_length(row), ==, g_strv_length(titles));
  g_assert_cmpuint(json_object_get_size(object), ==, count + (kind == 0));
  for (const Cell *cell = cells; cell < cells + count; cell++)
    if (!(fabs(json_object_get_double_member(object, cell->name) - cell->value) <=
              cell->tolerance &&
          fabs(g_ascii_strtod(csv_cell(titles, row, cell->name), NULL) - cell->value) <=
              cell->tolerance))
      ck_abort_msg("%s is not %.9g in %s", cell->name, cell->value, line);
  g_auto(GStrv) bytes = g_strsplit(csv_cell(titles, row, "descriptor"), " ", -1);
  g_assert_cmpuint(g_strv_length(bytes), ==, kind == 0 ? SCINT_DESCRIPTOR_SIZE : 0);
  for (int i = 0; bytes[i]; i++) {
    const int want = ((const ScintDescribedKeypoint *)record)->descriptor[i];
    g_assert_cmpint(
        json_array_get_int_element(json_object_get_array_member(object, "descriptor"), i), ==,
        want);
    g_assert_cmpint(strtol(bytes[i], NULL, 10), ==, want);
  }
}

/* The larger scene has lists that threads share. */
TEST(json_and_csv_say_what_the_meta_says) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  for (int size = 60; size <= 420; size += 360) {
    g_autoptr(Grid) scene = noise_grid(rand, size, size / 2, 128, 25);
    g_autoptr(Rig) analyser =
        rig_new("scintextrema descriptors=true contrast=0.01 backend=cpu ! scintpeaks sigma=1 ! "
                "scintthreshold sigma=1 ! scintblobs connectivity=4");
    g_autoptr(GstBuffer) frame = rig_process_grid(analyser, scene, U8, DEFAULT_STRIDE);
    g_autoptr(Rig) json = rig_new("scintresults");
    g_autoptr(Rig) csv = rig_new("scintresults format=csv");
    rig_set_caps(json, "GRAY8", 1, 1);
    rig_set_caps(csv, "GRAY8", 1, 1);
    g_autofree char *line = text_of(rig_process(json, gst_buffer_ref(frame)));
    g_autofree char *table = text_of(rig_process(csv, gst_buffer_ref(frame)));
    fail_unless(strchr(line, '\n') == line + strlen(line) - 1);
    g_autoptr(JsonNode) root = json_from_string(line, NULL);
    JsonObject *object = json_node_get_object(root);
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    g_auto(GStrv) titles = g_strsplit(lines[0], ",", -1);
    g_autofree ScintResultsHeader *level = copy_results(frame, GST_SCINT_THRESHOLD);
    fail_unless(json_object_get_int_member(object, "width") == size &&
                (float)json_object_get_double_member(object, "threshold") == level->low);
    char **row = lines + 1;
    for (int kind = 0; kind < 3; kind++) {
      const char *name = (const char *[]){"keypoints", "peaks", "blobs"}[kind];
      g_autofree char *found = g_strconcat(name, "_found", NULL);
      g_autofree ScintResultsHeader *want = copy_results(frame, name);
      JsonArray *list = json_object_get_array_member(object, name);
      fail_unless(want->count > (guint)size / 12 && json_array_get_length(list) == want->count &&
                  json_object_get_int_member(object, found) == want->found);
      for (guint i = 0; i < want->count; i++)
        check_record(kind, record_of(want, i), json_array_get_object_element(list, i), titles,
                     *row++);
    }
    fail_unless_equals_string(*row, "");
  }
}

static void assert_text(Rig *rig, const Grid *scene, const SampleType *type, const char *part) {
  g_autofree char *text = text_of(rig_process_grid(rig, scene, type, DEFAULT_STRIDE));
  fail_unless(strstr(text, part), "%s lacks %s", text, part);
}

TEST(csv_has_one_heading_and_a_row_for_an_empty_frame) {
  g_autoptr(Grid) blank = grid_new(16, 12);
  g_autoptr(Rig) rig = rig_new("scintblobs ! scintresults name=writer format=csv");
  assert_text(rig, blank, U8, "intensity,descriptor\n0,,16,12,,blobs,0,,,,,,,,,,,,,,,,,\n");
  g_autofree char *second = text_of(rig_process_grid(rig, blank, U8, DEFAULT_STRIDE));
  fail_unless_equals_string(second, "1,,16,12,,blobs,0,,,,,,,,,,,,,,,,,\n");
  rig_set(rig, "writer", "format", "jsonl");
  assert_text(rig, blank, U8, "{\"frame\": 2,");
  g_autoptr(Rig) alone = rig_new("scintresults format=csv");
  assert_text(alone, blank, U8, "\n0,,16,12,,,,,,,,,,,,,,,,,,,,\n");
}

TEST(a_list_from_a_frame_of_another_size_says_so) {
  g_autoptr(Grid) blank = grid_new(16, 12);
  g_autoptr(Rig) rig =
      rig_new("scintpeaks ! scintproject views=3 bins=20 ! scintblobs ! scintresults");
  assert_text(rig, blank, U8,
              "\"width\": 16, \"height\": 12, \"peaks_found\": 0, \"peaks\": [], \"blobs_width\": "
              "20, \"blobs_height\": 3, \"blobs_found\": 0");
}

TEST(any_float_reads_back_and_infinity_is_null) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(2);
  g_autoptr(Grid) scene = grid_new(11, 11);
  g_autoptr(Rig) rig = rig_new("scintpeaks min-distance=1 polarity=min ! scintresults");
  for (int power = -40; power < 40; power += emulator() ? 9 : 1) {
    const float value = (float)-ldexp(g_rand_double_range(rand, 1, 2), power);
    AT(scene, 5, 5) = value;
    g_autofree char *line = text_of(rig_process_grid(rig, scene, F32, DEFAULT_STRIDE));
    fail_unless((float)g_ascii_strtod(strstr(line, "\"value\": ") + 9, NULL) == value, "%s", line);
  }
  AT(scene, 5, 5) = AT(scene, 6, 5) = -3e38f;
  assert_text(rig, scene, F32, "\"cx\": 5.0000, \"cy\": 5.0000, \"intensity\": null}");
}

TEST(empty_frames_get_records_too) {
  g_autoptr(Grid) blank = grid_new(16, 12);
  g_autoptr(Rig) rig = rig_new("scintextrema ! scintresults");
  g_autofree char *untimed = text_of(rig_process_grid(rig, blank, U8, DEFAULT_STRIDE));
  GstBuffer *frame = frame_from_grid(blank, U8, DEFAULT_STRIDE);
  GST_BUFFER_PTS(frame) = 5 * GST_SECOND;
  g_autofree char *timed = text_of(rig_process(rig, frame));
  fail_unless_equals_string(
      untimed, "{\"frame\": 0, \"pts\": null, \"width\": 16, \"height\": 12, "
               "\"keypoints_range\": [0, 255], \"keypoints_found\": 0, \"keypoints\": []}\n");
  fail_unless(g_str_has_prefix(timed, "{\"frame\": 1, \"pts\": 5000000000, "));
}

TEST(json_has_only_the_keys_of_elements_that_ran) {
  g_autoptr(Grid) blank = grid_new(16, 12);
  g_autoptr(Rig) rig =
      rig_new("scintconvert low=-1.5 high=8 ! video/x-raw,format=GRAY8 ! scintresults");
  g_autofree char *line = text_of(rig_process_grid(rig, blank, F32, DEFAULT_STRIDE));
  fail_unless_equals_string(
      line, "{\"frame\": 0, \"pts\": null, \"width\": 16, \"height\": 12, \"range\": [-1.5, 8]}\n");
}

TEST(post_messages_sends_the_same_results) {
  g_autoptr(Grid) scene = grid_new(64, 48);
  add_spot(scene, 20.3, 25.2, 100, 5);
  g_autoptr(Rig) rig = rig_new("scintextrema post-messages=true");
  g_autoptr(GstBuffer) frame = rig_process_grid(rig, scene, U8, DEFAULT_STRIDE);
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(rig->bus, GST_MESSAGE_ELEMENT);
  g_autoptr(GstBuffer) results = NULL;
  fail_unless(message && gst_message_has_name(message, GST_SCINT_RESULTS_MESSAGE));
  gst_structure_get(gst_message_get_structure(message), GST_SCINT_KEYPOINTS, GST_TYPE_BUFFER,
                    &results, NULL);
  fail_unless(results == gst_scint_get_results(frame, GST_SCINT_KEYPOINTS));
}

TEST(results_that_are_cut_short_are_refused) {
  g_autoptr(Grid) blank = grid_new(4, 4);
  const ScintResultsHeader header = {.count = 1000, .record_size = sizeof(ScintKeypoint)};
  g_autoptr(GstBuffer) results = gst_buffer_new_memdup(&header, sizeof header);
  g_autoptr(Rig) rig = rig_new("scintresults");
  GstBuffer *frame = frame_from_grid(blank, U8, DEFAULT_STRIDE);
  gst_structure_set(
      gst_custom_meta_get_structure(gst_buffer_add_custom_meta(frame, GST_SCINT_RESULTS_META)),
      GST_SCINT_KEYPOINTS, GST_TYPE_BUFFER, results, NULL);
  rig_set_caps(rig, "GRAY8", 4, 4);
  rig_assert_refuses(rig, frame, "cut short");
}
