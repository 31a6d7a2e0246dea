//! Ctrl-C and SIGTERM stop a run cleanly; a second Ctrl-C quits at once.

use super::failure::Status;
use farlife::Cancel;
use std::sync::OnceLock;

static CANCEL: OnceLock<Cancel> = OnceLock::new();
static RECEIVED: OnceLock<Status> = OnceLock::new();

/// The status for the first signal, if there has been one.
pub fn received() -> Option<Status> {
    RECEIVED.get().copied()
}

/// From the first call on, signals cancel this handle instead of ending the program.
pub fn cancel_on_signal() -> &'static Cancel {
    CANCEL.get_or_init(|| {
        let cancel = Cancel::new();
        #[cfg(unix)]
        listen(cancel.clone());
        cancel
    })
}

#[cfg(unix)]
fn listen(cancel: Cancel) {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use std::time::{Duration, Instant};

    // `timeout` and some shells deliver one signal twice.
    const ECHO: Duration = Duration::from_millis(50);

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
        let mut first = None;
        for signal in &mut signals {
            RECEIVED.get_or_init(|| {
                if signal == SIGINT { Status::Interrupted } else { Status::Terminated }
            });
            cancel.cancel();
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO && signal == SIGINT {
                signal_hook::low_level::exit(Status::Interrupted as i32);
            }
        }
    });
}
