// Lean 4.33 calls an extern constant, declares it as a variable, and initialises another. This makes its C
// read the variable that the `@[export]` defines.
#include <lean/lean.h>

#define UNUSED(type, name, value) \
  static type lp_programs_##name; \
  static type _init_lp_programs_##name(void) { return value; }

#define host_name() ((lean_object *)native_name)
UNUSED(lean_object *, hostName, lean_box(0))
#define host_big() ((lean_object *)native_big)
UNUSED(lean_object *, hostBig, lean_box(0))
#define host_words() ((lean_object *)native_words)
UNUSED(lean_object *, hostWords, lean_box(0))
#define host_bytes() ((lean_object *)native_bytes)
UNUSED(lean_object *, hostBytes, lean_box(0))
#define host_maybe() ((lean_object *)native_maybe)
UNUSED(lean_object *, hostMaybe, lean_box(0))
#define host_setting() ((lean_object *)native_setting)
UNUSED(lean_object *, hostSetting, lean_box(0))
#define exported_list() ((lean_object *)exported_list)
UNUSED(lean_object *, exported, lean_box(0))
#define host_word() native_word
UNUSED(uint64_t, hostWord, 0)
#define host_float() native_float
UNUSED(double, hostFloat, 0)
