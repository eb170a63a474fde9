//! The outcome of asking for a change.

/// What became of a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change<T> {
    /// Nothing needed doing.
    Unneeded,
    /// It would have been made, but this is a dry run.
    Predicted,
    /// It was made, and gave this value.
    Applied(T),
}

impl<T> Change<T> {
    /// Whether the change was made or, in a dry run, would have been.
    pub fn changed(&self) -> bool {
        !matches!(self, Self::Unneeded)
    }

    /// The value that making the change gave, if it was made.
    pub fn applied(self) -> Option<T> {
        match self {
            Self::Applied(value) => {
                super::dropped::clear::<T>();
                Some(value)
            }
            Self::Unneeded | Self::Predicted => None,
        }
    }
}
