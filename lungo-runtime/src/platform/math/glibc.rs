//! glibc's cube roots. Rust links in a `cbrt` of its own, which hides glibc's and gives other last bits.
//!
//! glibc also exports them under aliases, but only from version 2.27. A dynamically linked program may meet an older
//! glibc, so it looks up the usual names at run time.

macro_rules! cube_roots {
    ($($name:ident $first:literal $second:literal $type:ident;)*) => {$(
        #[cfg(target_feature = "crt-static")]
        unsafe extern "C" {
            #[link_name = $second]
            pub(crate) safe fn $name(x: $type) -> $type;
        }

        #[cfg(not(target_feature = "crt-static"))]
        pub(crate) fn $name(x: $type) -> $type {
            type Function = Option<extern "C" fn($type) -> $type>;
            // SAFETY: both names are C strings, and the library is never closed. `dlsym` gives null or
            // the C function of that name, which has this type.
            static FOUND: std::sync::LazyLock<Function> = std::sync::LazyLock::new(|| unsafe {
                let library = core::ptr::NonNull::new(libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_LAZY))?;
                core::mem::transmute::<*mut libc::c_void, Function>(libc::dlsym(library.as_ptr(), $first.as_ptr()))
            });
            FOUND.map_or_else(|| x.cbrt(), |function| function(x))
        }
    )*};
}

cube_roots! {
    cbrt c"cbrt" "cbrtf64" f64;
    cbrtf c"cbrtf" "cbrtf32" f32;
}

#[test]
fn the_first_names_give_the_bits_of_the_second() {
    unsafe extern "C" {
        safe fn cbrtf64(x: f64) -> f64;
        safe fn cbrtf32(x: f32) -> f32;
    }
    for n in 0..10_000_u16 {
        assert_eq!(cbrt(n.into()).to_bits(), cbrtf64(n.into()).to_bits(), "{n}");
        assert_eq!(cbrtf(n.into()).to_bits(), cbrtf32(n.into()).to_bits(), "{n}");
    }
}
