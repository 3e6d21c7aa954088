//! Which items have a name, and which name each asks for.

use std::collections::{HashMap, HashSet};

use super::{Claim, Holder, Item, Rank, Scope, Spelling};
use crate::interface::{DefId, Interface, MapId, Name, Ty, TypeDef};
use crate::section::edition2::{ClassId, Kind, Notes, Role};

/// The crates that a module of the same name would hide from the code around the invocation.
const CRATES: [&str; 4] = ["std", "core", "alloc", "lungo_rt"];

/// How Rust holds the values of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As a struct or an enum, or as a number of the runtime.
    Plain,
    /// As a handle by the user's choice, with a plain form beside it.
    Kept,
    /// As a handle only.
    Handle,
}

/// What names depend on, beside the interface.
pub struct Settings<'a> {
    /// How words are found.
    pub spelling: Spelling,
    /// Whether an outermost module avoids the name of a crate.
    pub reserves_crates: bool,
    /// The option `rename`.
    pub renames: HashMap<String, String>,
    /// The form of each type.
    pub form: &'a dyn Fn(DefId) -> Form,
    /// Whether a type comes from another invocation, and so can have no more methods.
    pub is_foreign: &'a dyn Fn(DefId) -> bool,
}

/// The modules for `namespace`, outermost first. `rename` does not apply to one that `is_type`.
pub fn module_of(
    namespace: &[String],
    settings: &Settings,
    is_type: impl Fn(&str) -> bool,
) -> Vec<String> {
    let module = |(depth, part): (usize, &String)| {
        let (key, usual) = (namespace[..=depth].join("."), settings.spelling.snake(part));
        match settings.renames.get(&key).filter(|_| !is_type(&key)) {
            Some(renamed) => renamed.clone(),
            None if depth > 0 || !settings.reserves_crates || !CRATES.contains(&&*usual) => usual,
            None if *part != usual && super::spelling::is_identifier(part) => part.clone(),
            None => usual + "_",
        }
    };
    namespace.iter().enumerate().map(module).collect()
}

struct Claims<'a> {
    settings: &'a Settings<'a>,
    types: HashSet<&'a str>,
    all: Vec<Claim>,
}

/// The claim of every item that an invocation could generate.
pub fn claims(interface: &Interface, notes: &Notes, settings: &Settings) -> Vec<Claim> {
    let types = interface.defs.iter().map(|def| def.name.text.as_str()).collect();
    let mut claims = Claims { settings, types, all: Vec::new() };
    for name in ["initialize", "run_main"] {
        let what = format!("lungo's own `{name}`");
        claims.added(Item::Added(None, name), Scope::Functions(Vec::new()), name, what);
    }
    let owner_of = |index: usize| match &interface.types[interface.functions[index].owner?.index()]
    {
        Ty::Named { def, .. } => Some(*def),
        _ => None,
    };
    let mut specialised = HashSet::<MapId>::new();
    for ((id, def), note) in (0..).map(DefId).zip(&interface.defs).zip(&notes.defs) {
        match &note.kind {
            Kind::BitVec(_) | Kind::Fin(_) => {}
            kind => claims.def(id, def, kind),
        }
        if let Kind::Map { specialised: maps, .. } = &note.kind {
            specialised.extend(maps);
        }
    }
    for (id, map) in (0..).map(MapId).zip(&interface.maps) {
        if !specialised.contains(&id) {
            claims.ty(Item::Map(id), &map.name, &map.identity);
        }
    }
    for (id, class) in (0..).map(ClassId).zip(&notes.classes) {
        claims.ty(Item::Class(id), &class.name, &class.identity);
    }
    for (index, alias) in notes.aliases.iter().enumerate() {
        claims.ty(Item::Alias(index), &alias.name, &alias.name.text);
    }
    for (index, (function, note)) in interface.functions.iter().zip(&notes.functions).enumerate() {
        let (item, name) = (Item::Function(index), &function.name);
        let owner = owner_of(index).filter(|def| !(settings.is_foreign)(*def));
        let is_handle = |def: DefId| (settings.form)(def) != Form::Plain;
        let scope = match (note.role, owner) {
            (Role::Export, None) => Scope::Functions(claims.module(name)),
            (Role::Export, Some(def)) => Scope::Members(def),
            (Role::Constructor(_) | Role::Index(_), Some(def)) if is_handle(def) => {
                Scope::Members(def)
            }
            (Role::New, Some(def)) => {
                claims.method(item, def, &interface.defs[def.index()], "new");
                continue;
            }
            (Role::Items, Some(def)) if is_handle(def) => {
                let item = Item::Added(Some(def), "iter");
                claims.method(item, def, &interface.defs[def.index()], "iter");
                continue;
            }
            (Role::Insert | Role::Contains, Some(def))
                if notes.defs[def.index()].kind == Kind::Collection =>
            {
                let name = if note.role == Role::Insert { "insert" } else { "contains" };
                claims.method(item, def, &interface.defs[def.index()], name);
                continue;
            }
            _ => continue,
        };
        claims.lean(item, scope, (&name.text, &name.stem), Spelling::snake, &name.text);
    }
    claims.all
}

impl Claims<'_> {
    fn module(&self, name: &Name) -> Vec<String> {
        module_of(&name.namespace, self.settings, |key| self.types.contains(key))
    }

    fn lean(
        &mut self,
        item: Item,
        scope: Scope,
        (key, stem): (&str, &str),
        spell: fn(Spelling, &str) -> String,
        identity: &str,
    ) -> &mut Claim {
        let usual = spell(self.settings.spelling, stem);
        let (wanted, rank) = match self.settings.renames.get(key) {
            Some(renamed) => (renamed.clone(), Rank::Renamed),
            None if usual == stem => (usual, Rank::Unchanged),
            None => (usual, Rank::Changed),
        };
        let (holder, second) = (Holder::Lean(key.to_owned()), stem.to_owned());
        self.all.push_mut(Claim {
            item,
            scope,
            wanted,
            rank,
            holder,
            second,
            identity: identity.into(),
        })
    }

    fn added(&mut self, item: Item, scope: Scope, name: &str, what: String) {
        let is_type = matches!(scope, Scope::Types(_));
        let second = format!("{}{name}", if is_type { "Lungo" } else { "lungo_" });
        let (wanted, holder) = (name.to_owned(), Holder::Added(what.clone()));
        let rank = Rank::Changed;
        self.all.push(Claim { item, scope, wanted, rank, holder, second, identity: what });
    }

    fn method(&mut self, item: Item, id: DefId, def: &TypeDef, name: &str) {
        let what = format!("a method that lungo adds to `{}`", def.name.text);
        self.added(item, Scope::Members(id), name, what);
    }

    /// Gives the name that the type asks for.
    fn ty(&mut self, item: Item, name: &Name, identity: &str) -> String {
        let scope = Scope::Types(self.module(name));
        self.lean(item, scope, (&name.text, &name.stem), Spelling::camel, identity).wanted.clone()
    }

    fn def(&mut self, id: DefId, def: &TypeDef, kind: &Kind) {
        let (form, text) = ((self.settings.form)(id), &def.name.text);
        let name = self.ty(Item::Type(id), &def.name, &def.identity);
        let scope = Scope::Types(self.module(&def.name));
        if form == Form::Kept {
            let what = format!("the plain form of `{text}`");
            self.added(Item::Plain(id), scope.clone(), &format!("{name}Plain"), what);
        }
        if *kind != Kind::Ordinary {
            return;
        }
        for (tag, ctor) in (0..).zip(&def.ctors) {
            let Name { text: key, stem, .. } = &ctor.name;
            if !def.structure {
                let item = Item::Variant(id, tag);
                self.lean(item, Scope::Variants(id), (key, stem), Spelling::camel, key);
            }
            let visible = || (0..).zip(&ctor.fields).filter(|(_, field)| field.ty.is_some());
            let named = visible().all(|(_, field)| field.name.is_some());
            let mut uses = HashMap::<_, usize>::new();
            visible().for_each(|(_, field)| *uses.entry(&field.name).or_default() += 1);
            for (position, field) in visible() {
                let stem = field.name.clone().unwrap_or_else(|| format!("field{position}"));
                let key = format!("{}.{stem}", if def.structure { text } else { key });
                let own = named.then_some((Item::Field(id, tag, position), Scope::Fields(id, tag)));
                let getter = (def.structure && form != Form::Plain)
                    .then_some((Item::Getter(id, position), Scope::Members(id)));
                for (item, scope) in own.into_iter().chain(getter) {
                    let claim = self.lean(item, scope, (&key, &stem), Spelling::snake, &key);
                    if uses[&field.name] > 1 {
                        claim.second = format!("{}_{position}", claim.wanted);
                    }
                }
            }
        }
        let mut methods = Vec::new();
        if form != Form::Plain && !def.structure && !def.ctors.is_empty() {
            let what = format!("the view of `{text}`");
            self.added(Item::View(id), scope, &format!("{name}View"), what);
            methods.push("view");
        }
        if form == Form::Kept {
            methods.extend(["to_plain", "from_plain"]);
        }
        for method in methods {
            self.method(Item::Added(Some(id), method), id, def, method);
        }
    }
}
