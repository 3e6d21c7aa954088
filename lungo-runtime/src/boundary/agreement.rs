//! How one expansion makes sure that a type from another is the Lean type that it expects.

/// A generated type that other invocations may use, through the option `with`. `Args` is the tuple of
/// its type arguments.
///
/// # Safety
/// The constants are those that the dump gives for the Lean type that this stands for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that a `lean_module!` of edition 2 has generated"
)]
pub unsafe trait Described<Args> {
    /// A hash of the Lean definition, of all that it mentions, and of the form that Rust gives it.
    const PRINT: u64;
    /// For each instance on which a value may be built, a hash of its type and one of its value.
    const INSTANCES: &'static [(u64, u64)];
}

/// Whether `T` has this `print` and these `instances`. It need not know one whose flag is false.
pub const fn agrees<T: Described<Args>, Args>(
    print: u64,
    mut instances: &[(u64, u64, bool)],
) -> bool {
    while let [(key, value, required), rest @ ..] = instances {
        let mut known = T::INSTANCES;
        let agreed = loop {
            match known {
                [] => break !*required,
                [first, ..] if first.0 == *key => break first.1 == *value,
                [_, others @ ..] => known = others,
            }
        };
        if !agreed {
            return false;
        }
        instances = rest;
    }
    T::PRINT == print
}
