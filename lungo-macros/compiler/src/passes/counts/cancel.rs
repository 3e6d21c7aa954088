//! Removes an `Inc` and a later `Dec` of one value, if it cannot be freed and then used in between.

use crate::analysis::Definitions;
use crate::limits::counts::AHEAD;
use crate::ssa::{Function, Inst, Op};

pub fn run(function: &mut Function) {
    let definitions = Definitions::new(function);
    for block in function.blocks.values_mut() {
        let mut removed = vec![false; block.insts.len()];
        for at in 0..block.insts.len() {
            let Op::Inc(mut count, kind) = block.insts[at].op else { continue };
            while count > 0
                && let Some(release) = release_of(&block.insts, &removed, at, &definitions)
            {
                (removed[release], count) = (true, count - 1);
            }
            match count {
                0 => removed[at] = true,
                _ => block.insts[at].op = Op::Inc(count, kind),
            }
        }
        let mut removed = removed.into_iter();
        block.insts.retain(|_| removed.next() == Some(false));
    }
}

/// The `Dec` that undoes the `Inc` at `at`. Only reads, followed by other releases, may lie between the two.
fn release_of(
    insts: &[Inst],
    removed: &[bool],
    at: usize,
    definitions: &Definitions,
) -> Option<usize> {
    let mut releasing = false;
    for later in (at + 1..insts.len()).take(AHEAD).filter(|&later| !removed[later]) {
        match &insts[later].op {
            Op::Dec(_) if insts[later].args == insts[at].args => return Some(later),
            _ if !releasing && definitions.can_wait(insts[at].args[0], &insts[later]) => {}
            Op::Dec(_) | Op::Del => releasing = true,
            _ => return None,
        }
    }
    None
}
