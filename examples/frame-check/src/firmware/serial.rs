//! The board's first UART.

use core::fmt;

const DATA: *mut u32 = 0x4000_4000 as _;
const STATE: *mut u32 = 0x4000_4004 as _;
const CONTROL: *mut u32 = 0x4000_4008 as _;
const BAUD_DIVIDER: *mut u32 = 0x4000_4010 as _;

/// Bits of [`STATE`], where they mean that a buffer is full, and of [`CONTROL`].
const SEND: u32 = 1;
const RECEIVE: u32 = 2;

pub struct Serial;

impl Serial {
    pub fn enable() {
        // SAFETY: these are registers of this board, and no Rust value lies there.
        unsafe {
            BAUD_DIVIDER.write_volatile(217);
            CONTROL.write_volatile(SEND | RECEIVE);
            // QEMU delivers no input until the buffer has been emptied once.
            DATA.read_volatile();
        }
    }

    pub fn read() -> u8 {
        // SAFETY: these are registers of this board, and no Rust value lies there.
        unsafe {
            while STATE.read_volatile() & RECEIVE == 0 {}
            DATA.read_volatile() as u8
        }
    }

    pub fn write(bytes: &[u8]) {
        for &byte in bytes {
            // SAFETY: these are registers of this board, and no Rust value lies there.
            unsafe {
                while STATE.read_volatile() & SEND != 0 {}
                DATA.write_volatile(byte.into());
            }
        }
    }
}

impl fmt::Write for Serial {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        Serial::write(text.as_bytes());
        Ok(())
    }
}
