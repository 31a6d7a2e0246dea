//! Which signals ask the program to stop, and which of them has come.

use libc::c_int;
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

pub const INTERRUPT: u8 = libc::SIGINT as u8;

static LATEST: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The signals that would end the program, but for those that report a crash.
pub static CAUGHT: LazyLock<Vec<c_int>> = LazyLock::new(|| {
    use libc::*;

    let mut signals = vec![SIGINT, SIGTERM];
    #[cfg(unix)]
    signals
        .extend([SIGHUP, SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU]);
    #[cfg(target_os = "linux")]
    signals.extend([SIGIO, SIGPWR, SIGSTKFLT].into_iter().chain(SIGRTMIN()..=SIGRTMAX()));
    let ignored = ignored();
    signals.retain(|signal| ignored >> (signal - 1) & 1 == 0);
    signals
});

/// The signals that were inherited as ignored, with signal 1 in the lowest bit.
fn ignored() -> u128 {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // Only Linux tells. Elsewhere, an output that is no terminal is taken as a sign of `nohup`.
    let hangup = u128::from(!std::io::stdout().is_terminal());
    mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(hangup)
}

/// From now on, signals are only recorded. One that cannot be caught keeps its usual effect.
pub fn catch() {
    for &signal in CAUGHT.iter() {
        let _ = flag::register_usize(signal, Arc::clone(&LATEST), signal as usize);
    }
    if CAUGHT.contains(&libc::SIGINT) {
        let _ = flag::register(libc::SIGINT, Arc::clone(&IS_INTERRUPTED));
    }
    // Once this is caught, a write past `ulimit -f` fails like any other.
    #[cfg(unix)]
    let _ = flag::register(libc::SIGXFSZ, Arc::default());
}

/// The number of the first signal, if there has been one.
pub fn received() -> Option<u8> {
    static FIRST: OnceLock<u8> = OnceLock::new();
    let latest = LATEST.load(Ordering::SeqCst);
    (latest != 0).then(|| *FIRST.get_or_init(|| latest as u8))
}

/// Whether Ctrl-C has been pressed since the last call.
pub fn take_interrupt() -> bool {
    IS_INTERRUPTED.swap(false, Ordering::SeqCst)
}
