lungo_rt::lean_module!("Types/Proofs", "Types/Callbacks", only = ["Token", "forEach"]);

fn send(_: impl Send) {}

fn to_a_thread() {
    send(lungo_rt::Shared::new(Token::issue(1u8)));
    send(Token::issue(1u8));
}

// Lean may call a closure from one of its tasks.
fn in_a_closure(token: Token) {
    let _ = for_each(&[], move |_, _| Ok(drop(token.id())));
}

fn across_a_wait() {
    send(async {
        let token = Token::issue(1u8);
        std::future::ready(()).await;
        drop(token);
    });
}

fn main() {}
