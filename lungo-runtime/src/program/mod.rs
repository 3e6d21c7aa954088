//! One expansion of `lean_module!` at run time: its initialisers and its `main`.

core::cfg_select! {
    target_os = "none" => { mod bare; pub use bare::ExitCode; }
    _ => { mod hosted; pub use std::process::ExitCode; }
}

use crate::io::IoError;
use crate::object::{Obj, Own, Scalar};
use crate::platform::atomic::{AtomicBool, Ordering};
use crate::stop::{self, Caught, Once};
use crate::{platform, stack};
use alloc::format;
use alloc::string::{String, ToString};

/// The state of one program.
pub struct Program {
    initializers: unsafe fn() -> Obj,
    /// Whether `outcome` is a success.
    ready: AtomicBool,
    outcome: Once<Result<Result<(), IoError>, Caught>>,
}

/// A program's `main`: it takes a `List String`, and returns the result of an `IO` action.
type Main = unsafe fn(args: Obj) -> Obj;

/// Performs an `IO` action, and gives its value or its error.
///
/// # Safety
/// `action` returns a new reference to the result of one, or returns early.
unsafe fn perform(action: impl FnOnce() -> Obj) -> Result<Own, IoError> {
    // SAFETY: both constructors have one field, and the second holds an `IO.Error`.
    unsafe {
        let result = stack::enter(|| Own::<crate::object::Any>::from_raw(action().or_unit()));
        let succeeded = result.lend().tag() == 0;
        let [content] = result.into_fields();
        if succeeded { Ok(content) } else { Err(IoError::from_lean(content.lend())) }
    }
}

impl Program {
    /// # Safety
    /// `initializers` may be called once, on any thread, and returns the result of an `IO Unit`.
    pub const unsafe fn new(initializers: unsafe fn() -> Obj) -> Program {
        Program { initializers, ready: AtomicBool::new(false), outcome: Once::new() }
    }

    /// Runs the initialisers, or waits for the thread that does, or repeats how they ended.
    #[inline]
    pub fn initialize(&self) -> Result<(), IoError> {
        if self.ready.load(Ordering::Acquire) { Ok(()) } else { self.initialize_slowly() }
    }

    #[cold]
    #[inline(never)]
    fn initialize_slowly(&self) -> Result<(), IoError> {
        let mut ran = false;
        let outcome = self.outcome.get_or_init(|| {
            ran = true;
            // SAFETY: this is the one call that `new` allows.
            let run = || unsafe { perform(|| (self.initializers)()) }.map(drop);
            // They run only once, so a caller's limits must not end them.
            stop::unlimited(|| platform::initialize(|| stop::catch(run)))
        });
        match outcome {
            // An initialiser has called back into its own program.
            None => Ok(()),
            Some(Ok(result)) => {
                result.clone().inspect(|()| self.ready.store(true, Ordering::Release))
            }
            Some(Err(panic)) if ran => panic.resume(),
            Some(Err(panic)) => panic!("a Lean initialiser panicked: {}", panic.message()),
        }
    }

    /// Runs the initialisers and `main`. Gives the exit code, or the line that reports an exception.
    ///
    /// # Safety
    /// `main` is a [`Main`], whose value is a `UInt32` if `exit_code` is true, and `args` is its list.
    unsafe fn call_main(&self, main: Main, exit_code: bool, args: Own) -> Result<u8, String> {
        // SAFETY: the caller vouches for the types.
        let code = self.initialize().and_then(|()| unsafe {
            let value = perform(|| main(args.into_raw()))?;
            Ok(if exit_code { u32::unbox(value.raw()) as u8 } else { 0 })
        });
        code.map_err(|error| {
            // Natively this is a C string.
            let text = error.to_string();
            format!("uncaught exception: {}\n", text.split('\0').next().unwrap_or(""))
        })
    }
}
