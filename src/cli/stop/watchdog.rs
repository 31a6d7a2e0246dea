//! The thread that cancels the engines after a signal, and ends a command that does not stop.

use super::deadline::{Cause, Deadline};
use super::signals;
use farlife::{Cancel, Output, Universe};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);

/// The time that a command has to end by itself, from the stop or from the end of the last [`Hold`].
const GRACE: Duration = Duration::from_millis(500);

/// `timeout` and some shells deliver one signal twice, within this time.
const ECHO: Duration = Duration::from_millis(50);

/// The last message may block on a pipe too, and is waited for this long.
const LAST_MESSAGE: Duration = Duration::from_millis(100);

const STACK_BYTES: usize = 64 << 10;

/// Cancelled by the first signal.
pub static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);

static DEADLINE: OnceLock<Deadline> = OnceLock::new();
static HOLDS: Mutex<Holds> = Mutex::new(Holds { count: 0, last_ended: None });

struct Holds {
    count: usize,
    last_ended: Option<Instant>,
}

fn holds() -> MutexGuard<'static, Holds> {
    HOLDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While one lives, only a second Ctrl-C ends the program by force.
///
/// It is for work that stops by itself and then saves or counts a result, and never waits on a pipe.
#[must_use]
pub struct Hold(());

pub fn hold() -> Hold {
    holds().count += 1;
    Hold(())
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = holds();
        holds.count -= 1;
        holds.last_ended = Some(Instant::now());
    }
}

/// Drops a universe whose report is still to be printed. Gigabytes can take longer than the grace.
pub fn free(universe: Universe) {
    let _hold = hold();
    drop(universe);
}

/// Makes `deadline` that of the whole command.
pub fn enforce(deadline: Deadline) -> Deadline {
    *DEADLINE.get_or_init(|| deadline)
}

pub fn command_deadline() -> Deadline {
    DEADLINE.get().copied().unwrap_or(Deadline::NEVER)
}

/// Catches signals from now on. `announce` tells the user of an ending by force.
pub fn start(announce: fn(Cause)) {
    // Without the thread, signals are better left to their usual effect.
    if thread::Builder::new().stack_size(STACK_BYTES).spawn(move || watch(announce)).is_ok() {
        signals::catch();
    }
}

fn watch(announce: fn(Cause)) {
    let (mut first_due, mut first_signal) = (None, None);
    loop {
        thread::sleep(TICK);
        let Err(cause) = command_deadline().check() else { continue };
        if let Cause::Signal(_) = cause {
            CANCEL.cancel();
            let is_repeated = first_signal.get_or_insert_with(Instant::now).elapsed() > ECHO;
            if signals::take_interrupt() && is_repeated {
                exit(Cause::Signal(signals::INTERRUPT), announce);
            }
        }
        let due = *first_due.get_or_insert_with(Instant::now);
        // The lock is kept to the end, so that no save begins.
        let holds = holds();
        if holds.count == 0 && due.max(holds.last_ended.unwrap_or(due)).elapsed() >= GRACE {
            exit(cause, announce);
        }
    }
}

fn exit(cause: Cause, announce: fn(Cause)) -> ! {
    Output::remove_temporary_files();
    let (done, announced) = mpsc::channel();
    let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        announce(cause);
        done.send(())
    });
    let _ = announced.recv_timeout(LAST_MESSAGE);
    signal_hook::low_level::exit(cause.exit_code().into())
}
