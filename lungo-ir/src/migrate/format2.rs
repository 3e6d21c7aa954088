//! The types of format 2 that have changed since. Their encoding is frozen.
//!
//! Format 2 is format 1 followed by sections. The first part has the interface of edition 1, and a
//! section has that of edition 2, with notes on its items. The two share the code and no other index.

use serde::Deserialize;

use super::format1::{self, Interface, Omitted};
use crate::code::DeclId;
use crate::frame::{Error, whole};
use crate::interface::{Alias, Bound, Name, Role};
use crate::{inputs::Input, promises::Promise};

pub struct Dump {
    pub base: format1::Dump,
    /// A dump that came from format 1 has none.
    pub edition2: Option<(Interface, Notes)>,
    pub inputs: Vec<Input>,
    pub promises: Vec<Promise>,
}

#[derive(Deserialize)]
struct Section {
    tag: String,
    may_skip: bool,
    bytes: Vec<u8>,
}

impl Dump {
    pub fn decode(payload: &[u8]) -> Result<Self, Error> {
        let (base, sections): (_, Vec<Section>) = whole(payload)?;
        let (mut edition2, mut inputs, mut promises) = (None, Vec::new(), None);
        for Section { tag, may_skip, bytes } in sections {
            match tag.as_str() {
                "edition2" => edition2 = Some(whole(&bytes)?),
                "inputs" => inputs = whole(&bytes)?,
                "promises" => promises = Some(whole(&bytes)?),
                _ if may_skip => {}
                _ => return Err(Error::Malformed),
            }
        }
        // Every release wrote this section, and without it safe Rust could supply any action.
        Ok(Dump { base, edition2, inputs, promises: promises.ok_or(Error::Malformed)? })
    }
}

#[derive(Default, Deserialize)]
pub struct Notes {
    /// One for each of [`Interface::defs`].
    pub defs: Vec<DefNote>,
    /// One for each of [`Interface::functions`].
    pub functions: Vec<FunctionNote>,
    pub classes: Vec<Class>,
    pub instances: Vec<Instance>,
    pub aliases: Vec<Alias>,
    pub omitted_types: Vec<Omitted>,
}

#[derive(Default, Deserialize)]
pub struct DefNote {
    pub kind: Kind,
    pub module: Option<String>,
    pub bounds: Vec<Bound>,
    pub indices: u32,
    pub handle: Option<String>,
    pub print: Option<u64>,
}

#[derive(Default, Deserialize)]
pub enum Kind {
    #[default]
    Ordinary,
    Opaque,
    Collection,
    BitVec(u32),
    Fin(u128),
    /// `specialised` has positions in [`Interface::maps`].
    Map {
        operations: [DeclId; 6],
        specialised: Vec<u32>,
    },
}

#[derive(Default, Deserialize)]
pub struct FunctionNote {
    pub role: Role,
    /// The parameters that are instances, each after its position.
    pub instances: Vec<(u32, Bound)>,
    /// For each parameter, its place among Rust's. Empty if the order is the same.
    pub order: Vec<u32>,
}

#[derive(Deserialize)]
pub struct Class {
    pub name: Name,
    pub identity: String,
    pub params: u32,
}

#[derive(Deserialize)]
pub struct Instance {
    pub generics: u32,
    pub bound: Bound,
    pub premises: Vec<Bound>,
    pub code: Option<DeclId>,
    pub item: Option<String>,
    pub print: Option<u64>,
}
