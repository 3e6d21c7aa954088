# Sourced by the other scripts: goes to the workspace's root, and finds or installs their tools.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly lean_version=4.33.0
readonly tools=${XDG_CACHE_HOME:-$HOME/.cache}/lungo/tools
readonly target=${CARGO_TARGET_DIR:-$PWD/target}
readonly unstable=$target/unstable
failed_steps=()
# Checks after every pass, and makes a fall back on unoptimised code an error.
export LUNGO_OPTIMIZE=${LUNGO_OPTIMIZE:-strict}

# step COMMAND...: runs a command and remembers a failure, so that the later steps run too.
step() {
  local -i start=$SECONDS
  printf '\n==> %s\n' "$*"
  "$@" || failed_steps+=("$*")
  printf '==> took %d s\n' $((SECONDS - start))
}

# Ends the script, with failure if a step failed.
finish() {
  if ((${#failed_steps[@]})); then
    printf 'FAILED: %s\n' "${failed_steps[@]}" >&2
    exit 1
  fi
  exit 0
}

# from_conda_forge PACKAGE=VERSION: installs a package once, and prints its folder.
from_conda_forge() {
  local prefix=$tools/${1/=/-} installer
  if [[ ! -e $prefix/.complete ]]; then
    installer=$(type -P micromamba mamba conda | head -n 1) || true
    [[ $installer ]] || return 1
    echo "Installing $1 from conda-forge into $prefix" >&2
    "$installer" create --quiet --yes --prefix "$prefix" --channel conda-forge "$1" >&2 || return 1
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# Any supported release will do, except in CI, which compares the committed dumps byte for byte.
lean_matches() {
  local banner
  banner=$(lean --version 2>/dev/null) || return 1
  [[ $banner == *"version $lean_version,"* || (-z ${CI:-} && $banner =~ version\ 4\.3[0-6]\.) ]]
}

# Puts Lean on PATH: the one that is there, or the tested one from elan or conda-forge. Fails without one.
use_lean() {
  local prefix
  lean_matches && return
  prefix=$(elan run --install "leanprover/lean4:v$lean_version" lean --print-prefix 2>/dev/null) ||
    prefix=$(from_conda_forge "lean4=$lean_version") || return 1
  # Lean's own programs must hide another Lean's, but the C compiler beside them must hide nothing.
  mkdir -p "$tools/bin"
  ln -sf "$prefix"/bin/{lean,lake,leanc,cadical} "$tools/bin"
  export PATH=$tools/bin:$PATH:$prefix/bin
  lean_matches
}

readonly no_lean="No supported Lean is on PATH, and neither elan nor micromamba could install $lean_version."

need_lean() {
  use_lean || { echo "$no_lean" >&2; exit 1; }
}

# Gives `-Zbuild-std` the source of Rust's library: rustup's component, or else conda-forge's copy.
need_rust_source() {
  local version prefix
  [[ -d $(rustc --print sysroot)/lib/rustlib/src/rust/library ]] && return
  read -r _ version _ < <(rustc --version)
  prefix=$(from_conda_forge "rust-src=$version") ||
    { echo "This needs Rust's source: rustup component add rust-src" >&2; exit 1; }
  export __CARGO_TESTS_ONLY_SRC_ROOT=$prefix/lib/rustlib/src/rust/library
}

# unstable_cargo ARGS...: Cargo with `-Z` flags. It has a folder of its own, since allowing them rebuilds everything.
unstable_cargo() {
  RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$unstable cargo "$@"
}

# conformance NAME=VALUE...: runs the conformance suite with these settings; see docs/testing.md.
conformance() {
  env "$@" cargo test --workspace --test conformance cases_agree -- --ignored --nocapture
}
