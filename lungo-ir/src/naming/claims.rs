//! Which items have a name, and which name each asks for.

use std::collections::{HashMap, HashSet};

use super::claim::{Claim, Holder, Item, Rank, Scope};
use super::spelling::{camel, is_identifier, snake};
use crate::interface::{ClassId, DefId, Interface, Kind, Name, Role, TypeDef};

/// The crates that a module of the same name would hide from the code around the invocation.
const CRATES: [&str; 4] = ["std", "core", "alloc", "lungo_rt"];

/// How Rust holds the values of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As a struct or an enum, or as a number of the runtime.
    Plain,
    /// As a handle by the user's choice, with a plain form beside it.
    Both,
    /// As a handle only.
    Handle,
}

impl Form {
    /// The form of `def`, given whether it or a type in it is under the option `handles`.
    pub fn of(def: &TypeDef, is_under_handles: bool) -> Form {
        match (&def.handle, is_under_handles) {
            (Some(_), _) => Form::Handle,
            (None, true) => Form::Both,
            (None, false) => Form::Plain,
        }
    }
}

/// What names depend on, beside the interface.
pub struct Settings<'a> {
    /// The option `rename`.
    pub renames: HashMap<String, String>,
    /// The form of each type.
    pub form: &'a dyn Fn(DefId) -> Form,
    /// Whether a type comes from another invocation, and so can have no more methods.
    pub is_foreign: &'a dyn Fn(DefId) -> bool,
    /// Whether a type is under the option `constructors`, and so has getters even if it is plain.
    pub is_sealed: &'a dyn Fn(DefId) -> bool,
}

/// The modules for `namespace`, outermost first. `rename` does not apply to one that `is_type`.
pub fn module_of(
    namespace: &[String],
    settings: &Settings,
    is_type: impl Fn(&str) -> bool,
) -> Vec<String> {
    let module = |(depth, part): (usize, &String)| {
        let (key, usual) = (namespace[..=depth].join("."), snake(part));
        match settings.renames.get(&key).filter(|_| !is_type(&key)) {
            Some(renamed) => renamed.clone(),
            None if depth > 0 || !CRATES.contains(&&*usual) => usual,
            None if *part != usual && is_identifier(part) => part.clone(),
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
pub fn claims(interface: &Interface, settings: &Settings) -> Vec<Claim> {
    let types = interface.defs.iter().map(|def| def.name.text.as_str()).collect();
    let mut claims = Claims { settings, types, all: Vec::new() };
    for name in ["initialize", "run_main"] {
        let what = format!("lungo's own `{name}`");
        claims.added(Item::Added(None, name), Scope::Functions(Vec::new()), name, what);
    }
    for (id, def) in (0..).map(DefId).zip(&interface.defs).filter(|(_, def)| !def.kind.is_number())
    {
        claims.def(id, def);
    }
    for (id, class) in (0..).map(ClassId).zip(&interface.classes) {
        claims.ty(Item::Class(id), &class.name, &class.identity);
    }
    for (index, alias) in interface.aliases.iter().enumerate() {
        claims.ty(Item::Alias(index), &alias.name, &alias.name.text);
    }
    for (index, function) in interface.functions.iter().enumerate() {
        let (item, name) = (Item::Function(index), &function.name);
        let owner = interface.owner(function).filter(|def| !(settings.is_foreign)(*def));
        let is_handle = |def: DefId| (settings.form)(def) != Form::Plain;
        let scope = match (function.role, owner) {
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
                if interface.defs[def.index()].kind == Kind::Collection =>
            {
                let name = if function.role == Role::Insert { "insert" } else { "contains" };
                claims.method(item, def, &interface.defs[def.index()], name);
                continue;
            }
            _ => continue,
        };
        claims.lean(item, scope, (&name.text, &name.stem), snake, &name.text);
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
        spell: fn(&str) -> String,
        identity: &str,
    ) -> &mut Claim {
        let usual = spell(stem);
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
        self.lean(item, scope, (&name.text, &name.stem), camel, identity).wanted.clone()
    }

    fn def(&mut self, id: DefId, def: &TypeDef) {
        let (form, text) = ((self.settings.form)(id), &def.name.text);
        let name = self.ty(Item::Type(id), &def.name, &def.identity);
        let scope = Scope::Types(self.module(&def.name));
        if form == Form::Both {
            let what = format!("the plain form of `{text}`");
            self.added(Item::Plain(id), scope.clone(), &format!("{name}Plain"), what);
        }
        if def.kind != Kind::Ordinary {
            return;
        }
        for (tag, ctor) in (0..).zip(&def.ctors) {
            let Name { text: key, stem, .. } = &ctor.name;
            if !def.structure {
                let item = Item::Variant(id, tag);
                self.lean(item, Scope::Variants(id), (key, stem), camel, key);
            }
            let visible = || (0..).zip(&ctor.fields).filter(|(_, field)| field.ty.is_some());
            let named = visible().all(|(_, field)| field.name.is_some());
            let mut uses = HashMap::<_, usize>::new();
            visible().for_each(|(_, field)| *uses.entry(&field.name).or_default() += 1);
            for (position, field) in visible() {
                let stem = field.name.clone().unwrap_or_else(|| format!("field{position}"));
                let key = format!("{}.{stem}", if def.structure { text } else { key });
                let own = named.then_some((Item::Field(id, tag, position), Scope::Fields(id, tag)));
                let getter = (def.structure
                    && (form != Form::Plain || (self.settings.is_sealed)(id)))
                .then_some((Item::Getter(id, position), Scope::Members(id)));
                for (item, scope) in own.into_iter().chain(getter) {
                    let claim = self.lean(item, scope, (&key, &stem), snake, &key);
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
        if form == Form::Both {
            methods.extend(["to_plain", "from_plain"]);
        }
        for method in methods {
            self.method(Item::Added(Some(id), method), id, def, method);
        }
    }
}
