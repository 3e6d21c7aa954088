//! One expansion of `lean_module!` at run time: its initialisers and its `main`.

use crate::io::file::Handle;
use crate::io::{Boxed, Host, IoError, file, os_text};
use crate::object::{Obj, Own, Scalar, Str};
use crate::unwind::{self, Caught};
use crate::{stack, task};
use std::cell::Cell;
use std::process::ExitCode;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// The state of one program.
pub struct Program {
    host: &'static Host,
    initializers: unsafe fn() -> Obj,
    /// Whether `outcome` is a success.
    ready: AtomicBool,
    outcome: OnceLock<Result<Result<(), IoError>, Caught>>,
}

/// A program whose initialisers this thread is running, and the one that led to it.
struct Frame {
    program: *const Program,
    outer: *const Frame,
}

thread_local! {
    static INITIALIZING: Cell<*const Frame> = const { Cell::new(ptr::null()) };
}

/// Whether this thread is running initialisers.
pub(crate) fn initializing() -> bool {
    !INITIALIZING.get().is_null()
}

/// Splits the result of an `IO` action into its value or its error.
///
/// # Safety
/// The caller gives up such a result.
unsafe fn split(result: Obj) -> Result<Own, Own> {
    // SAFETY: both constructors have one field.
    unsafe {
        let succeeded = result.tag() == 0;
        let [content] = Own::from_raw(result).into_fields();
        if succeeded { Ok(content) } else { Err(content) }
    }
}

impl Program {
    /// # Safety
    /// `host` holds what its fields name. `initializers` may be called once, on any thread, and
    /// returns the result of an `IO Unit`.
    pub const unsafe fn new(host: &'static Host, initializers: unsafe fn() -> Obj) -> Program {
        Program { host, initializers, ready: AtomicBool::new(false), outcome: OnceLock::new() }
    }

    /// Runs the initialisers, or waits for the thread that does, or repeats how they ended.
    #[inline]
    pub fn initialize(&self) -> Result<(), IoError> {
        if self.ready.load(Ordering::Acquire) { Ok(()) } else { self.initialize_slowly() }
    }

    #[cold]
    #[inline(never)]
    fn initialize_slowly(&self) -> Result<(), IoError> {
        let frame = Frame { program: self, outer: INITIALIZING.get() };
        // SAFETY: each frame is unlinked before the call that owns it returns.
        let mut outer =
            std::iter::successors(Some(&frame), |frame| unsafe { frame.outer.as_ref() });
        outer.next();
        if outer.any(|outer| outer.program == frame.program) {
            // An initialiser has called back into its own program.
            return Ok(());
        }
        let mut ran = false;
        let outcome = self.outcome.get_or_init(|| {
            ran = true;
            INITIALIZING.set(&frame);
            // SAFETY: as `new` requires.
            let run = || unsafe {
                split((self.initializers)()).map(drop).map_err(|e| IoError::from_lean(e.lend()))
            };
            let outcome = unwind::catch(|| stack::enter(run));
            INITIALIZING.set(frame.outer);
            outcome
        });
        match outcome {
            Ok(result) => result.clone().inspect(|()| self.ready.store(true, Ordering::Release)),
            Err(panic) if ran => panic.resume(),
            Err(panic) => panic!("a Lean initialiser panicked: {}", panic.message()),
        }
    }

    /// Acts as the native executable does, with this process's arguments.
    ///
    /// # Safety
    /// `main` takes a `List String`, and returns the result of an `IO UInt32` if `exit_code` is
    /// true, else of any `IO` action.
    pub unsafe fn run_main(&self, main: unsafe fn(args: Obj) -> Obj, exit_code: bool) -> ExitCode {
        // SAFETY: as required here and by `new`.
        let run = || unsafe {
            self.initialize().map_err(|error| error.to_string())?;
            let args = Own::list(std::env::args_os().skip(1).map(|arg| os_text(arg).boxed()));
            match split(main(args.into_raw())) {
                Ok(value) => Ok(if exit_code { u32::unbox(value.raw()) as u8 } else { 0 }),
                Err(error) => {
                    let text = (self.host.lean_io_error_to_string)(error.into_raw());
                    Err(Own::<Str>::from_raw(text).lend().as_str().to_owned())
                }
            }
        };
        let outcome = task::run_as_main(|| stack::enter(run));
        file::flush_all();
        let complaint = match outcome {
            Ok(Ok(code)) => return ExitCode::from(code),
            // Natively this is a C string.
            Ok(Err(text)) => {
                format!("uncaught exception: {}", text.split('\0').next().unwrap_or(""))
            }
            Err(panic) if panic.is_fatal() => panic.message().to_owned(),
            Err(panic) => panic.resume(),
        };
        let _ = Handle::Stderr.write((complaint + "\n").as_bytes());
        ExitCode::FAILURE
    }
}
