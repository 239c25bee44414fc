#include "core/stacks/mean.h"

#include "core/backend.h"
#include "core/flat_math.h"
#include "core/stacks/stack.h"

static bool average(ScintStack *stack, ScintRole role, ScintFlatField op, GError **error) {
  bool has_role = false;
  for (guint i = 0; i < stack->pages->len; i++)
    has_role |= scint_stack_page(stack, i)->role == role;
  if (!scint_host_image(&op.from, scint_sample_is_float(stack->sample) ? SCINT_F64 : stack->sample,
                        stack->width, stack->height, error))
    return false;
  [[maybe_unused]] g_autofree void *frame = op.from.data;
  for (guint i = 0; i < stack->pages->len; i++) {
    if (has_role && scint_stack_page(stack, i)->role != role)
      continue;
    if (!scint_stack_read(stack, i, &op.from, error))
      return false;
    op.count++;
    scint_cpu_backend.flat_field(NULL, &op);
  }
  return true;
}

static bool check_stack(ScintStack *stack, const ScintFormat *size, GError **error) {
  if (stack->width != size->width || stack->height != size->height)
    return SCINT_FAIL(error, SETTINGS,
                      "%s is %d x %d, but the frames are %d x %d. Record it at their size.",
                      stack->location, stack->width, stack->height, size->width, size->height);
  if (!stack->damage)
    return true;
  g_propagate_error(error, g_steal_pointer(&stack->damage));
  return false;
}

bool scint_stack_mean(const char *property, const char *location, ScintRole role, double invalid,
                      const ScintFormat *size, ScintImage *mean, GError **error) {
  g_autoptr(ScintStack) stack = location ? scint_stack_open(location, NULL, error) : NULL;
  if (!location ||
      (stack && check_stack(stack, size, error) &&
       scint_host_image(mean, SCINT_F32, size->width, size->height, error) &&
       average(stack, role,
               (ScintFlatField){SCINT_FLAT_AVERAGE, .to = *mean, .invalid = (float)invalid},
               error)))
    return true;
  g_prefix_error(error, "%s ", property);
  return false;
}
