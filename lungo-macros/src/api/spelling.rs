//! From one component of a Lean name to a Rust identifier.
//!
//! A name is cut into words at changes of case and at spaces and punctuation, and the words are joined
//! as `snake_case` or `CamelCase`. `?` is the word `opt`, `!` is `or default` and `'` is `prime`. Greek
//! letters are spelt out and subscripts are lowered, since rustc warns of both. Any other symbol is
//! the word `u` and its code point. Keywords are raw, or take a final `_` where Rust allows no raw form.

use proc_macro2::{Ident, Span};

const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi",
    "chi", "psi", "omega",
];

fn greek(c: char) -> Option<&'static str> {
    let lower = c.to_lowercase().next()?;
    GREEK.get((lower as usize).checked_sub('α' as usize)?).copied()
}

/// Whether rustc takes `c` in an identifier without a warning.
fn is_letter(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ÿ' | 'Ё' | 'А'..='я' | 'ё')
        || matches!(c, 'ぁ'..='ん' | 'ァ'..='ン' | '一'..='龥' | '가'..='힣')
}

fn words(name: &str) -> Vec<String> {
    let chars: Vec<char> = name.chars().collect();
    let mut text = String::new();
    for (index, &c) in chars.iter().enumerate() {
        match c {
            '?' => text += " opt ",
            '!' => text += " or default ",
            '\'' => text += " prime ",
            '_' | '-' | '.' | ' ' => text.push(' '),
            '0'..='9' => text.push(c),
            '₀'..='₉' => text += &(c as u32 - '₀' as u32).to_string(),
            _ if is_letter(c) => {
                let after_capital = index > 0 && chars[index - 1].is_uppercase();
                let before_small = chars.get(index + 1).is_some_and(|next| next.is_lowercase());
                if c.is_uppercase() && (!after_capital || before_small) {
                    text.push(' ');
                }
                text.extend(c.to_lowercase());
            }
            _ => match greek(c) {
                Some(letter) => text += &format!(" {letter}"),
                None => text += &format!(" u{:x} ", c as u32),
            },
        }
    }
    let words: Vec<_> = text.split_whitespace().map(String::from).collect();
    if words.is_empty() { vec!["unnamed".to_owned()] } else { words }
}

fn identifier(text: &str) -> Ident {
    let span = Span::call_site();
    if matches!(text, "self" | "Self" | "super" | "crate") {
        Ident::new(&format!("{text}_"), span)
    } else if text.starts_with(|c: char| c.is_ascii_digit()) {
        Ident::new(&format!("_{text}"), span)
    } else if text == "gen" || syn::parse_str::<Ident>(text).is_err() {
        Ident::new_raw(text, span)
    } else {
        Ident::new(text, span)
    }
}

/// For a module, function, field or parameter.
pub fn snake(name: &str) -> Ident {
    identifier(&words(name).join("_"))
}

/// For a type or variant.
pub fn camel(name: &str) -> Ident {
    let mut text = String::new();
    for word in words(name) {
        let mut chars = word.chars();
        // Without a mark, the sizes 2 and 34 would read like 23 and 4.
        if text.ends_with(|c: char| c.is_ascii_digit())
            && word.starts_with(|c: char| c.is_ascii_digit())
        {
            text.push('x');
        }
        text.extend(chars.next().into_iter().flat_map(char::to_uppercase).chain(chars));
    }
    identifier(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_follow_the_scheme() {
        for (lean, value, ty) in [
            ("grandTotal", "grand_total", "GrandTotal"),
            ("parseHTTPRequest", "parse_http_request", "ParseHttpRequest"),
            ("LRAT", "lrat", "Lrat"),
            ("utf8Size", "utf8_size", "Utf8Size"),
            ("find?", "find_opt", "FindOpt"),
            ("get!", "get_or_default", "GetOrDefault"),
            ("x''", "x_prime_prime", "XPrimePrime"),
            ("α₁", "alpha1", "Alpha1"),
            ("a b", "a_b", "AB"),
            ("größe", "größe", "Größe"),
            ("ℕ+", "u2115_u2b", "U2115U2b"),
            ("type", "r#type", "Type"),
            ("gen", "r#gen", "Gen"),
            ("self", "self_", "Self_"),
            ("1st", "_1st", "_1st"),
            ("Matrix_2_3", "matrix_2_3", "Matrix2x3"),
            ("_", "unnamed", "Unnamed"),
        ] {
            assert_eq!(
                (snake(lean).to_string(), camel(lean).to_string()),
                (value.into(), ty.into())
            );
        }
    }

    #[test]
    fn every_character_gives_an_identifier() {
        for c in (0..0x3200).chain([0x1d4a9, 0x10ffff]).filter_map(char::from_u32) {
            for ident in [snake(&c.to_string()), camel(&format!("{c}a{c}"))] {
                assert!(syn::parse_str::<Ident>(&ident.to_string()).is_ok(), "{c:?}");
            }
        }
    }
}
