//! The safe Rust surface of a program: its functions and types, in modules named after namespaces.

mod agreement;
mod attributes;
mod choice;
mod classes;
mod data;
mod destructor;
mod edition;
mod externs;
mod forms;
mod functions;
mod handles;
mod keeping;
mod maps;
mod merge;
mod names;
mod opaque;
mod origins;
mod params;
mod plain;
mod plan;
mod promises;
mod samples;
mod serde;
mod traits;
mod tree;
mod types;
mod values;

use std::cell::OnceCell;

use lungo_compiler::{Mode, Retention, paths};
use lungo_ir::Bundle;
use lungo_ir::code::{Code, DeclId};
use lungo_ir::interface::{DefId, Interface, Ty, TyId, TypeDef};
use lungo_ir::naming::{Item, Settings};
use lungo_ir::samples::Samples;
use lungo_ir::section::edition2::{DefNote, Kind, Notes};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use crate::link::Program;
use crate::options::Options;
use crate::rustdoc;
use attributes::Attributes;
use choice::Choice;
use edition::Edition;
use forms::{Form, Forms};
use merge::Merged;
use names::Names;
use origins::Origins;
use tree::Tree;
use types::{Site, generic};

/// All that the parts of this stage share.
struct Api<'a> {
    /// The path of `lungo_rt`.
    rt: &'a TokenStream,
    /// The path of `lungo_rt::__private`.
    private: TokenStream,
    options: &'a Options,
    edition: Edition,
    code: &'a Code,
    merged: &'a Merged<'a>,
    interface: &'a Interface,
    notes: &'a Notes,
    forms: &'a Forms<'a>,
    origins: &'a Origins,
    hosted: opaque::Hosted<'a>,
    choice: Choice,
    /// For each declaration, what it may keep of its arguments.
    retention: Vec<Retention>,
    names: Names<'a>,
    attributes: Attributes<'a>,
    placeholders: OnceCell<destructor::Placeholders>,
    serializable: OnceCell<serde::Serializable>,
}

/// What to make of an invocation.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Code(Mode),
    /// Its tests, from the samples of each dump.
    Tests(&'a [Samples]),
}

/// The whole expansion: the API that `options` asks for, and the code that it reaches.
pub fn generate(
    rt: &TokenStream,
    options: &Options,
    dumps: &[&Bundle],
    program: &Program,
    goal: Goal,
) -> syn::Result<TokenStream> {
    with_api(rt, options, dumps, program, |api, externs| {
        let mode = match goal {
            Goal::Code(mode) => mode,
            Goal::Tests(samples) => return api.tests(dumps, samples),
        };
        api.check_derives()?;
        api.check_keep()?;
        let mut items = api.origin_imports()?;
        let entries =
            lungo_compiler::Entries { lean: dumps[0].lean.clone(), ..api.entries(externs) };
        let compiled = lungo_compiler::compile(api.code, &entries, mode);
        let compiled = compiled.map_err(|error| api.explain(&error))?;
        externs::check_used(externs, &compiled)?;
        // A macro has no way to warn, and a lint would stop a build that denies warnings.
        if let Some(reason) = &compiled.fallback {
            eprintln!(
                "warning: {reason}\nnote: the code is right, but not optimised; please report this"
            );
        }
        items.extend(api.entry_points(dumps));
        items.extend(api.items().into_tokens());
        items.extend(externs.iter().map(|external| api.implement(external)));
        api.names.finish()?;
        api.attributes.finish()?;
        items.extend(compiled.tokens(rt));
        Ok(items)
    })
}

/// Settles which items there are and what they are called, and gives that and the externs to `render`.
fn with_api<T>(
    rt: &TokenStream,
    options: &Options,
    dumps: &[&Bundle],
    program: &Program,
    render: impl FnOnce(&Api, &[externs::Supplied]) -> syn::Result<T>,
) -> syn::Result<T> {
    let (code, edition) = (&program.code, Edition::of(options));
    let merged = &merge(dumps, program, edition).map_err(|message| options.error(message))?;
    let Merged { interface, notes, .. } = merged;
    let kept = options.handles.iter().map(|name| choice::named_type(interface, name));
    let kept = kept.collect::<syn::Result<Vec<_>>>()?;
    let forms = &Forms::new(interface, &kept.iter().copied().collect(), edition.boxes_outside);
    let origins = &Origins::new(merged, dumps, options);
    let hosted = opaque::hosted(merged, origins, options)?;
    let externs = externs::supplied(code, interface, options)?;
    choice::check_only(merged, dumps, options)?;
    let extern_types = externs.iter().flat_map(|external| external.signature.types()).collect();
    let choice = Choice::new(merged, (forms, origins), options, code.main.is_some(), extern_types);
    kept.iter()
        .zip(&options.handles)
        .try_for_each(|(id, name)| choice.check_used(*id, name, "handles"))?;
    hosted.iter().try_for_each(|(id, entry)| choice.check_used(*id, &entry.key, "opaque"))?;
    promises::check(
        &externs,
        (code, interface),
        dumps,
        choice.items(merged, dumps).map(|it| it.1),
    )?;
    choice.check_sorry(merged, dumps, options)?;
    let settings = Settings {
        spelling: edition.spelling,
        reserves_crates: edition.resolves_clashes,
        renames: options
            .rename
            .iter()
            .map(|it| (it.key.value(), it.value.unraw().to_string()))
            .collect(),
        form: &|def| forms.of(def),
        is_foreign: &|def| origins.of(def).is_some(),
    };
    let api = Api {
        rt,
        private: quote!(#rt::__private),
        options,
        edition,
        code,
        merged,
        interface,
        notes,
        forms,
        origins,
        hosted,
        choice,
        retention: lungo_compiler::retention(code, &externs.iter().map(|it| it.decl).collect()),
        names: Names::new(options, (interface, notes), &settings, edition.resolves_clashes),
        attributes: Attributes::new(options),
        placeholders: OnceCell::new(),
        serializable: OnceCell::new(),
    };
    render(&api, &externs)
}

fn merge<'a>(
    dumps: &[&'a Bundle],
    program: &Program,
    edition: Edition,
) -> Result<Merged<'a>, String> {
    let mut merged = Merged::default();
    for (index, dump) in dumps.iter().enumerate() {
        let ids = (0..).map(DeclId).take(dump.code.decls.len());
        let decls: Vec<_> = ids.map(|id| program.decl(index, id)).collect();
        let (interface, notes) = edition.surface(dump)?;
        merged.add(dump, (interface, &notes), &decls).map_err(|name| {
            let modules: Vec<_> = dumps.iter().map(|dump| dump.module.as_str()).collect();
            format!(
                "the dumps disagree about `{name}`; run `cargo lungo dump {}`",
                modules.join(" ")
            )
        })?;
    }
    Ok(merged)
}

impl<'a> Api<'a> {
    fn ty(&self, id: TyId) -> &'a Ty {
        &self.interface.types[id.index()]
    }

    fn def(&self, id: DefId) -> &'a TypeDef {
        &self.interface.defs[id.index()]
    }

    fn note(&self, id: DefId) -> &'a DefNote {
        &self.notes.defs[id.index()]
    }

    /// A statement that runs the initialisers, and panics if they fail.
    fn start(&self) -> TokenStream {
        let (private, initialize) = (&self.private, paths::initialize());
        quote!(#private::boundary::started(#initialize);)
    }

    /// `initialize` and `run_main`.
    fn entry_points(&self, dumps: &[&Bundle]) -> TokenStream {
        let name_of = |name| self.names.of(Item::Added(None, name));
        let (rt, name, initialize) = (self.rt, name_of("initialize"), paths::initialize());
        let mut items = quote! {
            /// Runs Lean's initialisers now. Otherwise the first call runs them.
            ///
            /// # Errors
            ///
            /// What an initialiser threw. Every later call then fails with the same error.
            pub fn #name() -> ::core::result::Result<(), #rt::IoError> { #initialize }
        };
        let source = dumps.iter().find(|dump| self.choice.main && dump.code.main.is_some());
        if let Some(source) = source {
            let run = paths::run_main();
            let (name, docs) = (name_of("run_main"), rustdoc::attributes(source, "main"));
            items.extend(quote! {
                /// Runs `main` as the native executable would, with the arguments of this process.
                ///
                #docs
                pub fn #name() -> #rt::__private::ExitCode { #run }
            });
        }
        items
    }

    /// All that stands for the type `id`, at the `site` of its module.
    fn type_items(&self, id: DefId, site: Site) -> TokenStream {
        let (form, mut items) = (self.forms.of(id), TokenStream::new());
        if let Kind::Map { operations, specialised } = &self.note(id).kind {
            items.extend(self.any_map(id, operations, specialised, site));
        }
        match self.origins.of(id) {
            Some(origin) => items.extend(self.import(id, origin, site)),
            None => items.extend(self.edition.shares_types.then(|| self.description(id))),
        }
        if self.can_have_methods(id) {
            items.extend((form != Form::Plain).then(|| self.handle(id, site)));
            items.extend((form != Form::Handle).then(|| self.plain(id, site)));
            items.extend((form != Form::Plain).then(|| self.serde(id, site)));
            items.extend(self.keeping(id, site));
            items.extend(self.display(id, site));
            items.extend(self.edition.traits.then(|| self.traits(id, site)));
        }
        items
    }

    /// The alias at `index`, at the `site` of its module. Rust refuses a parameter that it does not use.
    fn alias(&self, index: usize, site: Site) -> TokenStream {
        let (alias, item) = (&self.notes.aliases[index], Item::Alias(index));
        let is_used =
            |param: &u32| self.forms.mentions(alias.ty, &mut |ty| *ty == Ty::Param(*param));
        let params = (0..alias.generics).filter(is_used).map(generic);
        let docs = self.item_docs(self.merged.alias_sources[index], &alias.name, item);
        let (name, ty) = (self.names.of(item), self.rust(alias.ty, site));
        quote!(#docs pub type #name<#(#params),*> = #ty;)
    }

    fn items(&self) -> Tree {
        let mut tree = Tree::default();
        let mut add = |name, items: &dyn Fn(Site) -> TokenStream| {
            let module = self.names.module(name);
            tree.add(&module, items(Site::at(module.len())));
        };
        for &id in self.choice.defs.iter().filter(|id| !self.is_leaf(**id)) {
            add(&self.def(id).name, &|site| self.type_items(id, site));
        }
        for &index in &self.choice.aliases {
            add(&self.notes.aliases[index].name, &|site| self.alias(index, site));
        }
        for &id in &self.choice.classes {
            add(&self.notes.classes[id.index()].name, &|_| self.class(id));
        }
        let instances = self.choice.instances.iter().map(|index| &self.notes.instances[*index]);
        tree.add(&[], instances.map(|instance| self.instance(instance)).collect());
        tree.add(&[], self.hosted.iter().map(|(id, entry)| self.host(*id, &entry.value)).collect());
        tree.add(&[], self.maps());
        tree.add(&[], self.kept_methods().unwrap_or_default());
        for &index in &self.choice.functions {
            let (module, item) = self.function(index);
            tree.add(&module, item);
        }
        tree
    }
}
