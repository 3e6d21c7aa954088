//! The environment as Lean sees it: the process's, with Lean's own changes laid over it.
//!
//! Changing the process's environment is undefined behaviour while another thread reads it from C,
//! which a library cannot rule out.

use crate::platform::lock;
use std::env;
use std::ffi::OsString;
use std::sync::Mutex;

/// A variable's name, and its value unless it was removed.
type Change = (String, Option<String>);

static CHANGES: Mutex<Vec<Change>> = Mutex::new(Vec::new());

pub(crate) fn changes() -> Vec<Change> {
    lock(&CHANGES).clone()
}

pub(crate) fn get(name: &str) -> Option<OsString> {
    match lock(&CHANGES).iter().find(|change| change.0 == name) {
        Some((_, value)) => value.as_ref().map(OsString::from),
        None => env::var_os(name),
    }
}

/// The folder for temporary files, if a variable names one.
pub(crate) fn temporary_folder() -> Option<OsString> {
    ["TMPDIR", "TMP", "TEMP", "TEMPDIR"].into_iter().find_map(get)
}

#[cfg(feature = "net")]
pub(crate) fn set(name: &str, value: Option<&str>) {
    let mut changes = lock(&CHANGES);
    changes.retain(|change| change.0 != name);
    changes.push((name.to_owned(), value.map(str::to_owned)));
}

#[cfg(feature = "net")]
pub(crate) fn all() -> Vec<(OsString, OsString)> {
    let mut all: Vec<_> = env::vars_os().collect();
    for (name, value) in changes() {
        all.retain(|variable| variable.0 != *name);
        all.extend(value.map(|value| (name.into(), value.into())));
    }
    all
}
