//! What the `IO` primitives are made of. Errors, results and the standard streams need no `std`.

#[cfg(target_os = "none")]
mod bare;
mod error;
mod outcome;
mod release;
pub(crate) mod standard;

crate::platform::hosted! {
    pub(crate) mod child;
    pub(crate) mod code;
    pub(crate) mod file;
    mod input;
    mod patient;
    mod system_error;
    mod text;
    pub(crate) mod variables;

    pub(crate) use error::Kind;
    pub(crate) use outcome::ok;
    pub(crate) use text::{lossy, os_text};
}

pub use error::IoError;
pub(crate) use outcome::{Boxed, result};
pub use release::Release;
