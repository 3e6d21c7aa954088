mod bytes {
    lungo_rt::lean_module!(
        "Externs/Lending",
        only = ["address"],
        externs = { "address" => super::keep_bytes },
    );
}

mod text {
    lungo_rt::lean_module!("Externs/Lending", only = ["countWords"], externs = { "count_words" => super::keep_text });
}

mod generic {
    lungo_rt::lean_module!(
        "Externs/Lending",
        only = ["rotate"],
        externs = { "rotate" => super::keep_items },
    );
}

mod threads {
    lungo_rt::lean_module!(
        "Externs/Lending",
        only = ["Summer.total"],
        opaque = { "Summer" => std::cell::Cell<u64> },
        externs = { "summer_total" => unsafe std::cell::Cell::<u64>::get },
    );
}

fn keep_bytes(bytes: &'static [u8]) -> usize {
    bytes.len()
}

fn keep_text(text: &'static str) -> Result<u64, lungo_rt::IoError> {
    Ok(text.len() as u64)
}

fn keep_items<A: Clone + 'static>(items: &[A]) -> Vec<A> {
    items.to_vec()
}

fn main() {}
