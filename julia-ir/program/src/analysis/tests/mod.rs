//! Small programs, built by hand, with what each analysis should say about them.

mod binding;
mod builder;
mod cells;
mod mutation;
mod structure;
