//! What a call of a helper does.

/// What a call of a helper does. It decides whether a saved tool repeats the call, and how.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// It may change something. JavaScript and the raw protocol count, because nothing shows that they only read.
    Action,
    /// It takes the tab to the URL in its arguments.
    Navigation,
    /// It shows the URL in its arguments in a tab that may be new. A saved tool opens that URL itself.
    OpenTab,
    /// It closes a tab. A saved tool repeats it, but never gives its result.
    CloseTab,
    /// It waits for something, and gives false if that does not happen.
    Wait,
    /// It only reads. A saved tool keeps the last read after its last action, as its result.
    Read,
    /// It chooses the run's task space, and gives that space.
    ChooseSpace,
    /// It hands the space to the person. A saved tool never reaches back past it.
    HandOff,
    /// It is no part of a job, so a saved tool leaves it out.
    None,
}

impl Effect {
    pub(crate) fn navigates(self) -> bool {
        matches!(self, Self::Navigation | Self::OpenTab)
    }

    pub(crate) fn acts(self) -> bool {
        matches!(self, Self::Action | Self::CloseTab)
    }

    /// Whether a call can be a step of a saved tool.
    pub(crate) fn can_be_saved(self) -> bool {
        !matches!(self, Self::ChooseSpace | Self::HandOff | Self::None)
    }
}
