//! QEMU's `mps2-an386`, a Cortex-M4. Output and the exit code become QEMU's, by semihosting.

extern crate alloc;

use alloc::string::ToString;
use core::cell::Cell;
use core::sync::atomic::{AtomicUsize, Ordering};
use cortex_m::interrupt::{self, Mutex};
use cortex_m::peripheral::syst::SystClkSource;
use embedded_alloc::TlsfHeap;
use lungo_rt::Stream;
use semihosting::io::{self, Write};
use semihosting::{eprintln, process};

/// What the entry point returns.
pub type ExitCode = u8;

#[global_allocator]
static HEAP: TlsfHeap = TlsfHeap::empty();

static EXPECTED: Mutex<Cell<Option<&str>>> = Mutex::new(Cell::new(None));
static HANDLER: Mutex<Cell<fn()>> = Mutex::new(Cell::new(|| ()));
static TICKS: AtomicUsize = AtomicUsize::new(0);

/// Defines the entry point.
#[macro_export]
macro_rules! main {
    ($run:path) => {
        #[unsafe(no_mangle)]
        extern "C" fn main() -> ! {
            // SAFETY: only the reset handler calls this.
            unsafe { $crate::start($run) }
        }
    };
}

/// Runs `main`, and ends QEMU with its exit code.
///
/// # Safety
/// It is called once, before anything is allocated.
pub unsafe fn start(main: fn() -> ExitCode) -> ! {
    // SAFETY: the heap is still unused, and `memory.x` gives this memory to nothing else.
    unsafe { HEAP.init(0x2100_0000, 16 << 20) };
    lungo_rt::set_stack_size(4_000_000);
    lungo_rt::set_output(|stream, bytes| {
        let written = match stream {
            Stream::Stdout => io::stdout().and_then(|mut out| out.write_all(bytes)),
            _ => io::stderr().and_then(|mut out| out.write_all(bytes)),
        };
        written.expect("QEMU takes the output");
    });
    process::exit(main().into())
}

/// Repeats `work` until a timer's interrupt, which calls `handler`, has broken into it `times` times.
pub fn interrupted(times: usize, handler: fn(), work: impl Fn()) {
    interrupt::free(|section| HANDLER.borrow(section).set(handler));
    let mut timer = cortex_m::Peripherals::take().expect("this is the first call").SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(5_000);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
    while TICKS.load(Ordering::Relaxed) < times {
        work();
    }
    timer.disable_interrupt();
}

#[cortex_m_rt::exception]
fn SysTick() {
    interrupt::free(|section| HANDLER.borrow(section).get())();
    TICKS.fetch_add(1, Ordering::Relaxed);
    // However slow the handler was, the interrupted code gets a turn.
    cortex_m::peripheral::SCB::clear_pendst();
}

/// Ends the program at its next panic, with success if the message has `text`.
pub fn expect_panic(text: &'static str) {
    interrupt::free(|section| EXPECTED.borrow(section).set(Some(text)));
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo<'_>) -> ! {
    let expected = interrupt::free(|section| EXPECTED.borrow(section).take());
    if expected.is_some_and(|text| panic.message().to_string().contains(text)) {
        process::exit(0);
    }
    eprintln!("{panic}");
    process::exit(101)
}
