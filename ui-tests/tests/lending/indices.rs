//! Handles that hold the values on which their types depend.

use lean::{Chain, ChainView, Matrix, Scanner, Sealed, Square};
use lungo_rt::Int;
use serde_json::{from_value, json, to_value};

mod lean {
    lungo_rt::lean_module!("Types/Indices", derive = [serde::Serialize, serde::Deserialize]);
}

fn square() -> Matrix {
    Matrix::mk(2u8, 2u8, &[1, 2, 3, 4].map(Int::from)).unwrap()
}

#[test]
fn a_handle_holds_its_index() {
    let (mut scanner, mut read) = (Scanner::at_start("né"), String::new());
    assert_eq!(scanner.text(), "né");
    while let Some((letter, rest)) = scanner.step() {
        read.push(letter);
        scanner = rest;
    }
    assert_eq!(read, "né");
    assert_eq!(Sealed::make(8u8, 5u8).room(), 3);
}

#[test]
fn handles_that_share_an_index_are_checked() {
    let start = Scanner::at_start("éa");
    let (_, next) = start.clone().step().unwrap();
    assert_eq!(start.distance(&next).unwrap(), 2);
    assert_eq!(Scanner::at_start("éa").distance(&next).unwrap(), 2);
    assert!(Scanner::at_start("éb").distance(&next).is_err());

    assert_eq!(square().add(square()).unwrap().cells(), [2, 4, 6, 8]);
    let mut refusal = square().add(Matrix::zero(1u8, 4u8)).unwrap_err();
    assert_eq!(refusal.recover::<Matrix>().unwrap(), square());
    assert_ne!(Matrix::zero(1u8, 4u8), Matrix::zero(4u8, 1u8));
}

#[test]
fn a_fixed_index_is_checked() {
    assert_eq!(square().corner().unwrap(), 4);
    assert!(Matrix::zero(4u8, 1u8).corner().is_err());
    assert_eq!(lean::corners(&[square()]).unwrap(), [4]);
    assert!(lean::corners(&[square(), Matrix::zero(0u8, 0u8)]).is_err());
    let fixed = Square::try_from(square()).unwrap();
    assert_eq!((fixed.trace(), Matrix::from(fixed).rows()), (5.into(), 2u8.into()));
    assert!(Square::try_from(Matrix::zero(1u8, 4u8)).is_err());
}

#[test]
fn a_field_comes_with_its_index() {
    let chain = Chain::cons('a', Chain::cons('b', Chain::nil()));
    let ChainView::Cons { tail, .. } = chain.view() else { panic!("it has two links") };
    assert_eq!((chain.head(), tail.head()), (Ok('a'), Ok('b')));
    assert!(Chain::<char>::nil().head().is_err());
}

#[test]
fn serde_writes_the_indices_and_checks_them() {
    let written = |rows: u8| json!({ "rows": rows, "columns": 2, "cells": [1, 2, 3, 4] });
    assert_eq!(to_value(square()).unwrap(), written(2));
    assert_eq!(from_value::<Matrix>(written(2)).unwrap(), square());
    assert!(from_value::<Matrix>(written(3)).is_err());
    let chain = to_value(Chain::cons('a', Chain::nil())).unwrap();
    assert_eq!(from_value::<Chain<char>>(chain).unwrap().head(), Ok('a'));
}
