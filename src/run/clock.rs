//! The clock, on targets that have one. `std`'s panics on `wasm32-unknown-unknown`.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")))]
pub(crate) use stopped::Instant;
#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "web-time"))]
pub(crate) use web_time::Instant;

/// Whether [`Instant`] advances.
pub(super) const HAS_CLOCK: bool =
    !cfg!(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")));

#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")))]
mod stopped {
    use std::{ops::Sub, time::Duration};

    /// A clock that stands still, so that the module needs no imports from its host.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Instant;

    impl Instant {
        pub(crate) fn now() -> Self {
            Self
        }

        pub(crate) fn elapsed(&self) -> Duration {
            Duration::ZERO
        }
    }

    impl Sub for Instant {
        type Output = Duration;

        fn sub(self, _: Self) -> Duration {
            Duration::ZERO
        }
    }
}
