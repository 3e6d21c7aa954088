//! The safe Rust surface of a program: its functions and types, in modules named after namespaces.

mod choice;
mod data;
mod destructor;
mod externs;
mod forms;
mod functions;
mod handles;
mod maps;
mod merge;
mod names;
mod params;
mod plain;
mod plan;
mod promises;
mod samples;
mod spelling;
mod tree;
mod types;
mod values;

use std::cell::OnceCell;

use lungo_compiler::{Mode, paths};
use lungo_ir::Bundle;
use lungo_ir::code::{Code, DeclId};
use lungo_ir::interface::{DefId, Interface, Ty, TyId, TypeDef};
use lungo_ir::samples::Samples;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::link::Program;
use crate::options::Options;
use crate::rustdoc;
use choice::Choice;
use forms::{Form, Forms};
use merge::Merged;
use names::{Holder, Names, Scope};
use tree::Tree;
use types::Site;

/// All that the parts of this stage share.
struct Api<'a> {
    /// The path of `lungo_rt`.
    rt: &'a TokenStream,
    /// The path of `lungo_rt::__private`.
    private: TokenStream,
    options: &'a Options,
    code: &'a Code,
    merged: &'a Merged<'a>,
    interface: &'a Interface,
    forms: Forms<'a>,
    choice: Choice,
    names: Names<'a>,
    placeholders: OnceCell<destructor::Placeholders>,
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
    let (code, merged) = (&program.code, &merge(dumps, program).map_err(|e| options.error(e))?);
    let interface = &merged.interface;
    let forms = Forms::new(interface, &choice::kept(interface, options)?);
    let externs = externs::supplied(code, interface, options)?;
    let extern_types = externs.iter().flat_map(|external| external.signature.types()).collect();
    let choice = Choice::new(interface, &forms, options, code.main.is_some(), extern_types)?;
    promises::check(
        &externs,
        (code, interface),
        dumps,
        choice.items(merged, dumps).map(|it| it.1),
    )?;
    choice.check_sorry(merged, dumps, options)?;
    let api = Api {
        rt,
        private: quote!(#rt::__private),
        options,
        code,
        merged,
        interface,
        forms,
        choice,
        names: Names::new(options, interface),
        placeholders: OnceCell::new(),
    };
    let mode = match goal {
        Goal::Code(mode) => mode,
        Goal::Tests(samples) => return api.tests(dumps, samples),
    };
    api.check_derives()?;
    let entries = lungo_compiler::Entries { lean: dumps[0].lean.clone(), ..api.entries(&externs) };
    let compiled = lungo_compiler::compile(code, &entries, mode);
    let compiled = compiled.map_err(|error| api.explain(&error))?;
    externs::check_used(&externs, &compiled)?;
    // A macro has no way to warn, and a lint would stop a build that denies warnings.
    if let Some(reason) = &compiled.fallback {
        eprintln!(
            "warning: {reason}\nnote: the code is right, but not optimised; please report this"
        );
    }
    let mut items = api.entry_points(dumps);
    items.extend(api.items().into_tokens());
    items.extend(externs.iter().map(|external| api.implement(external)));
    api.names.finish()?;
    items.extend(compiled.tokens(rt));
    Ok(items)
}

fn merge<'a>(dumps: &[&'a Bundle], program: &Program) -> Result<Merged<'a>, String> {
    let mut merged = Merged::default();
    for (index, dump) in dumps.iter().enumerate() {
        let ids = (0..).map(DeclId).take(dump.code.decls.len());
        let decls: Vec<_> = ids.map(|id| program.decl(index, id)).collect();
        merged.add(dump, &decls).map_err(|name| {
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

    /// A statement that runs the initialisers, and panics if they fail.
    fn start(&self) -> TokenStream {
        let (private, initialize) = (&self.private, paths::initialize());
        quote!(#private::boundary::started(#initialize);)
    }

    /// `initialize` and `run_main`.
    fn entry_points(&self, dumps: &[&Bundle]) -> TokenStream {
        let claim = |name: &str| {
            let (ident, holder) =
                (format_ident!("{name}"), Holder::Added(format!("lungo's own `{name}`")));
            self.names.claim(Scope::Functions(Vec::new()), &ident, holder);
            ident
        };
        let (rt, name, initialize) = (self.rt, claim("initialize"), paths::initialize());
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
            let (name, docs) = (claim("run_main"), rustdoc::attributes(source, "main"));
            items.extend(quote! {
                /// Runs `main` as the native executable would, with the arguments of this process.
                ///
                #docs
                pub fn #name() -> #rt::__private::ExitCode { #run }
            });
        }
        items
    }

    fn items(&self) -> Tree {
        let mut tree = Tree::default();
        for &id in &self.choice.defs {
            let (name, form) = (&self.def(id).name, self.forms.of(id));
            let module = self.names.module(name);
            let (site, scope) = (Site::at(module.len()), Scope::Types(module.clone()));
            self.names.claim(scope.clone(), &self.names.ty(name), Holder::Lean(name.text.clone()));
            self.claim_variants(id);
            if form == Form::Kept {
                let holder = Holder::Added(format!("the plain form of `{}`", name.text));
                self.names.claim(scope, &self.plain_name(id), holder);
            }
            if form != Form::Plain {
                tree.add(&module, self.handle(id, site));
            }
            if form != Form::Handle {
                tree.add(&module, self.plain(id, site));
            }
            tree.add(&module, self.display(id, site));
        }
        tree.add(&[], self.maps());
        for &index in &self.choice.functions {
            let (module, item) = self.function(index);
            tree.add(&module, item);
        }
        tree
    }
}
