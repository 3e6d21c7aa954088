//! Reads a frame in hexadecimal from each line of the serial port, and answers with its payload or its
//! fault. An empty line resets the board.

extern crate alloc;

mod serial;

use alloc::vec::Vec;
use core::fmt::{self, Write};
use cortex_m::peripheral::SCB;
use embedded_alloc::LlffHeap;
use frame_check::frame::{self, Fault};
use serial::Serial;

#[global_allocator]
static HEAP: LlffHeap = LlffHeap::empty();

/// One more byte than any frame has.
const TOO_LONG: usize = 258;

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this runs once, before anything is allocated.
    unsafe {
        embedded_alloc::init!(HEAP, 2048);
    }
    Serial::enable();
    lungo_rt::set_stack_size(8192);
    lungo_rt::set_output(|_, bytes| Serial::write(bytes));

    let _ = serve();
    SCB::sys_reset()
}

fn serve() -> fmt::Result {
    while let Some(bytes) = read_line() {
        match frame::decode(&bytes) {
            Ok(payload) => {
                write!(Serial, "payload ")?;
                payload.iter().try_for_each(|byte| write!(Serial, "{byte:02x}"))?;
                writeln!(Serial)?;
            }
            Err(Fault::Length) => writeln!(Serial, "wrong length")?,
            Err(Fault::Checksum) => writeln!(Serial, "wrong checksum")?,
        }
    }
    writeln!(Serial, "used {} bytes of stack", stack_used())
}

/// The bytes that the hexadecimal digits of a line spell, unless it has none.
fn read_line() -> Option<Vec<u8>> {
    let line = core::iter::repeat_with(Serial::read).take_while(|&byte| byte != b'\n');
    let mut digits = line.filter_map(|byte| char::from(byte).to_digit(16)).fuse();
    let mut bytes = Vec::with_capacity(TOO_LONG);
    while let (Some(high), Some(low)) = (digits.next(), digits.next()) {
        if bytes.len() < TOO_LONG {
            bytes.push((high * 16 + low) as u8);
        }
    }
    (!bytes.is_empty()).then_some(bytes)
}

/// How far the stack has overwritten the paint that the start-up code gave it.
fn stack_used() -> usize {
    unsafe extern "C" {
        static _stack_start: u8;
        static _stack_end: u8;
    }
    let addresses = ((&raw const _stack_end).addr()..(&raw const _stack_start).addr()).step_by(4);
    // SAFETY: the linker script says that these words are RAM, and all of them have been written.
    let word = |address| unsafe { (address as *const u32).read_volatile() };
    4 * addresses.skip_while(|&address| word(address) == cortex_m_rt::STACK_PAINT_VALUE).count()
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo<'_>) -> ! {
    let _ = writeln!(Serial, "panic: {}", panic.message());
    SCB::sys_reset()
}
