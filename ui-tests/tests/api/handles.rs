//! Values that stay on Lean's heap.

use crate::lean::proofs::{Stack, Token};
use crate::random::{self, for_all, some};
use commands::{Command, CommandView};
use held::shop::{Books, BooksPlain, Ledger, LedgerPlain, Tree, TreePlain, TreeView};
use lungo_rt::{Fin, Int, List, Nat, Shared};
use std::sync::Mutex;

mod commands {
    lungo_rt::lean_module!("Types/Proofs", only = ["Command"], handles = ["Command"]);
}

mod held {
    lungo_rt::lean_module!(
        "Types/Plain",
        only = ["Shop.Ledger", "Shop.Books", "Shop.Tree"],
        handles = ["Shop.Ledger", "Shop.Tree"],
    );
}

#[test]
fn a_handle_keeps_its_type_arguments() {
    let n = |n: u8| Nat::from(n);
    assert_eq!(Stack::empty().push(n(2)).push(n(3)).sum(), 5);
    let lists = Stack::empty().push(List(vec![n(7), n(8)]));
    assert_eq!((lists.lengths(), lists.items()), (vec![n(2)], vec![List(vec![n(7), n(8)])]));
    assert_eq!(Stack::empty().push(Fin::new(7).unwrap()).digits(), "7");
    assert!(Fin::<10>::new(10).is_none());
}

#[test]
fn only_public_fields_have_getters() {
    let token = Token::issue(7u8);
    assert_eq!((token.id(), token.reveal()), (Nat::from(7u8), "hush".to_owned()));
    assert_eq!(format!("{token:?}"), "Token { id: 7, .. }");
}

#[test]
fn a_view_shows_the_constructor() {
    assert!(matches!(Command::halt().view(), CommandView::Halt));
    let load = Command::load(Fin::new(3).unwrap(), -9);
    assert!(
        matches!(load.view(), CommandView::Load { register, value } if register.get() == 3 && value == -9)
    );
    assert_eq!(load.register(), Some(Nat::from(3u8)));
    let TreeView::Node { left, value, right } =
        Tree::node(Tree::single('a'), 'b', Tree::leaf()).view()
    else {
        panic!("not a node")
    };
    assert_eq!((left.to_list(), value, right.to_list()), (vec!['a'], 'b', vec![]));
}

#[test]
fn a_type_under_handles_converts_to_and_from_its_plain_form() {
    for_all(|rng| {
        let main = LedgerPlain { owner: random::text(rng), entries: some(rng, random::int) };
        let plain = BooksPlain { main: main.clone(), year: rng.u16(..) };
        let books = Books::from_plain(&plain);
        assert_eq!(
            (books.year(), books.main().owner(), books.main().entries()),
            (plain.year, main.owner, main.entries)
        );
        assert_eq!(Books::mk(books.main(), plain.year).to_plain(), plain);
    });
    let leaf = || Box::new(TreePlain::Leaf);
    assert_eq!(
        Tree::single(1.5).to_plain(),
        TreePlain::Node { left: leaf(), value: 1.5, right: leaf() }
    );
}

fn address(ledger: &Ledger) -> usize {
    // SAFETY: it only reads an address.
    unsafe { ledger.address() }
}

#[test]
fn a_handle_passed_by_value_is_updated_in_place() {
    // The first entry makes room for more.
    let ledger = Ledger::mk("Ada", &[1, 1, 1, 1].map(Int::from)).record(1);
    let before = address(&ledger);
    let ledger = ledger.record(2);
    assert_eq!(address(&ledger), before);
    let copy = ledger.clone().record(3);
    assert_ne!(address(&copy), before);
    assert_eq!((ledger.balance(), copy.balance()), (Int::from(7), Int::from(10)));
}

#[test]
fn a_shared_handle_serves_many_threads() {
    let big = Int::from(i128::MAX);
    let start = Shared::new(Ledger::mk("Ada", std::slice::from_ref(&big)));
    let ledger = Mutex::new(start.clone());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..500 {
                    ledger.lock().unwrap().update(|ledger| ledger.record(start.balance()));
                }
            });
        }
    });
    assert_eq!(ledger.into_inner().unwrap().into_inner().balance(), &big * 2001);
    assert_eq!(start.entries(), [big]);
}
