#include "elements/element_private.h"

#include <gst/video/video.h>

#include "elements/bufferpool.h"
#include "elements/caps.h"
#include "elements/kept.h"
#include "elements/scancaps.h"
#include "elements/turntable.h"

static GType gst_scint_element_get_type(void);
G_DEFINE_ABSTRACT_TYPE(GstScintElement, gst_scint_element, GST_TYPE_BASE_TRANSFORM)

static const GstScintProperty common_properties[] = {
    GST_SCINT_ENUM("backend", Settings, backend, "GstScintBackend", gst_scint_backend_values,
                   "Where the work runs; SCINT_BACKEND sets the default"),
    GST_SCINT_INT("device-id", Settings, device_id, 0, 0, 255, "The CUDA device"),
    GST_SCINT_UINT64("max-pool-bytes", Settings, max_pool_bytes, 1u << 31, 0, 1ull << 40,
                     "The most that downstream may hold of one of this element's pools"),
    {0}};

static const GstScintProperty results_properties[] = {
    GST_SCINT_BOOLEAN("post-messages", Settings, post_messages, "Also post the results on the bus"),
    {0}};

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  GstScintElement *self = (GstScintElement *)object;
  GST_OBJECT_LOCK(self);
  self->wanted_is_new |= gst_scint_settings_set(&class_of(self)->schema, self->wanted, id, value);
  self->backend_was_set |= g_str_equal(spec->name, "backend");
  GST_OBJECT_UNLOCK(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *) {
  GstScintElement *self = (GstScintElement *)object;
  GST_OBJECT_LOCK(self);
  gst_scint_settings_get(&class_of(self)->schema, self->wanted, id, value);
  GST_OBJECT_UNLOCK(self);
}

static void get_transfer_stats(GObject *object, guint, GValue *value, GParamSpec *) {
  GstScintElement *self = (GstScintElement *)object;
  GST_OBJECT_LOCK(self);
  const ScintCounters *counters = self->counters;
  g_value_take_boxed(
      value, gst_structure_new("scint-transfer-stats", "backend", G_TYPE_STRING, self->backend_name,
                               "frames", G_TYPE_UINT64, (guint64)counters->frames, "uploads",
                               G_TYPE_UINT64, (guint64)counters->uploads, "downloads",
                               G_TYPE_UINT64, (guint64)counters->downloads, "device-bytes",
                               G_TYPE_UINT64, (guint64)counters->device_bytes, NULL));
  GST_OBJECT_UNLOCK(self);
}

static bool choose_owner(GstScintElement *self, const Settings *settings, GstScintOwner *owner,
                         GError **error) {
  *owner = (GstScintOwner){GST_ELEMENT(self), {0}, settings->max_pool_bytes, self->counters};
  return gst_scint_settings_check(&class_of(self)->schema, settings, error) &&
         gst_scint_choose_device(owner->element, settings->backend, settings->device_id,
                                 &owner->device, error);
}

/* Refuses at once what can be refused without caps. */
static gboolean start(GstBaseTransform *transform) {
  GstScintElement *self = (GstScintElement *)transform;
  GST_OBJECT_LOCK(self);
  g_atomic_rc_box_release(self->counters);
  self->counters = g_atomic_rc_box_new0(ScintCounters);
  self->wanted_is_new = true;
  self->was_told_to_end = false;
  gst_scint_settings_forget_files(&class_of(self)->schema, self->wanted);
  Settings *settings = gst_scint_settings_copy(&class_of(self)->schema, self->wanted);
  const bool backend_was_set = self->backend_was_set;
  GST_OBJECT_UNLOCK(self);

  g_autoptr(GError) error = NULL;
  GstScintBackend by_default;
  GstScintOwner owner;
  if (!(backend_was_set || gst_scint_default_backend(&by_default, &error)) ||
      !choose_owner(self, settings, &owner, &error))
    gst_scint_report(self, GST_MESSAGE_ERROR, error);
  gst_scint_settings_free(&class_of(self)->schema, settings);
  return !error;
}

static void set_active(GstScintElement *self, Settings *settings) {
  GST_OBJECT_LOCK(self);
  Settings *old = self->active;
  self->active = settings;
  GST_OBJECT_UNLOCK(self);
  gst_scint_settings_free(&class_of(self)->schema, old);
}

static gboolean stop(GstBaseTransform *transform) {
  GstScintElement *self = (GstScintElement *)transform;
  gst_pad_stop_task(transform->srcpad);
  GST_PAD_STREAM_LOCK(transform->sinkpad); /* an inactive pad still takes allocation queries */
  gst_scint_worker_clear(&self->worker);
  g_clear_pointer(&self->refusal, g_free);
  gst_clear_caps(&self->kept);
  g_clear_pointer(&self->scan_taken, g_free);
  g_clear_pointer(&self->scan_given, g_free);
  set_active(self, NULL);
  GST_PAD_STREAM_UNLOCK(transform->sinkpad);
  return true;
}

static GstCaps *transform_caps(GstBaseTransform *transform, GstPadDirection direction,
                               GstCaps *caps, GstCaps *filter) {
  GstScintElement *self = (GstScintElement *)transform;
  const GstScintElementInfo *info = class_of(self)->info;
  const bool resizes =
      info->resizes || (info->draws && gst_scint_query_kept(transform->sinkpad, NULL));
  GST_OBJECT_LOCK(self);
  g_autoptr(GstCaps) other =
      gst_scint_transform_caps(info, self->wanted->own, resizes, direction, caps);
  /* The last good settings must find their format on offer too. */
  if (self->active)
    other = gst_caps_merge(
        other, gst_scint_transform_caps(info, self->active->own, resizes, direction, caps));
  GST_OBJECT_UNLOCK(self);
  return filter ? gst_caps_intersect_full(filter, other, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer(&other);
}

static char *describe_scan(GstScintElement *self, const Settings *settings, const char *taken,
                           const GstCaps *in) {
  const GstScintElementInfo *info = class_of(self)->info;
  g_autoptr(GstStructure) scan =
      gst_scint_scan_new(info->takes_scan && !taken ? "scan" : taken, in);
  gst_scint_scan_describe(G_OBJECT_GET_CLASS(self), &class_of(self)->schema, settings, scan);
  if (info->amend_scan)
    info->amend_scan(scint_lanes_plan(self->worker.lanes), scan);
  return gst_structure_to_string(scan);
}

static bool plan_again(GstScintElement *self, const Settings *own, const char *scan,
                       const GstCaps *in, GstCaps *out, const GstCaps *offered, GError **error) {
  const GstScintSchema *schema = &class_of(self)->schema;
  Settings *settings = gst_scint_settings_copy(schema, own);
  if (scan)
    gst_scint_scan_adopt(G_OBJECT_GET_CLASS(self), schema, settings, scan);
  GstScintOwner owner;
  const bool planned =
      choose_owner(self, settings, &owner, error) &&
      gst_scint_worker_configure(&self->worker, &owner, settings->own, in, out, offered, error);
  if (planned) {
    g_free(self->scan_taken);
    g_free(self->scan_given);
    self->scan_taken = g_strdup(scan);
    self->scan_given =
        class_of(self)->info->gives_scan ? describe_scan(self, settings, scan, in) : NULL;
    SCINT_HOLD(GST_OBJECT_GET_LOCK(self));
    self->backend_name = owner.device.backend->name;
  }
  gst_scint_settings_free(schema, settings);
  return planned;
}

/* Plans, unless the active settings already have a plan for these caps. Gives the output's caps. */
static GstCaps *configure(GstScintElement *self, const Settings *settings, const GstCaps *in,
                          const GstCaps *offered, GError **error) {
  const GstScintElementInfo *info = class_of(self)->info;
  const GstStructure *input = gst_caps_get_structure(in, 0);
  g_autoptr(GstCaps) preferred = gst_scint_prefer_memory(offered);
  const GstScintChoice choice = {settings->own, gst_structure_get_string(input, "format"),
                                 preferred, self->parent.srcpad};
  g_autoptr(GstCaps) out = gst_scint_pick_output(info, &choice, in);
  const char *scan = info->takes_scan ? gst_structure_get_string(input, info->takes_scan) : NULL;
  const bool serves = settings == self->active && g_strcmp0(scan, self->scan_taken) == 0 &&
                      gst_scint_worker_serves(&self->worker, in, out);
  if (serves ? !gst_scint_check_output(out, offered, error)
             : !plan_again(self, settings, scan, in, out, offered, error))
    return NULL;
  if (info->gives_scan)
    gst_caps_set_simple(out, info->gives_scan, G_TYPE_STRING, self->scan_given, NULL);
  return g_steal_pointer(&out);
}

static Settings *take_new_settings(GstScintElement *self) {
  GST_OBJECT_LOCK(self);
  Settings *settings = self->wanted_is_new || !self->active
                           ? gst_scint_settings_copy(&class_of(self)->schema, self->wanted)
                           : NULL;
  self->wanted_is_new = false;
  GST_OBJECT_UNLOCK(self);
  return settings;
}

/* GStreamer tries a failed negotiation several times over. */
static void refuse_once(GstScintElement *self, const GError *error) {
  if (error && g_strcmp0(self->refusal, error->message) != 0)
    gst_scint_report(self, GST_MESSAGE_ERROR, error);
  g_free(self->refusal);
  self->refusal = error ? g_strdup(error->message) : NULL;
}

/* The output's size is known only from the plan, so this is where plans are made. */
static GstCaps *fixate_caps(GstBaseTransform *transform, GstPadDirection, GstCaps *in,
                            GstCaps *offered) {
  GstScintElement *self = (GstScintElement *)transform;
  g_autoptr(GError) error = NULL;
  Settings *fresh = take_new_settings(self);
  in = self->kept ? self->kept : in;
  GstCaps *out = fresh ? configure(self, fresh, in, offered, &error) : NULL;
  if (out)
    set_active(self, fresh);
  else
    gst_scint_settings_free(&class_of(self)->schema, fresh);

  if (!out && self->active) {
    if (error) {
      self->retries = self->worker.table.gathered > 0 || self->worker.table.is_turning;
      g_prefix_error(&error, "The last good settings stay in force until this is put right. ");
      gst_scint_report(self, GST_MESSAGE_WARNING, error);
      g_clear_error(&error);
    }
    out = configure(self, self->active, in, offered, &error);
  }
  refuse_once(self, error);
  gst_caps_unref(offered);
  return out ? out : gst_caps_new_empty();
}

/* A probe, because a pad drops unacceptable caps before its event function can see them. */
static GstPadProbeReturn examine_caps(GstPad *pad, GstPadProbeInfo *probe, void *element) {
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT(probe);
  if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS)
    return GST_PAD_PROBE_OK;
  const GstScintElementInfo *info = class_of(element)->info;
  g_autoptr(GError) error = NULL;
  GstCaps *caps = NULL;
  gst_event_parse_caps(event, &caps);
  /* A first guess, which spares a second negotiation. The frames have the last word. */
  if (info->draws && !((GstScintElement *)element)->kept)
    gst_scint_query_kept(pad, &((GstScintElement *)element)->kept);
  if (gst_scint_check_input(info, caps, &error)) {
    g_autoptr(GstCaps) possible = transform_caps(element, GST_PAD_SINK, caps, NULL);
    g_autoptr(GstCaps) accepted =
        gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(element), NULL);
    gst_scint_check_output(possible, accepted, &error);
  }
  if (error)
    refuse_once(element, error);
  return GST_PAD_PROBE_OK;
}

static gboolean set_caps(GstBaseTransform *transform, GstCaps *in, GstCaps *out) {
  GstScintElement *self = (GstScintElement *)transform;
  gst_scint_worker_set_caps(&self->worker, in, out);
  gst_scint_turntable_set_caps(&self->worker.table, out);
  const GstClockTime latency = gst_scint_turntable_latency(&self->worker);
  GST_OBJECT_LOCK(self);
  const bool changed = latency != self->latency;
  self->latency = latency;
  GST_OBJECT_UNLOCK(self);
  if (changed)
    gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(GST_OBJECT(self)));
  return true;
}

static void add_latency(GstScintElement *self, GstQuery *query) {
  gboolean live = false;
  GstClockTime least = 0, most = 0;
  gst_query_parse_latency(query, &live, &least, &most);
  SCINT_HOLD(GST_OBJECT_GET_LOCK(self));
  gst_query_set_latency(query, live, least + self->latency,
                        GST_CLOCK_TIME_IS_VALID(most) ? most + self->latency : most);
}

/* An element further on answers first, so that a whole pipeline ends up with one context. */
static gboolean answer_query(GstBaseTransform *transform, GstPadDirection direction,
                             GstQuery *query) {
  GstScintElement *self = (GstScintElement *)transform;
  const GstScintElementInfo *info = class_of(self)->info;
  const bool answered = (info->answer && info->answer(transform->srcpad, query)) ||
                        PARENT_CLASS->query(transform, direction, query);
  if (answered && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
    add_latency(self, query);
  if (answered || GST_QUERY_TYPE(query) != GST_QUERY_CONTEXT)
    return answered;
  GST_OBJECT_LOCK(self);
  const Settings common = *self->wanted;
  GST_OBJECT_UNLOCK(self);
  return common.backend != GST_SCINT_BACKEND_CPU &&
         gst_scint_foreign_answer(GST_ELEMENT(self), common.device_id, query);
}

static gboolean propose_allocation(GstBaseTransform *transform, GstQuery *, GstQuery *query) {
  const GstScintElement *self = (GstScintElement *)transform;
  GstCaps *caps = NULL;
  gboolean needs_pool = false;
  ScintFormat format;
  ScintLayout layout;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  if (!self->active || !caps || !gst_scint_parse_caps(caps, &format, &layout, NULL))
    return false;
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
  if (!needs_pool || layout.size > G_MAXUINT || gst_scint_foreign_kind_of(caps))
    return true;
  g_autoptr(GstBufferPool) pool = gst_scint_buffer_pool_new(&self->worker.owner);
  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, caps, layout.size, 0, 0);
  gst_query_add_allocation_pool(query, pool, layout.size, 0, 0);
  return gst_buffer_pool_set_config(pool, config);
}

static void finalize(GObject *object) {
  GstScintElement *self = (GstScintElement *)object;
  gst_scint_settings_free(&class_of(self)->schema, self->wanted);
  g_atomic_rc_box_release(self->counters);
  G_OBJECT_CLASS(gst_scint_element_parent_class)->finalize(object);
}

static void gst_scint_element_class_init(GstScintElementClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->finalize = finalize;
  object_class->get_property = get_transfer_stats;
  g_object_class_install_property(
      object_class, 1,
      g_param_spec_boxed("transfer-stats", NULL,
                         "The back end, and counts since the start: frames, uploads, downloads, "
                         "device-bytes",
                         GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  klass->parent.start = start;
  klass->parent.stop = stop;
  klass->parent.transform_caps = transform_caps;
  klass->parent.fixate_caps = fixate_caps;
  klass->parent.set_caps = set_caps;
  klass->parent.query = answer_query;
  klass->parent.propose_allocation = propose_allocation;
}

static void gst_scint_element_init(GstScintElement *self) {
  self->counters = g_atomic_rc_box_new0(ScintCounters);
  self->backend_name = "none";
  gst_pad_add_probe(GST_BASE_TRANSFORM_SINK_PAD(self), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
                    examine_caps, self, NULL);
}

static void add_pad_template(GstScintElementClass *klass, const char *name,
                             GstPadDirection direction) {
  g_autoptr(GstCaps) caps = gst_scint_template_caps(klass->info, direction);
  GST_MINI_OBJECT_FLAG_SET(caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                     gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
}

static void subclass_init(void *type_class, void *data) {
  GstScintElementClass *klass = type_class;
  const GstScintElementInfo *info = klass->info = data;
  gst_element_class_set_static_metadata(type_class, info->long_name, info->classification,
                                        info->description, "The Scint authors");
  add_pad_template(klass, "sink", GST_PAD_SINK);
  add_pad_template(klass, "src", GST_PAD_SRC);
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  gst_scint_stream_class_init(klass);
  klass->schema.settings_size = sizeof(Settings) + info->settings_size;
  gst_scint_schema_add(&klass->schema, type_class, common_properties, 0);
  if (info->results)
    gst_scint_schema_add(&klass->schema, type_class, results_properties, 0);
  gst_scint_schema_add(&klass->schema, type_class, info->properties, offsetof(Settings, own));
}

static void subclass_instance_init(GTypeInstance *instance, void *type_class) {
  GstScintElement *self = (GstScintElement *)instance;
  const GstScintElementClass *klass = type_class;
  self->worker.info = klass->info;
  if (klass->info->op->gather)
    GST_OBJECT_FLAG_SET(self, GST_ELEMENT_FLAG_SOURCE);
  self->wanted = gst_scint_settings_new(&klass->schema);
  gst_scint_default_backend(&self->wanted->backend, NULL);
}

GType gst_scint_element_type(const GstScintElementInfo *info) {
  const GTypeInfo type_info = {.class_size = sizeof(GstScintElementClass),
                               .class_init = subclass_init,
                               .class_data = info,
                               .instance_size = sizeof(GstScintElement),
                               .instance_init = subclass_instance_init};
  const GType known = g_type_from_name(info->type_name);
  return known
             ? known
             : g_type_register_static(gst_scint_element_get_type(), info->type_name, &type_info, 0);
}
