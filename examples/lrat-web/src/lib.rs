//! `lrat-check` as a WebAssembly module, which `page/worker.js` loads anew for each check.

#![cfg(target_family = "wasm")]

use std::cell::RefCell;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Adds UTF-8 to the text that the page shows under the verdict.
    safe fn show(start: *const u8, length: usize);
}

fn say(bytes: &[u8]) {
    show(bytes.as_ptr(), bytes.len());
}

thread_local! {
    /// The formula, then the proof.
    static FILES: RefCell<[Vec<u8>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
}

/// Makes room for one of the two files, and gives the address to which the page must copy it.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(file: usize, length: usize) -> *mut u8 {
    FILES.with_borrow_mut(|files| {
        files[file] = vec![0; length];
        files[file].as_mut_ptr()
    })
}

/// Whether the proof refutes the formula. If it does not, the page is shown why.
#[unsafe(no_mangle)]
pub extern "C" fn refute() -> bool {
    lungo_rt::set_output(|_, bytes| say(bytes));
    std::panic::set_hook(Box::new(|panic| say(panic.to_string().as_bytes())));

    let [formula, proof] = FILES.take();
    let verdict = lrat_check::lrat::refute(&String::from_utf8_lossy(&formula), &proof);
    verdict.inspect_err(|reason| say(reason.as_bytes())).is_ok()
}
