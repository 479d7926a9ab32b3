//! What the printers share.

use std::fmt::{Display, Write};

/// The items, with commas between them.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    for (position, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if position == 0 { "" } else { ", " });
    }
    text
}
