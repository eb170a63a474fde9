//! Which of the two attributes a function has.

#[derive(Clone, Copy, PartialEq)]
pub enum FunctionKind {
    Filter,
    Test,
}
