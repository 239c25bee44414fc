/* A GstCheck suite is a file of TESTs; suite.c supplies its main function. */
#pragma once

#include "tests/support/rig.h"

void suite_add(const char *name, TFun test);

#define TEST(name)                                                                                 \
  static void name##_body(void);                                                                   \
  GST_START_TEST(name) {                                                                           \
    name##_body();                                                                                 \
  }                                                                                                \
  GST_END_TEST                                                                                     \
  __attribute__((constructor)) static void name##_add(void) {                                      \
    suite_add(#name, name);                                                                        \
  }                                                                                                \
  static void name##_body(void)

/* A suite may define this to say why it cannot run here. It is then reported as skipped. */
__attribute__((weak)) const char *suite_lacks(void);
