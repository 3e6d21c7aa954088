//! `Kept`, and reading from several threads.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, RwLock, mpsc};
use std::thread;

use lungo_rt::{Kept, Nat, Shared};

use lean::{Drawer, Index, Rule, Site};

mod lean {
    lungo_rt::lean_module!("Types/Large", keep = ["load"]);
}

fn limit(number: u128) -> Nat {
    Nat::from((1 << 70) + number)
}

/// Reuses freed memory, so that whatever still refers to it shows.
fn churn() {
    assert_eq!(lean::rules_of(300u32).len(), 300);
}

#[test]
fn a_kept_value_goes_wherever_a_reference_does() {
    let rules = lean::rules_of(50u32);
    let kept = Kept::new(&rules);
    assert_eq!(lean::lookup(&kept, &Kept::new("/7")).as_ref(), Some(&rules[7]));
    assert_eq!((lean::count(&kept), lean::first(&kept)), (50u32.into(), Some(rules[0].clone())));
    assert_eq!(kept.to_rust(), rules);

    let bytes = Kept::new(b"\x01\x02");
    assert_eq!(lean::sum_bytes(&bytes, &bytes), 6);
    let numbers: Kept<Vec<u64>> = Kept::new(&[1 << 63, 5]);
    assert_eq!(lean::bump(&numbers), [(1 << 63) + 1, 6]);
    assert_eq!(lean::nth(&numbers, 0u8), Ok(1 << 63));
    assert!(lean::nth(&numbers, 2u8).is_err());
    assert_eq!(lean::count(&Kept::new(&[])), 0);

    let site = Site { name: "a".into(), rules, weights: vec![1.5] };
    let kept = Kept::new(&site);
    assert_eq!((kept.limit("/3"), site.limit("/3")), (limit(3), limit(3)));
    assert_eq!(Kept::new(&kept).to_rust(), site);
}

#[test]
fn all_else_is_accepted_with_no_annotation() {
    let mut numbers = vec![1, 2];
    let expected = [2, 3];
    assert_eq!(lean::bump(&numbers), expected);
    assert_eq!(lean::bump(&numbers[..]), expected);
    assert_eq!(lean::bump(&[1, 2]), expected);
    assert_eq!(lean::bump(&(1..3).collect::<Vec<_>>()), expected);
    assert_eq!(lean::bump(&Arc::new(numbers.clone())), expected);
    assert_eq!(lean::bump(&Mutex::new(numbers.clone()).lock().unwrap()), expected);
    assert_eq!(lean::bump(&Arc::new(Kept::new(&numbers))), expected);
    let unique = &mut numbers;
    assert_eq!((lean::bump(unique), lean::bump(unique)), (expected.into(), expected.into()));
    assert!(lean::bump(&[]).is_empty() && lean::bump(&Vec::new()).is_empty());
    assert_eq!(lean::sum_bytes(b"ab", &[1]), 196);
    assert_eq!(lean::first(&["a".to_owned()]).unwrap(), "a");
    let (rules, path) = (lean::rules_of(1u8), String::from("/0"));
    assert!(["/0"].iter().all(|path| lean::lookup(&rules, path).is_some()));
    assert_eq!(lean::lookup(&rules, &path), lean::lookup(&rules, &Cow::from("/0")));
}

#[test]
fn a_result_can_be_kept() {
    assert_eq!(lean::load("", 1u8).unwrap_err(), "no name");
    let name = Kept::new("shop");
    let site: Kept<Site> = lean::load(&name, 20u8).unwrap();
    drop(name);
    churn();
    assert_eq!(site.limit("/19"), limit(19));
    assert_eq!(
        site.to_rust(),
        Site { name: "shop".into(), rules: lean::rules_of(20u8), weights: vec![0.5] }
    );
}

#[test]
fn what_a_call_keeps_outlives_the_kept_value() {
    let rules = lean::rules_of(30u8);
    let kept = Kept::new(&rules);
    let (drawer, (sender, offered)) = (Drawer::make().unwrap(), mpsc::channel());
    let (index, task, matcher) = (Index::of(&kept), lean::later(&kept), lean::matcher(&kept));
    let handles = Kept::new(std::slice::from_ref(&index));
    let inner = lean::first(&handles).unwrap();
    lean::remember(&kept).unwrap();
    drawer.put(&kept).unwrap();
    lean::offer(&kept, move |index| {
        sender.send(Shared::new(index)).unwrap();
        Ok(())
    })
    .unwrap();
    drop((kept, handles));
    churn();
    for index in [&index, &inner, &offered.recv().unwrap()] {
        assert_eq!(index.limit("/29"), limit(29));
    }
    assert_eq!(task.wait().len(), 30);
    assert_eq!(matcher[0].call("/4".into()).as_ref(), Some(&rules[4]));
    assert_eq!((lean::recall().unwrap(), drawer.contents().unwrap()), (rules.clone(), rules));

    // The same for a shared handle that has got its copy.
    let shared = Shared::new(Index::of(&lean::rules_of(1u8)));
    read_on_two_threads(|| assert_eq!(shared.limit("/0"), limit(0)));
    let (table, clone) = (shared.table(), Index::clone(&shared));
    shared.remember().unwrap();
    drop(shared);
    assert_eq!(clone.limit("/0"), limit(0));
    drop(clone);
    churn();
    assert_eq!(lean::recall().unwrap(), [table.get("/0").unwrap()]);
}

fn read_on_two_threads(read: impl Fn() + Sync) {
    read();
    thread::scope(|scope| drop(scope.spawn(|| (0..100).for_each(|_| read()))));
}

#[test]
fn threads_read_one_kept_value_and_any_of_them_frees_it() {
    let kept = Kept::new(&lean::rules_of(40u8));
    let reader = |kept: Kept<Vec<Rule>>| {
        thread::spawn(move || {
            for number in 0..40 {
                assert_eq!(
                    lean::lookup(&kept, &format!("/{number}")).unwrap().limit,
                    limit(number)
                );
            }
            Index::of(&kept).limit("/1") + lean::count(&kept)
        })
    };
    let readers = [kept.clone(), kept.clone(), kept].map(reader);
    assert!(readers.into_iter().all(|reader| reader.join().unwrap() == limit(41)));
}

#[test]
fn a_shared_value_is_copied_only_for_several_readers() {
    let shared = Shared::new(Index::of(&lean::rules_of(40u8)));
    // SAFETY: it only reads an address.
    let address = || unsafe { shared.address("/5") };
    let original = address();
    assert!((0..1000).all(|_| address() == original));
    read_on_two_threads(|| assert_eq!(shared.limit("/5"), limit(5)));
    assert_ne!(address(), original);
}

#[test]
fn readers_see_each_update() {
    let rule = |number| Rule { path: "/0".into(), limit: limit(number), tags: Vec::new() };
    let index = RwLock::new((0, Shared::new(Index::of(&lean::rules_of(20u8)))));
    let table = Shared::new(index.read().unwrap().1.table());
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                for turn in 0..300 {
                    if turn % 100 == 99 {
                        let (number, index) = &mut *index.write().unwrap();
                        *number += 1;
                        index.update(|index| index.add(&rule(*number)));
                    }
                    let (number, index) = &*index.read().unwrap();
                    assert_eq!(index.limit("/0"), limit(*number));
                    assert_eq!((table.len(), table.get("/0").unwrap().limit), (20, limit(0)));
                }
            });
        }
    });
}

#[test]
fn a_thunk_in_a_computed_field_outlives_the_kept_argument() {
    mod lazy {
        lungo_rt::lean_module!("Types/Lazy", keep = ["wrap"]);
    }
    let text = "a string that is kept for a while";
    let doc = lazy::wrap(&Kept::new(text));
    let _other = Kept::new(&text.to_uppercase().replace(' ', "é"));
    churn();
    assert_eq!(lazy::width_of(&doc), 33);
    assert_eq!(doc.to_rust(), lazy::Doc::Text { s: text.into() });
}

#[test]
fn a_result_outlives_the_threads_own_copy() {
    let rules = lean::rules_of(50u32);
    let kept = Kept::new(&rules);
    let index = Index::of(&kept);
    let elsewhere = thread::spawn(move || Shared::new(Index::of(&kept))).join().unwrap();
    drop(Index::of(&Kept::new(&rules[..1])));
    churn();
    for table in [index.table(), elsewhere.table()] {
        assert!(rules.iter().all(|rule| table.get(&rule.path).as_ref() == Some(rule)));
    }
}
