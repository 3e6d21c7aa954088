//! The marking frame on x86-64 and ARM64.

use std::any::Any;
use std::arch::{asm, naked_asm};
use std::cell::Cell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::Range;
use std::panic;

thread_local! {
    /// The stack pointer of the innermost [`call_marked`].
    static MARK: Cell<usize> = const { Cell::new(0) };
}

type Callee = unsafe extern "C-unwind" fn(*mut u8);

/// Runs `call` above a mark.
#[inline]
pub(crate) fn marked<R, F: FnOnce() -> R>(call: F) -> R {
    struct Outer(usize);
    impl Drop for Outer {
        #[inline]
        fn drop(&mut self) {
            MARK.set(self.0);
        }
    }

    unsafe extern "C-unwind" fn run<R, F: FnOnce() -> R>(data: *mut u8) {
        // SAFETY: `marked` passes its own `data`, once.
        unsafe {
            let (call, result) = &mut *data.cast::<(ManuallyDrop<F>, MaybeUninit<R>)>();
            result.write(ManuallyDrop::take(call)());
        }
    }

    let _outer = Outer(MARK.get());
    let mut data = (ManuallyDrop::new(call), MaybeUninit::<R>::uninit());
    // SAFETY: `run` gets the data of its type, and has written the result if it returns.
    unsafe {
        call_marked((&raw mut data).cast(), run::<R, F>, MARK.with(Cell::as_ptr));
        data.1.assume_init()
    }
}

/// Calls `panic` here, so that a backtrace shows the recursion, and has it unwind from the mark.
/// It returns if the mark is not in `live`.
///
/// # Safety
/// `live` is the used part of this stack, and the frames since the mark need no destructors.
pub(crate) unsafe fn panic_at_mark(panic: fn() -> !, live: Range<usize>) {
    unsafe extern "C-unwind" fn resume(payload: *mut u8) {
        // SAFETY: it is the box that was leaked below.
        panic::resume_unwind(*unsafe { Box::from_raw(payload.cast::<Box<dyn Any + Send>>()) })
    }

    let mark = MARK.get();
    if live.contains(&mark) {
        let Err(payload) = panic::catch_unwind(panic);
        // SAFETY: the mark is that of a live `call_marked`, and `resume` does not return.
        unsafe { replace_callee(mark, resume, Box::into_raw(Box::new(payload)).cast()) }
    }
}

/// Saves the callee's registers where the unwinder finds them, writes the stack pointer to `mark`, and
/// calls `callee`. One that returns has restored those registers itself.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
unsafe extern "C-unwind" fn call_marked(data: *mut u8, callee: Callee, mark: *mut usize) {
    naked_asm!(
        ".cfi_startproc",
        ".irp register, rbp, rbx, r12, r13, r14, r15",
        "push \\register",
        ".cfi_adjust_cfa_offset 8",
        ".cfi_rel_offset \\register, 0",
        ".endr",
        "sub rsp, 8",
        ".cfi_adjust_cfa_offset 8",
        "mov [rdx], rsp",
        "call rsi",
        "add rsp, 56",
        ".cfi_adjust_cfa_offset -56",
        "ret",
        ".cfi_endproc",
    )
}

/// Goes on as if the `call_marked` at `mark` had called `callee`, which must not return.
#[cfg(target_arch = "x86_64")]
unsafe fn replace_callee(mark: usize, callee: Callee, data: *mut u8) -> ! {
    // SAFETY: the return address of the first call is still just below the mark.
    unsafe {
        asm!("lea rsp, [{} - 8]", "jmp {}", in(reg) mark, in(reg) callee, in("rdi") data, options(noreturn))
    }
}

#[cfg(target_arch = "aarch64")]
#[unsafe(naked)]
unsafe extern "C-unwind" fn call_marked(data: *mut u8, callee: Callee, mark: *mut usize) {
    macro_rules! save {
        ($($offset:literal: $first:ident $second:ident,)*) => { concat!($(
            "stp ", stringify!($first), ", ", stringify!($second), ", [sp, #", $offset, "]\n",
            ".cfi_rel_offset ", stringify!($first), ", ", $offset, "\n",
            ".cfi_rel_offset ", stringify!($second), ", ", $offset, " + 8\n",
        )*) };
    }
    naked_asm!(
        ".cfi_startproc",
        "hint #34", // `bti c`, where branch targets are checked
        "sub sp, sp, #176",
        ".cfi_def_cfa_offset 176",
        save!(0: x29 x30, 16: x19 x20, 32: x21 x22, 48: x23 x24, 64: x25 x26, 80: x27 x28,
              96: d8 d9, 112: d10 d11, 128: d12 d13, 144: d14 d15,),
        "mov x29, sp",
        "str x29, [x2]",
        "adr x9, 2f",
        "str x9, [sp, #160]",
        "blr x1",
        "2: ldp x29, x30, [sp], #176",
        ".cfi_def_cfa_offset 0",
        "ret",
        ".cfi_endproc",
    )
}

#[cfg(target_arch = "aarch64")]
unsafe fn replace_callee(mark: usize, callee: Callee, data: *mut u8) -> ! {
    // SAFETY: `call_marked` left the return address of its call at that offset.
    unsafe {
        asm!("mov sp, x1", "mov x29, x1", "ldr x30, [x1, #160]", "br x16",
             in("x0") data, in("x1") mark, in("x16") callee, options(noreturn))
    }
}
