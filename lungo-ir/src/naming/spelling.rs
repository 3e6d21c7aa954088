//! From one component of a Lean name to a Rust name.
//!
//! A name is cut into words at changes of case and at spaces and punctuation, and the words are joined
//! as `snake_case` or `CamelCase`. `?` is the word `opt`, `!` is `or default` and `'` is `prime`. Greek
//! letters are spelt out and subscripts are lowered, since rustc warns of both. Any other symbol is
//! the word `u` and its code point. A keyword that has no raw form takes a final `_`.
//! A run of capitals is one word, with a plural `s` or a version's `v4`, and a type keeps those capitals.

const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi",
    "chi", "psi", "omega",
];

const SUBSCRIPTS: (&str, &str) = ("ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "aehijklmnoprstuvx");

/// Words of Lean's library that start with two capitals.
const WORDS: [&str; 4] = ["UInt", "USize", "ISize", "BEq"];

fn greek(c: char) -> Option<&'static str> {
    let lower = c.to_lowercase().next()?;
    GREEK.get((lower as usize).checked_sub('α' as usize)?).copied()
}

/// Whether rustc takes `c` in an identifier without a warning.
fn is_letter(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ÿ' | 'Ё' | 'А'..='я' | 'ё')
        || matches!(c, 'ぁ'..='ん' | 'ァ'..='ン' | '一'..='龥' | '가'..='힣')
}

/// Whether Rust can write `name` as it is, if need be as a raw identifier.
pub fn is_identifier(name: &str) -> bool {
    name.chars().all(|c| is_letter(c) || c.is_ascii_digit() || c == '_')
        && name.chars().any(is_letter)
        && identifier(name.to_owned()) == name
}

fn identifier(text: String) -> String {
    if matches!(text.as_str(), "self" | "Self" | "super" | "crate") {
        text + "_"
    } else if text.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{text}")
    } else {
        text
    }
}

/// Whether the capital at `index` starts a word.
fn starts_word(chars: &[char], index: usize) -> bool {
    let Some(before) = index.checked_sub(1).filter(|before| chars[*before].is_uppercase()) else {
        return true;
    };
    let attached = match chars[index + 1..] {
        ['s'] | ['v', '0'..='9', ..] => true,
        ['s', next, ..] => !next.is_lowercase(),
        _ => false,
    };
    let is_at =
        |word: &str, at: usize| word.chars().eq(chars[at..].iter().copied().take(word.len()));
    let is_known = |at: usize| WORDS.iter().any(|word| is_at(word, at));
    let precedes_small = chars.get(index + 1).is_some_and(|next| next.is_lowercase());
    is_known(index) || (precedes_small && !attached && !is_known(before))
}

fn words(name: &str) -> Vec<String> {
    let lowered = |c: char| match SUBSCRIPTS.0.chars().position(|subscript| subscript == c) {
        Some(position) => SUBSCRIPTS.1.as_bytes()[position].into(),
        None => c,
    };
    let chars: Vec<char> = name.chars().map(lowered).collect();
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
                if c.is_uppercase() && starts_word(&chars, index) {
                    text.push(' ');
                }
                text.push(c);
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

/// For a module, function, field or parameter.
pub fn snake(name: &str) -> String {
    identifier(words(name).join("_").to_lowercase())
}

/// For a type or variant.
pub fn camel(name: &str) -> String {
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
    identifier(text)
}

#[cfg(test)]
mod tests {
    use super::{camel, snake};

    fn check(cases: &[(&str, &str, &str)]) {
        for &(lean, value, ty) in cases {
            assert_eq!((&*snake(lean), &*camel(lean)), (value, ty));
        }
    }

    #[test]
    fn symbols_become_words() {
        let cases = [
            ("grandTotal", "grand_total", "GrandTotal"),
            ("utf8Size", "utf8_size", "Utf8Size"),
            ("find?", "find_opt", "FindOpt"),
            ("get!", "get_or_default", "GetOrDefault"),
            ("x''", "x_prime_prime", "XPrimePrime"),
            ("α₁", "alpha1", "Alpha1"),
            ("a b", "a_b", "AB"),
            ("größe", "größe", "Größe"),
            ("ℕ+", "u2115_u2b", "U2115U2b"),
            ("self", "self_", "Self_"),
            ("1st", "_1st", "_1st"),
            ("Matrix_2_3", "matrix_2_3", "Matrix2x3"),
            ("_", "unnamed", "Unnamed"),
        ];
        check(&cases);
    }

    #[test]
    fn a_run_of_capitals_is_one_word() {
        let cases = [
            ("parseHTTPRequest", "parse_http_request", "ParseHTTPRequest"),
            ("LRAT", "lrat", "LRAT"),
            ("userIDs", "user_ids", "UserIDs"),
            ("URLsOfUser", "urls_of_user", "URLsOfUser"),
            ("HTTPUser", "http_user", "HTTPUser"),
            ("IPv4", "ipv4", "IPv4"),
            ("isIPv6Addr?", "is_ipv6_addr_opt", "IsIPv6AddrOpt"),
            ("inₑ", "ine", "Ine"),
            ("xᵢⱼ", "xij", "Xij"),
            ("toUInt8LE", "to_uint8_le", "ToUInt8LE"),
        ];
        check(&cases);
    }
}
