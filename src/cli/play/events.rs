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
    /// A signal that is to have its usual effect, once the terminal is restored.
    Signal(i32),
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
    use signal_hook::consts::*;

    let mut signals = signal_hook::iterator::Signals::new([
        SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU,
    ])?;
    let listen = move || {
        for signal in &mut signals {
            post.send(match signal {
                SIGINT => Event::Quit(Status::Interrupted),
                SIGTERM => Event::Quit(Status::Terminated),
                other => Event::Signal(other),
            });
        }
    };
    thread::Builder::new().spawn(listen).map(drop)
}

/// Ends or suspends the program, as `signal` would have.
pub fn obey(signal: i32) -> io::Result<()> {
    signal_hook::low_level::emulate_default_handler(signal)
}

/// What Ctrl-Z does outside raw mode.
pub fn suspend() {
    #[cfg(unix)]
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
}
