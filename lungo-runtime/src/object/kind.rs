//! Kinds for the types of Lean's library whose layout the runtime knows.
//!
//! A value gets its kind from the declaration of the primitive that receives it, so reading it by that
//! layout is safe. [`Any`] stands for a type variable of that declaration.

use super::{Any, Array, Buffer, Bytes, Closure, Nat, Own, Ref, Scalar, Str};
use core::marker::PhantomData;

/// A `List` of values of kind `K`.
pub struct List<K = Any>(PhantomData<K>);
/// An `Option`.
pub struct Maybe<K = Any>(PhantomData<K>);
/// A pair.
pub struct Pair<A = Any, B = Any>(PhantomData<(A, B)>);
/// An `Array` of values of kind `K`.
pub struct Items<K>(PhantomData<K>);
/// A boxed `T`.
pub struct Unboxes<T>(PhantomData<T>);
/// A function of `N` arguments, `()` and the world token included, whose result is of kind `R`.
pub struct Function<const N: usize, R = Any>(PhantomData<R>);
/// A `ByteSlice` or a `String.Slice`: a buffer of kind `B`, a start and an end.
pub struct Slice<B>(PhantomData<B>);
/// A `Lean.Name`.
pub enum Name {}

impl<'a, K> Ref<'a, List<K>> {
    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Ref<'a, K>> + Clone {
        // SAFETY: the kind says what the elements are.
        unsafe { self.any().list() }
    }
}

impl<'a, K> Ref<'a, Maybe<K>> {
    #[inline]
    #[cfg_attr(target_os = "none", expect(dead_code))]
    pub(crate) fn some(self) -> Option<Ref<'a, K>> {
        // SAFETY: what is not `none` has that field.
        (!self.raw().is_tagged()).then(|| unsafe { self.any().field(0) })
    }
}

impl<K> Own<Maybe<K>> {
    pub(crate) fn into_option(self) -> Option<Own<K>> {
        // SAFETY: what is not `none` has that one field.
        (!self.raw().is_tagged()).then(|| unsafe {
            let [value] = self.any().into_fields();
            value.cast()
        })
    }
}

impl<'a, A, B> Ref<'a, Pair<A, B>> {
    #[cfg_attr(target_os = "none", expect(dead_code))]
    pub(crate) fn both(self) -> (Ref<'a, A>, Ref<'a, B>) {
        // SAFETY: a pair has these fields.
        unsafe { (self.any().field(0), self.any().field(1)) }
    }
}

impl Own<Pair> {
    pub(crate) fn into_both(self) -> [Own; 2] {
        // SAFETY: a pair has two fields.
        unsafe { self.any().into_fields() }
    }
}

impl<'a, K> Ref<'a, Items<K>> {
    #[inline]
    pub(crate) fn elements(self) -> &'a [Ref<'a, K>] {
        // SAFETY: it is an array that keeps such elements alive, and a `Ref` is its word.
        unsafe {
            core::slice::from_raw_parts(Array::data(self.raw()).cast(), self.cast::<Array>().len())
        }
    }
}

impl<T: Scalar> Ref<'_, Unboxes<T>> {
    #[inline]
    pub(crate) fn unbox(self) -> T {
        // SAFETY: the kind says that it is a boxed `T`.
        unsafe { T::unbox(self.raw()) }
    }
}

impl<const N: usize, R> Own<Function<N, R>> {
    /// Forgets its type.
    #[cfg_attr(target_os = "none", expect(dead_code))]
    pub(crate) fn closure(self) -> Own<Closure> {
        // SAFETY: it is a function.
        unsafe { self.cast() }
    }

    /// Calls it on the Lean stack.
    #[inline]
    pub(crate) fn call(self, args: [Own; N]) -> Own<R> {
        // SAFETY: the kind says what it takes and gives.
        unsafe { self.cast::<Closure>().apply(args).cast() }
    }
}

impl<const N: usize> Own<Function<N>> {
    /// A function that the runtime itself implements.
    pub(crate) fn native(function: impl Fn([Own; N]) -> Own + Send + Sync + 'static) -> Self {
        // SAFETY: the closure takes `N` arguments.
        unsafe { Own::from_quiet_fn(function).cast() }
    }
}

impl<R> Own<Function<1, R>> {
    /// Calls a function of `Unit`, or performs an action.
    #[inline]
    pub(crate) fn run(self) -> Own<R> {
        self.call([Own::UNIT])
    }
}

impl<'a, B: Buffer> Ref<'a, Slice<B>> {
    /// What it spans.
    #[inline]
    pub(crate) fn items(self) -> &'a [B::Item] {
        let slice = self.any();
        // SAFETY: these are its fields.
        let (buffer, start, end) =
            unsafe { (slice.field::<B>(0), slice.field::<Nat>(1), slice.field::<Nat>(2)) };
        &buffer.items()[start.raw().untag()..end.raw().untag()]
    }
}

/// The last part of a name.
pub(crate) enum Component<'a> {
    Text(Ref<'a, Str>),
    Number(Ref<'a, Nat>),
}

impl<'a> Ref<'a, Name> {
    /// The hash that a name keeps, unless it is anonymous.
    #[inline]
    pub(crate) fn kept_hash(self) -> Option<u64> {
        // SAFETY: it follows the two fields.
        (!self.raw().is_tagged()).then(|| unsafe { self.raw().scalar(2, 0) })
    }

    /// The prefix and the last part, unless it is anonymous.
    #[inline]
    pub(crate) fn split(self) -> Option<(Self, Component<'a>)> {
        let name = self.any();
        // SAFETY: the constructors are `anonymous`, `str` and `num`.
        unsafe {
            match name.tag() {
                0 => None,
                1 => Some((name.field(0), Component::Text(name.field(1)))),
                _ => Some((name.field(0), Component::Number(name.field(1)))),
            }
        }
    }
}

/// Declares the kinds of structures, with the fields that the runtime reads: an object field by its
/// index, and after `;` a scalar by the number of object fields and its offset from them.
macro_rules! structures {
    ($(
        $(#[$doc:meta])* $name:ident {
            $($index:literal $field:ident: $kind:ty),*
            $(; $($words:literal + $offset:literal $scalar:ident: $ty:ty),*)?
        }
    )*) => {$(
        $(#[$doc])*
        pub enum $name {}

        #[allow(dead_code, clippy::extra_unused_lifetimes, reason = "not every target reads each")]
        impl<'a> Ref<'a, $name> {
            $(pub(crate) fn $field(self) -> Ref<'a, $kind> {
                // SAFETY: the structure is declared with this field.
                unsafe { self.any().field($index) }
            })*

            $($(pub(crate) fn $scalar(self) -> $ty {
                // SAFETY: the structure is declared with this scalar.
                unsafe { self.raw().scalar($words, $offset) }
            })*)?
        }
    )*};
}

structures! {
    /// An `IO.FS.Stream`.
    Stream { 4 put_str: Function<2> }
    /// A `ShareCommon.StateFactory`.
    StateFactory {
        1 map_find: Function<2, Maybe>, 2 map_insert: Function<3>,
        3 set_find: Function<2, Maybe>, 4 set_insert: Function<2>
    }
    /// An `IO.Process.StdioConfig`.
    StdioConfig { ; 0 + 0 stdin: u8, 0 + 1 stdout: u8, 0 + 2 stderr: u8 }
    /// An `IO.Process.SpawnArgs`.
    SpawnArgs {
        0 stdio: StdioConfig, 1 program: Str, 2 args: Items<Str>, 3 folder: Maybe<Str>,
        4 variables: Items<Pair<Str, Maybe<Str>>>; 5 + 0 inherits: u8, 5 + 1 leads: u8
    }
    /// An `IO.Process.Child`.
    Child { 0 stdin: Any, 1 stdout: Any, 2 stderr: Any }
    /// An `IPAddr`. Its tag is the family, and an address is just its array.
    Ip { 0 parts: Array }
    /// A `SocketAddress`. Its tag is the family.
    Endpoint { 0 place: Place }
    /// A `SocketAddressV4` or a `SocketAddressV6`.
    Place { 0 parts: Array; 1 + 0 port: u16 }
}

impl Own<Stream> {
    /// A stream with these actions. `write` serves for bytes and for text.
    pub(crate) fn stream(
        flush: Own<Function<1>>,
        read: impl Fn(usize) -> Own + Send + Sync + 'static,
        write: impl Fn(&[u8]) -> Own + Copy + Send + Sync + 'static,
        read_line: Own<Function<1>>,
        is_terminal: Own<Function<1>>,
    ) -> Self {
        // SAFETY: these are the fields of `IO.FS.Stream`, and the types of what each is given.
        unsafe {
            let read = Own::native(move |[count, _]| read(usize::unbox(count.raw())));
            let bytes = Own::native(move |[bytes, _]| write(bytes.lend().cast::<Bytes>().items()));
            let text = Own::native(move |[text, _]| write(text.lend().cast::<Str>().items()));
            let (flush, read_line, is_terminal) = (flush.any(), read_line.any(), is_terminal.any());
            Own::ctor(0, [flush, read.any(), bytes.any(), read_line, text.any(), is_terminal])
                .cast()
        }
    }
}
