//! Thread-locals that can be used while their thread exits, and that hold resources to release then.
//!
//! Where a target has native thread-locals, a thread-local without a destructor lasts as long as its thread, and its
//! user empties it from the destructor of another thread-local. Elsewhere, as on Android, OpenBSD, illumos and MinGW,
//! Rust frees every thread-local, in any order, and makes a new one at the next use. So there the value is dropped too,
//! or what it holds would leak.

core::cfg_select! {
    // A target that is missing here is only a little slower.
    any(
        all(target_os = "linux", not(target_env = "ohos"), not(target_abi = "x32")),
        all(target_env = "msvc", not(target_vendor = "win7")),
        target_vendor = "apple",
        target_os = "freebsd",
        target_os = "netbsd",
        target_os = "fuchsia",
        target_family = "wasm",
    ) => {
        /// Declares such a thread-local. Its one method is `with`, which cannot fail.
        macro_rules! lasting {
            ($(#[$attribute:meta])* static $name:ident: $type:ty = $initial:expr;) => {
                $(#[$attribute])*
                const $name: $crate::platform::lasting::Lasting<$type> = {
                    thread_local! {
                        static VALUE: std::mem::ManuallyDrop<$type> =
                            const { std::mem::ManuallyDrop::new($initial) };
                    }
                    $crate::platform::lasting::Lasting(&VALUE)
                };
            };
        }

        pub(crate) struct Lasting<T: 'static>(pub &'static std::thread::LocalKey<std::mem::ManuallyDrop<T>>);

        impl<T> Lasting<T> {
            /// `LocalKey::with` is not marked for inlining, and would cost each free two calls.
            #[inline(always)]
            pub(crate) fn with<R>(&self, work: impl FnOnce(&T) -> R) -> R {
                self.0.try_with(|value| work(value)).expect("it has no destructor")
            }
        }
    }
    _ => {
        /// Declares such a thread-local. Its one method is `with`, which cannot fail.
        macro_rules! lasting {
            ($(#[$attribute:meta])* static $name:ident: $type:ty = $initial:expr;) => {
                $(#[$attribute])*
                const $name: $crate::platform::lasting::Lasting<$type> = {
                    thread_local! {
                        static DROPPED: $type = const { $initial };
                        static SPARE: std::mem::ManuallyDrop<$type> =
                            const { std::mem::ManuallyDrop::new($initial) };
                    }
                    $crate::platform::lasting::Lasting { dropped: &DROPPED, spare: &SPARE }
                };
            };
        }

        pub(crate) struct Lasting<T: 'static> {
            pub dropped: &'static std::thread::LocalKey<T>,
            /// Serves once that is dropped, if the target has native thread-locals after all.
            pub spare: &'static std::thread::LocalKey<std::mem::ManuallyDrop<T>>,
        }

        impl<T> Lasting<T> {
            #[inline]
            pub(crate) fn with<R>(&self, work: impl FnOnce(&T) -> R) -> R {
                let mut work = Some(work);
                let mut run = |value: &T| work.take().expect("only one of the two runs it")(value);
                self.dropped.try_with(&mut run).unwrap_or_else(|_| self.spare.with(|it| run(it)))
            }
        }
    }
}

pub(crate) use lasting as declare;
