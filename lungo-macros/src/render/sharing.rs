//! Types from other invocations, and the constants by which rustc checks that both mean the same.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::scope::{Context, Scope, docs, ident, idents, origin_name};
use super::tree::{CODE, Tree};
use crate::model::{Agreement, Bound, Description, Ground, Import, Imported, Need, Path, Rule};

pub fn sharing(context: &Context, tree: &mut Tree) {
    let (sharing, root) = (&context.model.sharing, context.inner(&[]));
    for (position, rules) in sharing.tables.iter().enumerate() {
        let (private, name, rules) =
            (root.private, table(position), rules.iter().map(|it| rule(root, it)));
        tree.implement(
            &[],
            quote!(pub(super) const #name: &[#private::boundary::Rule] = &[#(#rules),*];),
        );
    }
    sharing.descriptions.iter().for_each(|it| describe(context, tree, it));
    if sharing.imports.is_empty() {
        return;
    }
    for origin in BTreeSet::from_iter(sharing.imports.iter().map(|import| import.origin)) {
        let (path, name) = (&context.options.with[origin].value, origin_name(origin));
        tree.declare(&[], quote!(use #path as #name;));
    }
    sharing.imports.iter().for_each(|it| import(context, tree, it));
    let (private, descriptions) =
        (root.private, sharing.imports.iter().map(|it| description_of(root, it)));
    let needs = sharing.needs.iter().map(|need| require_closed(root, need));
    let items = quote! {
        const __IMPORTS: &[#private::boundary::Description] = &[#(#descriptions),*];
        #(const _: () = #needs;)*
    };
    tree.implement(&[], items);
}

/// A constant expression that stops the build with `message` unless `holds`.
fn assert(holds: &TokenStream, message: &str, span: Span) -> TokenStream {
    let refusal = quote_spanned!(span=> ::core::panic!("{}", #message));
    quote!(if !(#holds) { #refusal })
}

/// Stops the build unless all invocations mean the same instance by `bound`.
pub fn require(scope: Scope, bound: &Bound, message: &str) -> TokenStream {
    let instance = scope.instance(bound);
    assert(&quote!(#instance::AGREED), message, Span::call_site())
}

/// The same for a closed bound, which may also have no `impl`.
fn require_closed(scope: Scope, Need { bound, if_lacking, if_disputed }: &Need) -> TokenStream {
    let (private, ty) = (scope.private, scope.rust(&bound.ty));
    let (marker, others) = (scope.marker(&bound.class), scope.other_args(bound));
    let agreed = quote!(#private::boundary::Lookup::<#ty, #marker, #others>::AGREED);
    let exists = assert(&quote!(#agreed.is_some()), if_lacking, Span::call_site());
    let holds = assert(&quote!(#agreed.unwrap()), if_disputed, Span::call_site());
    quote!({ use #private::boundary::Lacking as _; #exists #holds })
}

/// Stops the build if another invocation has an instance that contradicts `ours`.
fn require_allowed(scope: Scope, (ours, message): &(Rule, String), span: Span) -> TokenStream {
    let ours = rule(scope, ours);
    assert(&quote!(#ours.is_allowed_by(__IMPORTS)), message, span)
}

/// Stops the build unless the condition of `agreement` holds.
pub fn require_agreed(scope: Scope, (agreement, message): &(Agreement, String)) -> TokenStream {
    assert(&is_agreed(scope, agreement, &[]), message, Span::call_site())
}

fn table(position: usize) -> Ident {
    format_ident!("__RULES{position}")
}

fn rule(scope: Scope, Rule { pattern, fingerprint }: &Rule) -> TokenStream {
    let (private, symbols) =
        (scope.private, pattern.iter().map(|(symbol, size)| quote!((#symbol, #size))));
    quote!(#private::boundary::Rule { pattern: &[#(#symbols),*], fingerprint: #fingerprint })
}

/// The condition of `agreement`, in the code of the module of the invocation.
pub fn is_agreed(scope: Scope, agreement: &Agreement, premises: &[Bound]) -> TokenStream {
    let rule = rule(scope, &agreement.rule);
    let grounds = agreement.grounds.iter().map(|ground| match ground {
        Ground::Evident => quote!(true),
        Ground::Confirmed(imports) => quote!(#(__IMPORTS[#imports].confirms(&#rule))&&*),
        Ground::Beside(imports) => {
            let tests =
                imports.iter().map(|(at, hash)| quote!(__IMPORTS[#at].own_instances == #hash));
            quote!(#(#tests)&&*)
        }
    });
    let premises = premises.iter().map(|premise| scope.instance(premise));
    quote!(#rule.is_allowed_by(__IMPORTS) #(&& #premises::AGREED)* && (#(#grounds ||)* false))
}

fn describe(context: &Context, tree: &mut Tree, description: &Description) {
    let Description { subject, fingerprint, own_instances, tables } = description;
    let scope = context.inner(&subject.path.module);
    let (private, params, ty) = (scope.private, idents(&subject.generics), scope.subject(subject));
    let code = scope.path(&Path { module: Vec::new(), name: CODE.to_owned() });
    let tables = tables.iter().copied().map(table);
    let item = quote! {
        unsafe impl<#(#params),*> #private::boundary::Described<(#(#params,)*)> for #ty {
            const DESCRIPTION: #private::boundary::Description = #private::boundary::Description {
                fingerprint: [#(#fingerprint),*],
                own_instances: #own_instances,
                instances: &[#(#code::#tables),*],
            };
        }
    };
    tree.implement(&subject.path.module, item);
}

/// What the other invocation says of `import`.
fn description_of(scope: Scope, import: &Import) -> TokenStream {
    let (private, path) = (scope.private, scope.path(&import.subject.path));
    let units = Vec::from_iter(import.subject.generics.iter().map(|_| quote!(())));
    quote!(<#path<#(#units),*> as #private::boundary::Described<(#(#units,)*)>>::DESCRIPTION)
}

fn import(context: &Context, tree: &mut Tree, import: &Import) {
    let (subject, module) = (&import.subject, &import.subject.path.module);
    let (outer, scope) = (context.outer(module), context.inner(module));
    for Imported { theirs, path, docs: page } in &import.items {
        let (docs, theirs, name) =
            (docs(page), outer.path_in(Some(import.origin), theirs), ident(&path.name));
        tree.declare(module, quote!(#docs pub use #theirs as #name;));
    }

    let (theirs, span) =
        (description_of(scope, import), context.options.with[import.origin].key.span());
    let parts = import.fingerprint.iter().enumerate().map(|(index, (hash, message))| {
        let index = Literal::usize_unsuffixed(index);
        assert(&quote!(#theirs.allows(#index, #hash)), message, span)
    });
    let rules = import.rules.iter().map(|it| require_allowed(context.inner(&[]), it, span));
    let (private, params, ty) = (scope.private, idents(&subject.generics), scope.subject(subject));
    let items = quote! {
        const _: () = {
            // An alias could stand for the right type at the wrong arguments.
            fn _generic<#(#params),*>() {
                let _ = <#ty as #private::boundary::Described<(#(#params,)*)>>::DESCRIPTION;
            }
            #(#parts)*
        };
    };
    tree.implement(module, items);
    tree.implement(&[], quote!(#(const _: () = #rules;)*));
}
