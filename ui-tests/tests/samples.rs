//! `samples = true` on correct code. The tests are those that the macro makes.

mod lean {
    lungo_rt::lean_module!("Sampled", samples = true);
}
