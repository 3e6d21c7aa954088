//! The standard input, read so that a stop can end the wait.
//!
//! Rust's `stdin()` does not say whether a read would block. So under a deadline or a `Cancel`, another thread fills its
//! buffer. If the call is stopped meanwhile, what that thread reads stays there for the next reader.

use crate::platform::lock;
use crate::stop::{self, wait::Signal};
use std::io::{self, BufRead, Read, StdinLock};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

/// How many bytes were in the buffer when Lean code last looked.
static AHEAD: AtomicUsize = AtomicUsize::new(0);
/// The calls that wait for the one thread that fills the buffer. There is none while there is no such thread.
static WAITING: Mutex<Vec<Arc<Signal>>> = Mutex::new(Vec::new());
/// Whether that thread met the end of the input.
static HAS_ENDED: AtomicBool = AtomicBool::new(false);

/// No other thread reads while this lives, unless it has to wait.
#[derive(Default)]
pub(super) struct Input(Option<StdinLock<'static>>);

fn fill() {
    HAS_ENDED.store(io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty), Relaxed);
    std::mem::take(&mut *lock(&WAITING)).iter().for_each(|signal| signal.raise());
}

/// Waits until a read will not. False at the end of the input.
fn wait() -> io::Result<bool> {
    let (signal, mut waiting) = (Arc::<Signal>::default(), lock(&WAITING));
    if waiting.is_empty() {
        thread::Builder::new().name("lean-input".into()).spawn(fill)?;
    }
    waiting.retain(|other| Arc::strong_count(other) > 1);
    waiting.push(signal.clone());
    drop(waiting);
    signal.wait(None);
    stop::check();
    Ok(!HAS_ENDED.load(Relaxed))
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if !cfg!(target_family = "wasm") && AHEAD.load(Relaxed) == 0 && stop::can_be_interrupted() {
            self.0 = None;
            if !wait()? {
                return Ok(&[]);
            }
        }
        self.0.get_or_insert_with(|| io::stdin().lock()).fill_buf().inspect(|it| AHEAD.store(it.len(), Relaxed))
    }

    fn consume(&mut self, count: usize) {
        AHEAD.store(AHEAD.load(Relaxed).saturating_sub(count), Relaxed);
        self.0.iter_mut().for_each(|input| input.consume(count));
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|&count| self.consume(count))
    }
}
