//! Dumps damaged at random, with the checksum made good again, never panic or hang any stage.
//!
//! `LUNGO_DAMAGE_ROUNDS=100000 cargo test --release -p lungo-macros damage` tries many more.

use std::{env, fs, panic, path::PathBuf};

use fastrand::Rng;
use lungo_compiler::Mode;
use lungo_ir::file;
use quote::quote;
use walkdir::WalkDir;

use crate::input::{self, options::Invocation};

const ROUNDS: u64 = 1500;
const HEADER: usize = 64;

/// The stage that refused a dump.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Refusal {
    Decoder,
    Verifier,
    Generator,
}

fn expand(bytes: &[u8]) -> Result<(), Refusal> {
    let mut dumps = [file::decode(bytes).map_err(|_| Refusal::Decoder)?];
    dumps[0].verify().map_err(|_| Refusal::Verifier)?;
    let Invocation { runtime, options } = syn::parse2(quote!("Damaged")).unwrap();
    input::prepare(&mut dumps, &options);
    crate::generate(&runtime, &options, &dumps, &[], Mode::Optimized)
        .map(drop)
        .map_err(|_| Refusal::Generator)
}

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    // Most of a dump is names, and most of what can go wrong is in the numbers between them.
    let at = loop {
        let at = random.usize(HEADER..bytes.len());
        if !bytes[at].is_ascii_graphic() || random.u8(..20) == 0 {
            break at;
        }
    };
    match random.u8(..8) {
        0 | 1 => bytes[at] = bytes[at].wrapping_add(1),
        2 => bytes[at] = bytes[at].wrapping_sub(1),
        3 | 4 => bytes[at] = random.u8(..12),
        5 => bytes[at] = random.u8(..),
        6 => drop(bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        _ => drop(bytes.drain(at..bytes.len().min(at + random.usize(1..4)))),
    }
}

#[test]
fn no_damage_panics() {
    let folders = ["../ui-tests/lean-ir", "../ui-tests/frozen"].into_iter();
    let paths = folders
        .flat_map(|folder| WalkDir::new(folder).sort_by_file_name())
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "bir"));
    let dumps: Vec<(Vec<u8>, PathBuf)> =
        paths.map(|path| (fs::read(&path).unwrap(), path)).collect();

    let rounds = env::var("LUNGO_DAMAGE_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let (mut outcomes, mut panicked) = (Vec::new(), Vec::new());
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let (mut bytes, path) = dumps[random.usize(..dumps.len())].clone();
        (0..random.u8(1..3)).for_each(|_| damage(&mut bytes, &mut random));
        file::seal(&mut bytes);
        match panic::catch_unwind(|| expand(&bytes)) {
            Ok(outcome) => outcomes.push(outcome),
            Err(_) => panicked.push((seed, path)),
        }
    }
    assert!(panicked.is_empty(), "these seeds panic: {panicked:?}");
    for outcome in [Ok(()), Err(Refusal::Decoder), Err(Refusal::Verifier)] {
        let count = outcomes.iter().filter(|&&other| other == outcome).count();
        assert!(count * 20 > outcomes.len(), "only {count} rounds end in {outcome:?}");
    }
}
