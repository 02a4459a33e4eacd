//! Errors, with the field of the page that they belong beside.

use std::fmt::Display;

use serde::Serialize;

#[derive(Serialize)]
pub struct Refusal {
    field: &'static str,
    message: String,
}

pub type Result<T> = std::result::Result<T, Refusal>;

pub trait Blame<T> {
    fn blame(self, field: &'static str) -> Result<T>;
}

impl<T, E: Display> Blame<T> for std::result::Result<T, E> {
    fn blame(self, field: &'static str) -> Result<T> {
        self.map_err(|cause| Refusal { field, message: cause.to_string() })
    }
}
