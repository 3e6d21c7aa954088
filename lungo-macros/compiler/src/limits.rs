//! Every threshold of the optimiser. A *size* is a number of instructions and blocks.
//!
//! No threshold affects correctness. Those of type [`Size`] are raised under `LUNGO_OPTIMIZE=stress`.

/// The most code that a pass copies, or that it copies into.
#[derive(Clone, Copy)]
pub struct Size(usize);

impl Size {
    pub fn get(self, stressed: bool) -> usize {
        if stressed { 4 * self.0 } else { self.0 }
    }
}

/// How often a pass is run again without the functions that it got wrong, before it is left out.
pub const RETRIES: usize = 8;
/// Through how many calls a panic is seen.
pub const PANIC_DEPTH: usize = 3;

/// The longest array that is held in variables, and so the most turns of a loop that are unrolled for one.
pub const VECTOR: usize = 32;

/// For the constants that are run at compile time.
pub mod constants {
    /// How many steps the functions that one constant calls may take. `ALL_STEPS` bounds all constants together.
    pub const STEPS: usize = 3000;
    pub const ALL_STEPS: usize = 150_000;
    /// How many steps an object counts for, since it may become a `static`.
    pub const OBJECT: usize = 40;
    /// How deep calls nest.
    pub const DEPTH: usize = 40;
}

pub mod evaluate {
    use super::Size;

    /// The largest function that is unfolded. `CALLER` is the largest function that it is unfolded into.
    pub const SOURCE: Size = Size(400);
    pub const CALLER: Size = Size(3000);
    /// By how much a function may grow for each index that becomes a literal.
    pub const GROWTH: usize = 48;
    /// The largest function that is tried because all its arguments are literals.
    pub const LOOKUP: usize = 100;
    /// For `short_loops`: the most cells of a literal list, and the most turns of any other loop.
    pub const CELLS: usize = 16;
    pub const TURNS: usize = 4;
    /// What stands there for `GROWTH`, for each turn, and for `CALLER` and `DEPTH`. A function stays small enough for `words`.
    pub const TURN_GROWTH: usize = 50;
    pub const LOOP_CALLER: Size = Size(1600);
    pub const LOOP_DEPTH: usize = 2;
    /// By how much the program may grow.
    pub const ROOM: Size = Size(16_000);
    /// How many instructions are tried, beside as many as the program has.
    pub const WORK: Size = Size(60_000);
    /// How many calls are tried inside one another.
    pub const DEPTH: usize = 6;
}

pub mod fuse {
    use super::Size;

    /// The largest producer or consumer.
    pub const SOURCE: Size = Size(400);
    /// The size of all pairs that one run tries to join.
    pub const ROOM: Size = Size(10_000);
    /// How many instructions apart the two calls may be.
    pub const DISTANCE: usize = 64;
}

pub mod accumulate {
    use super::Size;

    /// The largest function that is copied.
    pub const SOURCE: Size = Size(200);
}

pub mod lengths {
    use super::Size;

    /// The shortest array whose length is guessed.
    pub const SHORTEST: usize = 3;
    /// How many arrays are followed in one variable, and how deep in its fields.
    pub const FOLLOWED: usize = 4;
    pub const DEPTH: usize = 4;
    /// At how many places of a function a test is tried.
    pub const PLACES: usize = 3;
    /// How much of a function may be copied.
    pub const COPY: Size = Size(1500);
}

pub mod unbox {
    use super::Size;

    /// `SHARE` bounds the copies that `separate` tries for one function. All copies together are bounded by `ROOM` plus the
    /// program's size.
    pub const SHARE: Size = Size(1500);
    pub const ROOM: Size = Size(8000);
    /// The longest static array that an unboxed one may start from.
    pub const LITERAL: usize = 8;
    /// The longest constant array that is made afresh or converted, once in each call from Rust, to be passed on.
    pub const TABLE: usize = 4096;
    /// The same for code that runs more often, if a loop starts from it.
    pub const SHORT_TABLE: usize = 256;
    /// How much code is read to guess the length of a constant array.
    pub const RECIPE: usize = 200;
}

pub mod products {
    /// How many instructions before a remainder its product is looked for.
    pub const BEHIND: usize = 12;
}

pub mod vectors {
    /// How often a function that is no loop must use each element, on average.
    pub const ACCESSES: usize = 4;
    /// How many parameters of a function are looked at.
    pub const PARAMS: usize = 4;
}

pub mod specialize {
    use super::Size;

    /// The largest function that is copied.
    pub const SOURCE: Size = Size(400);
    /// How many copies one function gets for constants. For those of the source, a small one gets more, until their size is
    /// `SMALL_COPIES`.
    pub const COPIES: usize = 8;
    pub const SMALL_COPIES: usize = 800;
    /// The size of all copies together, beside one part in [`ROOM_SHARE`] of the program's.
    pub const ROOM: Size = Size(3000);
    pub const ROOM_SHARE: usize = 4;
    /// How many times that room may be taken by the copies that loose objects need.
    pub const OVERDRAFT: usize = 4;
    /// How deep an instance is searched for closures.
    pub const DEPTH: usize = 2;
}

pub mod inline {
    use super::Size;

    /// The largest trivial function.
    pub const TRIVIAL: Size = Size(12);
    /// The largest modular function. `MODULAR_CALLER` is the largest function that it is inlined into.
    pub const MODULAR: Size = Size(100);
    pub const MODULAR_CALLER: Size = Size(600);
    /// The largest helper, without the blocks in which it panics.
    pub const HELPER: Size = Size(80);
    /// The largest helper that does no arithmetic, measured as for `HELPER`.
    pub const OTHER_HELPER: Size = Size(28);
    /// The largest helper, with all its blocks.
    pub const WHOLE_HELPER: Size = Size(800);
    /// The largest formula. `FORMULA_CALLER` is the largest function that it is inlined into.
    pub const FORMULA: Size = Size(800);
    pub const FORMULA_CALLER: Size = Size(1200);
    /// The largest function into which helpers are inlined.
    pub const CALLER: Size = Size(400);
}

pub mod unroll {
    use super::Size;

    /// The largest unrolled loop.
    pub const UNROLLED: Size = Size(400);
    /// The largest function into which a loop is unrolled.
    pub const CALLER: Size = Size(300);
}

pub mod base_cases {
    use super::Size;

    /// The most instructions in the test, and in a base case.
    pub const INSTS: Size = Size(3);
    /// The largest function into which a test is copied.
    pub const CALLER: Size = Size(300);
}

pub mod early_return {
    /// How many instructions and arms are searched for the releases after an update, on all paths together. The pairs of a
    /// result are looked for as far back.
    pub const AHEAD: usize = 400;
    /// How many updates and calls of one loop are tried.
    pub const HANDOVERS: usize = 32;
    /// Out of how many loops a `return` is followed.
    pub const NESTING: usize = 4;
}

pub mod unpack {
    /// How deep virtual objects nest in a shape.
    pub const DEPTH: usize = 9;
    /// How deep they nest in a function before the inner ones are allocated.
    pub const HEIGHT: usize = 2 * DEPTH;
    /// How deep a shared structure is copied, so that it can be passed in parts.
    pub const COPIED_DEPTH: usize = 3;
    /// How many values a shape passes. Copying more would cost as much as the allocation saved.
    pub const VALUES: usize = 10;
    /// How many values a shape passes if it has an array.
    pub const VECTOR_VALUES: usize = super::VECTOR + 4;
    /// How many variants a shape has. With the rest, they must fit the bits of a `Guard`.
    pub const VARIANTS: usize = 4;
    /// How many variants are tracked, from which a shape's `VARIANTS` are chosen.
    pub const SUPPLY: usize = 16;
    /// How many parts of one value are looked at to find its shape.
    pub const PARTS: usize = 128;
    /// How many instructions of a constant are looked at to find its parts.
    pub const CONSTANT: usize = 64;
    /// The reference count above which an object is allocated, so that adding to it cannot overflow.
    pub const COUNT: u32 = 1 << 20;
    /// How many versions a function has.
    pub const VERSIONS: usize = 5;
    /// The most variables in a function that gets more than one version.
    pub const VERSIONED_VARS: usize = 1500;
    /// The same for a version that takes an array in parts. The function is large because its loops are unrolled.
    pub const VECTOR_VARS: usize = 4000;
    /// How many rewrites may be in progress at once.
    pub const NESTING: usize = 16;
    /// The work that may be done for each instruction of a function. A unit is an instruction that is
    /// read or written, a part of a shape that is looked at, or a virtual object that meets a branch.
    pub const WORK: usize = 1024;
    /// Instructions that are added to a function's size before `WORK` is applied, since a short function may pass large
    /// shapes.
    pub const ALLOWANCE: usize = 256;
}

pub mod delay {
    /// How many instructions and arms an update is moved past, on all paths together.
    pub const AHEAD: usize = 96;
    /// To how many paths it may be copied.
    pub const PLACES: usize = 8;
    /// How many updates of one function are tried.
    pub const UPDATES: usize = 16;
}

pub mod limbs {
    use super::Size;

    /// The largest function that is rewritten.
    pub const SOURCE: Size = Size(4000);
    /// How often a recursive function is planned again with the twin that its last plan needed.
    pub const ROUNDS: usize = 4;
    /// The bits of the widest number that is left to `words`: the greatest that is tagged on a 64-bit target.
    pub const NARROW: u32 = 63;
    /// What replaces `NARROW` in the stress mode with an odd seed.
    pub const STRESSED_NARROW: u32 = 2;
}

pub mod words {
    use super::Size;

    /// The largest function that is copied.
    pub const SOURCE: Size = Size(2000);
    /// The largest function that is copied if it has arithmetic on limbs.
    pub const WIDE_SOURCE: Size = Size(8000);
    /// By how many instructions a loop may grow for each one that gets quicker. Other code may grow by half as many.
    pub const GROWTH: usize = 8;
    /// How many instructions must get quicker before the pass copies a loop, a recursive function, and a function that
    /// one of those leads to.
    pub const GAINS: [usize; 3] = [2, 4, 12];
    /// The size of the longest path without arithmetic that the quick copy follows out of a loop.
    pub const TAIL: usize = 12;
    /// How many constants are read ahead of a loop.
    pub const CONSTANTS: usize = 6;
    /// The most fields of an element that is freed in line when a new one takes its place.
    pub const FIELDS: u32 = 4;
}

/// For the passes that move and remove reference counting.
pub mod counts {
    /// How far an `Inc` is followed to find its `Dec`.
    pub const AHEAD: usize = 96;
    /// How far before a release the `Inc`s of its fields are looked for.
    pub const BEHIND: usize = 48;
    /// The most arms into which an `Inc` is copied.
    pub const ARMS: usize = 8;
    /// For how many variables at once the references that the function holds are followed.
    pub const HELD: usize = 12;
    /// How many elements that have been read from arrays are kept in mind.
    pub const ELEMENTS: usize = 4;
}

/// For the loops that rustc is told to inline.
pub mod inner_loops {
    /// The size of the largest such loop, without its rare blocks.
    pub const SIZE: usize = 120;
    /// The fewest parameters that a function which is not a loop must have to be inlined too.
    pub const PARAMS: usize = 12;
    /// From how many places it may be called, rare ones aside.
    pub const CALLS: usize = 2;
}

/// Beyond these, the validator leaves a function undecided.
pub mod validate {
    /// How many steps the comparison of one function may take.
    pub const FUEL: usize = 2_000_000;
    /// How many steps the first, cheap attempt may take, for each instruction.
    pub const GLANCE: usize = 128;
    /// How deep its own recursion may go.
    pub const DEPTH: usize = 1200;
    /// How deep calls are unfolded inside one another.
    pub const UNFOLDED: usize = 200;
}
