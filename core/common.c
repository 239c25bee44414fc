#include "core/common.h"

GQuark scint_error_quark(void) {
  return g_quark_from_static_string("scint-error");
}
