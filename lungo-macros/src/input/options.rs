//! What is written between the macro's parentheses.

use lungo_ir::facts::CaveatKind;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, ExprPath, Ident, LitBool, LitInt, LitStr, Path, Result, Token, Type};
use syn::{braced, bracketed};

const NAMES: [&str; 15] = [
    "only",
    "except",
    "handles",
    "keep",
    "constructors",
    "rename",
    "externs",
    "opaque",
    "with",
    "derive",
    "attributes",
    "deny",
    "allow",
    "allow_sorry",
    "samples",
];

/// The whole input. The wrapper in `lungo-rt` starts it with `@ $crate`.
pub struct Invocation {
    /// The path of `lungo_rt`, whatever the user's crate calls it.
    pub runtime: TokenStream,
    pub options: Options,
}

impl Parse for Invocation {
    fn parse(input: ParseStream) -> Result<Self> {
        let runtime = match input.parse::<Option<Token![@]>>()? {
            Some(_) => input.parse::<TokenTree>()?.into(),
            None => quote!(::lungo_rt),
        };
        Ok(Invocation { runtime, options: input.parse()? })
    }
}

/// The modules of one invocation, and its options.
#[derive(Default)]
pub struct Options {
    /// Never empty.
    pub modules: Vec<LitStr>,
    pub only: Option<Vec<LitStr>>,
    pub except: Vec<LitStr>,
    pub handles: Vec<LitStr>,
    pub keep: Vec<LitStr>,
    pub constructors: Vec<Entry<LitStr>>,
    pub rename: Vec<Entry<Ident>>,
    pub externs: Vec<Entry<Implementation>>,
    pub opaque: Vec<Entry<Type>>,
    pub with: Vec<Entry<Path>>,
    pub derive: Vec<Path>,
    pub attributes: Vec<Entry<Attributes>>,
    pub deny: Vec<Denial>,
    pub allow: Vec<LitStr>,
    /// The `true` of `allow_sorry = true`.
    pub allow_sorry: Option<LitBool>,
    /// The `true` of `samples = true`.
    pub samples: Option<LitBool>,
}

/// `"key" => value`.
pub struct Entry<T> {
    pub key: LitStr,
    pub value: T,
}

/// The Rust function for an extern.
pub struct Implementation {
    /// The user's promise that it is pure.
    pub promise: Option<Token![unsafe]>,
    pub function: ExprPath,
}

/// An entry of `deny`.
pub struct Denial {
    pub kind: Denied,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Denied {
    Caveat(CaveatKind),
    WeakSamples,
}

impl Parse for Denial {
    fn parse(input: ParseStream) -> Result<Self> {
        let word = Ident::parse_any(input)?;
        let kind = match word.to_string().as_str() {
            "axioms" => Denied::Caveat(CaveatKind::Axiom),
            "implemented_by" => Denied::Caveat(CaveatKind::ImplementedBy),
            "extern" => Denied::Caveat(CaveatKind::Extern),
            "partial" => Denied::Caveat(CaveatKind::Partial),
            "weak_samples" => Denied::WeakSamples,
            _ => {
                return Err(Error::new(
                    word.span(),
                    "expected `axioms`, `implemented_by`, `extern`, `partial` or `weak_samples`",
                ));
            }
        };
        Ok(Denial { kind, span: word.span() })
    }
}

/// One attribute or more.
pub struct Attributes(pub Vec<Attribute>);

impl Parse for Attributes {
    fn parse(input: ParseStream) -> Result<Self> {
        if !input.peek(Token![#]) {
            return Err(input.error("expected an attribute, such as `#[serde(tag = \"kind\")]`"));
        }
        Attribute::parse_outer(input).map(Attributes)
    }
}

impl<T: Parse> Parse for Entry<T> {
    fn parse(input: ParseStream) -> Result<Self> {
        let key = input.parse()?;
        input.parse::<Token![=>]>()?;
        Ok(Entry { key, value: input.parse()? })
    }
}

impl Parse for Implementation {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Implementation { promise: input.parse()?, function: input.parse()? })
    }
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut options = Options::default();
        let mut given = Vec::new();
        while !input.is_empty() {
            if input.peek(LitStr) {
                options.modules.push(input.parse()?);
            } else if options.modules.is_empty() {
                break;
            } else {
                let name: Ident = input.parse()?;
                if given.contains(&name) {
                    return Err(Error::new(name.span(), format!("`{name}` is given twice")));
                }
                options.parse_option(&name, input)?;
                given.push(name);
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        if options.modules.is_empty() {
            return Err(input.error("expected the name of a Lean module, such as \"Shop/Cart\""));
        }
        distinct(&options.modules, |name| lungo_ir::module_parts(&name.value()).join("/"))?;
        distinct(options.only.iter().flatten(), LitStr::value)?;
        distinct(&options.except, LitStr::value)?;
        distinct(options.constructors.iter().map(|entry| &entry.key), LitStr::value)?;
        distinct(&options.handles, LitStr::value)?;
        distinct(&options.keep, LitStr::value)?;
        distinct(options.rename.iter().map(|entry| &entry.key), LitStr::value)?;
        distinct(options.externs.iter().map(|entry| &entry.key), LitStr::value)?;
        distinct(options.opaque.iter().map(|entry| &entry.key), LitStr::value)?;
        distinct(options.with.iter().map(|entry| &entry.key), LitStr::value)?;
        distinct(options.attributes.iter().map(|entry| &entry.key), LitStr::value)?;
        Ok(options)
    }
}

impl Options {
    /// The entry of `deny` for `kind`.
    pub fn denial(&self, kind: Denied) -> Option<&Denial> {
        self.deny.iter().find(|denial| denial.kind == kind)
    }

    fn parse_option(&mut self, name: &Ident, input: ParseStream) -> Result<()> {
        let text = name.to_string();
        if !NAMES.contains(&text.as_str()) && text != "edition" {
            let all = NAMES.map(|name| format!("`{name}`")).join(", ");
            let message = format!("there is no option `{name}`\nhelp: the options are {all}");
            return Err(Error::new(name.span(), message));
        }
        input.parse::<Token![=]>()?;
        match text.as_str() {
            "edition" => edition(input)?,
            "opaque" => self.opaque = table(input)?,
            "with" => self.with = table(input)?,
            "attributes" => self.attributes = table(input)?,
            "only" => self.only = Some(list(input)?),
            "except" => self.except = list(input)?,
            "constructors" => self.constructors = table(input)?,
            "handles" => self.handles = list(input)?,
            "deny" => self.deny = list(input)?,
            "allow" => self.allow = list(input)?,
            "keep" => self.keep = list(input)?,
            "rename" => self.rename = table(input)?,
            "externs" => self.externs = table(input)?,
            "derive" => self.derive = list(input)?,
            "samples" => self.samples = Some(input.parse::<LitBool>()?).filter(LitBool::value),
            _ => self.allow_sorry = Some(input.parse::<LitBool>()?).filter(LitBool::value),
        }
        Ok(())
    }

    /// An error about the invocation as a whole, shown at its first module.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.modules[0].span(), message)
    }

    /// An error about the Lean declaration `name`, shown at the entry of `only` that selects it.
    pub fn error_about(&self, name: &str, message: impl std::fmt::Display) -> Error {
        let entry = self.only.iter().flatten().find(|entry| name.starts_with(&entry.value()));
        Error::new(entry.unwrap_or(&self.modules[0]).span(), message)
    }

    /// The position in `derive` of the macro whose path ends in `name`.
    pub fn derive_named(&self, name: &str) -> Option<usize> {
        self.derive
            .iter()
            .position(|path| path.segments.last().is_some_and(|last| last.ident == name))
    }
}

/// `edition = 2` means what its absence means.
fn edition(input: ParseStream) -> Result<()> {
    let number: LitInt = input.parse()?;
    let message = match number.base10_digits() {
        "2" => return Ok(()),
        "1" => {
            "edition 1 is gone, and lungo generates one API\n\
                help: remove `edition`, and follow the upgrade steps in lungo's CHANGELOG.md"
        }
        _ => "lungo generates one API, whatever Rust's edition\nhelp: remove `edition`",
    };
    Err(Error::new(number.span(), message))
}

fn items<T: Parse>(content: ParseStream) -> Result<Vec<T>> {
    Ok(Punctuated::<T, Token![,]>::parse_terminated(content)?.into_iter().collect())
}

fn list<T: Parse>(input: ParseStream) -> Result<Vec<T>> {
    let content;
    bracketed!(content in input);
    items(&content)
}

fn table<T: Parse>(input: ParseStream) -> Result<Vec<Entry<T>>> {
    let content;
    braced!(content in input);
    items(&content)
}

fn distinct<'a>(
    names: impl IntoIterator<Item = &'a LitStr>,
    key: impl Fn(&LitStr) -> String,
) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    match names.into_iter().find(|name| !seen.insert(key(name))) {
        Some(name) => Err(Error::new(name.span(), format!("{:?} is listed twice", name.value()))),
        None => Ok(()),
    }
}

/// Whether `name` is `prefix` or lies in that namespace.
pub fn is_under(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// A line that suggests the one of `known` that is most like `wanted`, if any is.
pub fn suggestion<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let distance = |name: &str| match name.rsplit_once('.') {
        Some((_, last)) if last == wanted => 0,
        _ => strsim::damerau_levenshtein(name, wanted),
    };
    let nearest = known.into_iter().map(|name| (distance(name), name)).min();
    match nearest.filter(|(distance, _)| *distance <= wanted.len().div_ceil(4)) {
        Some((_, name)) => format!("\nhelp: did you mean {name:?}?"),
        None => String::new(),
    }
}
