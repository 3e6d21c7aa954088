//! Makes the calls from the one that its argument gives, and prints each one's number and answer.

#![deny(unsafe_code)]
#![allow(dead_code, unused)]

#[allow(unsafe_code)]
mod watched;

/// An export's result, which is a `Result` if the export checks an index.
trait Answer {
    fn answer(self) -> String;
}

impl Answer for String {
    fn answer(self) -> String {
        self
    }
}

impl Answer for Result<String, lungo_rt::Precondition> {
    fn answer(self) -> String {
        self.unwrap_or_else(|refusal| refusal.to_string())
    }
}

fn main() {
    let first: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    for (number, call) in CALLS.iter().filter(|(number, _)| *number >= first) {
        let answer = call();
        let blocks = watched::live_blocks();
        assert_eq!(call(), answer);
        assert_eq!(watched::live_blocks(), blocks, "the call leaks");
        println!("{number}\t{answer}");
    }
}

const CALLS: &[(usize, fn() -> String)] = &[
