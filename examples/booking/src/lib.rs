//! A calendar for one room that is never double-booked. `lean/Booking.lean` proves it, and the
//! documentation of [`Calendar::guests_at`] shows the theorems.
//!
//! A [`Slot`] and a [`Calendar`] each have an invariant, so they are handles with checked constructors:
//!
//! ```
//! use booking::{Calendar, Slot};
//!
//! let backwards = Slot::mk(60u32, 30u32, "Ada").unwrap_err();
//! assert_eq!(backwards.to_string(), "`Slot.mk` requires `start < stop`");
//!
//! let (ada, alan) = (Slot::mk(0u32, 60u32, "Ada")?, Slot::mk(30u32, 90u32, "Alan")?);
//! assert_eq!(ada.to_string(), "0-60 Ada");
//! assert!(Calendar::mk(&[ada, alan]).is_err());
//! # Ok::<(), lungo_rt::Precondition>(())
//! ```
//!
//! `book` asks in Lean for a proof that the slot is free. In Rust that is a check, and a refused call
//! gives the calendar back:
//!
//! ```
//! # use booking::{Calendar, Slot};
//! let calendar = Calendar::empty().book(Slot::mk(0u32, 60u32, "Ada")?)?;
//! let mut refused = calendar.book(Slot::mk(30u32, 90u32, "Alan")?).unwrap_err();
//! let calendar: Calendar = refused.recover().unwrap();
//!
//! assert_eq!(calendar.guests_at(45u32), ["Ada"]);
//! assert!(calendar.cancel("Ada").guests_at(45u32).is_empty());
//! # Ok::<(), lungo_rt::Precondition>(())
//! ```

#![forbid(unsafe_code)]

use lungo_rt::{Precondition, Shared};
use std::sync::Mutex;

lungo_rt::lean_module!("Booking", samples = true);

/// One calendar that many threads book in, as a server would keep it.
///
/// ```
/// let desk = booking::Desk::default();
/// let winners = std::thread::scope(|scope| {
///     let guests = ["Ada", "Alan", "Grace"].map(|guest| {
///         let desk = &desk;
///         scope.spawn(move || desk.book(540, 600, guest))
///     });
///     guests.into_iter().filter_map(|guest| guest.join().unwrap().ok()).count()
/// });
/// assert_eq!((winners, desk.calendar().slots().len()), (1, 1));
/// ```
#[derive(Debug)]
pub struct Desk(Mutex<Shared<Calendar>>);

impl Default for Desk {
    fn default() -> Self {
        Desk(Mutex::new(Shared::new(Calendar::empty())))
    }
}

impl Desk {
    /// Books the minutes from `start` to `stop` for `guest`.
    ///
    /// # Errors
    /// If the slot is empty, or overlaps a booking.
    pub fn book(&self, start: u32, stop: u32, guest: &str) -> Result<(), Precondition> {
        let slot = Slot::mk(start, stop, guest)?;
        let mut outcome = Ok(());
        self.0.lock().unwrap().update(|calendar| {
            calendar.book(slot).unwrap_or_else(|mut refused| {
                let unchanged = refused.recover().expect("`book` takes the calendar by value");
                outcome = Err(refused);
                unchanged
            })
        });
        outcome
    }

    /// The calendar as it is now.
    pub fn calendar(&self) -> Calendar {
        Calendar::clone(&self.0.lock().unwrap())
    }
}
