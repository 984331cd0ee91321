//! Gives freed memory back to the system.
//!
//! The GNU allocator keeps what a large page's capture took, in case it is needed again. Others give it back unasked.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_int;

    pub const M_ARENA_MAX: c_int = -8;

    // Neither takes a pointer, and both lock the heap themselves.
    #[allow(unsafe_code)]
    unsafe extern "C" {
        pub safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        pub safe fn malloc_trim(pad: usize) -> c_int;
    }
}

/// Makes all threads share the main heap, which is the only one whose end can be given back. Call it before any starts.
///
/// A short-lived process gains too: another thread's own heap grows by a system call for each page.
pub fn use_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::mallopt(glibc::M_ARENA_MAX, 1);
}

pub(crate) fn release_unused() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::malloc_trim(0);
}
