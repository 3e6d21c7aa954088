//! How generated functions and types behave, on the committed dumps of `lean/Api`.

mod builtin;
mod callbacks;
mod deep;
mod externs;
mod handles;
mod linking;
mod maps;
mod names;
mod plain;
mod proofs;
mod random;
mod wide;

mod lean {
    pub mod builtin {
        lungo_rt::lean_module!("Api/Builtin");
    }
    pub mod callbacks {
        lungo_rt::lean_module!("Api/Callbacks");
    }
    pub mod plain {
        lungo_rt::lean_module!("Api/Plain");
    }
    pub mod proofs {
        lungo_rt::lean_module!("Api/Proofs");
    }
}
