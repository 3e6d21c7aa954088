mod phases {
    lungo_rt::lean_module!("Stale", "StaleImport");
}

use phases::square;

fn main() {
    println!("{} {}", square(1u8), phases::greet("you"));
}
