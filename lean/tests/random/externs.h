// The externs of the prelude, for native Lean. `main.rs` has the same in Rust.
#include <lean/lean.h>

// Lean 4.33 calls an extern constant, declares it as a variable, and initialises another.
#define host_name() persistent(lean_mk_string("host"))
static lean_object *lp_programs_hostName;
static lean_object *_init_lp_programs_hostName(void) { return lean_box(0); }

static lean_object *persistent(lean_object *value) {
  lean_mark_persistent(value);
  return value;
}

lean_obj_res host_join(lean_obj_arg first, b_lean_obj_arg second) {
  return lean_string_append(first, second);
}

uint64_t host_mix(uint64_t word) { return word * 6364136223846793005u + 4; }

lean_obj_res host_length(b_lean_obj_arg bytes) {
  return lean_io_result_mk_ok(lean_box(lean_sarray_size(bytes)));
}
