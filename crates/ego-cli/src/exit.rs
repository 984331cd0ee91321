//! The exit status of the process.

use ego_script::Failure;

pub const FAILED: i32 = 1;
const BAD_USAGE: i32 = 2;
const PERSON_IN_CONTROL: i32 = 3;

/// A failure, and the status that the process ends with.
pub struct Exit {
    pub failure: Failure,
    pub status: i32,
}

impl Exit {
    pub fn bad_usage(failure: Failure) -> Self {
        Self { failure, status: BAD_USAGE }
    }
}

impl<E: Into<Failure>> From<E> for Exit {
    fn from(error: E) -> Self {
        let failure = error.into();
        Self { status: if failure.person_has_control() { PERSON_IN_CONTROL } else { FAILED }, failure }
    }
}
