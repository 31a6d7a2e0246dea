//! Keys and signals. Each interrupts the step in hand, so that none waits for it.

use crate::cli::failure::Status;
use crossterm::event::{self, KeyEvent, KeyEventKind};
use farlife::Cancel;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::{thread, time::Duration};

pub enum Event {
    Key(KeyEvent),
    Resize,
    Quit(Status),
    /// The program is to be suspended, once the terminal is restored.
    Suspend,
    Lost(io::Error),
}

#[derive(Clone)]
struct Post {
    sender: Sender<Event>,
    step: Arc<Mutex<Cancel>>,
}

impl Post {
    fn send(&self, event: Event) {
        // Nobody listens once the player has ended.
        let _ = self.sender.send(event);
        self.step.lock().unwrap_or_else(PoisonError::into_inner).cancel();
    }
}

pub struct Events {
    receiver: Receiver<Event>,
    post: Post,
}

impl Events {
    /// From now on, signals are events.
    pub fn new() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let post = Post { sender, step: Arc::default() };
        #[cfg(unix)]
        listen_for_signals(post.clone())?;
        Ok(Self { receiver, post })
    }

    /// Reads the terminal itself, so that keys work when standard input is a pipe.
    pub fn listen_for_keys(&self) -> io::Result<()> {
        let post = self.post.clone();
        let listen = move || {
            loop {
                match event::read() {
                    Ok(event::Event::Key(key)) if key.kind != KeyEventKind::Release => {
                        post.send(Event::Key(key));
                    }
                    Ok(event::Event::Resize(..)) => post.send(Event::Resize),
                    Ok(_) => {}
                    Err(error) => return post.send(Event::Lost(error)),
                }
            }
        };
        thread::Builder::new().spawn(listen).map(drop)
    }

    /// A handle that the next event cancels. Earlier events may still be waiting.
    pub fn interruption(&self) -> Cancel {
        let cancel = Cancel::new();
        *self.post.step.lock().unwrap_or_else(PoisonError::into_inner) = cancel.clone();
        cancel
    }

    pub fn next(&self, patience: Duration) -> Option<Event> {
        self.receiver.recv_timeout(patience).ok()
    }
}

#[cfg(unix)]
fn listen_for_signals(post: Post) -> io::Result<()> {
    use signal_hook::consts::SIGTSTP;

    let ending = crate::cli::stop::signals::CAUGHT.iter();
    let mut signals = signal_hook::iterator::Signals::new(ending.chain(&[SIGTSTP]))?;
    let listen = move || {
        for signal in &mut signals {
            post.send(match signal {
                SIGTSTP => Event::Suspend,
                _ => Event::Quit(Status::Signal(signal as u8)),
            });
        }
    };
    thread::Builder::new().spawn(listen).map(drop)
}

/// Suspends the program, as SIGTSTP would have.
pub fn sleep_until_resumed() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
    Ok(())
}

/// What Ctrl-Z does outside raw mode.
pub fn suspend() {
    #[cfg(unix)]
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
}
