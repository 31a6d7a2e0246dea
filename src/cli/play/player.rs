//! The loop: take the keys, draw, step.

use super::camera::{Camera, Tracking};
use super::events::{self, Event, Events};
use super::prompt::Prompt;
use super::screen::{self, Screen};
use super::timeline::Timeline;
use super::{Play, scene, status};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::stop::Deadline;
use crate::cli::{console, numbers, terminal};
use farlife::pictures::small_board;
use farlife::{BigUint, Cancel, Control, Progress, Rect, Universe};
use std::time::{Duration, Instant};

/// A start that is reached within this time is the first thing drawn.
const FIRST_WAIT: Duration = Duration::from_millis(200);

/// A step says that it is at work once it has taken this long.
const SLOW: Duration = Duration::from_millis(400);

pub struct Player<'a> {
    args: &'a Play,
    pub timeline: Timeline,
    pub camera: Camera,
    pub step: BigUint,
    pub is_paused: bool,
    pub shows_help: bool,
    pub prompt: Option<Prompt>,
    /// Shown until the next key.
    pub notice: Option<String>,
    /// The rectangle to look at, until the user asks for the whole pattern.
    pub crop: Option<Rect>,
    /// Whether the goal is one that the user named, rather than the next frame.
    pub is_jumping: bool,
    /// When the last frame was reached.
    arrived: Instant,
    frames: u64,
    /// The time spent on the step in hand, and what was last said of it.
    effort: Duration,
    progress: Vec<String>,
}

pub fn play(args: &Play, universe: Universe, start: BigUint) -> Outcome {
    let mut player = Player::new(args, universe);
    player.jump(start);
    let first = player.timeline.work(&mut Control::new().time_limit(FIRST_WAIT));
    if first.map_err(Failure::stop)? {
        player.arrive();
    }
    let events = Events::new()?;
    // A signal from before now is no event.
    Deadline::NEVER.check()?;
    let mut screen = Screen::open()?;
    events.listen_for_keys()?;
    let status = player.run(&mut screen, &events)?;
    drop(screen);
    console::say(&status::facts(player.playback(), numbers::READABLE_DIGITS)[..3].join("  "))?;
    Ok(status)
}

/// The characters that the status leaves for the picture.
fn picture_size(screen: (u32, u32)) -> (u32, u32) {
    (screen.0, screen.1 - status::height(screen))
}

impl<'a> Player<'a> {
    fn new(args: &'a Play, universe: Universe) -> Self {
        let tracking = if args.follow { Tracking::Follow } else { Tracking::Fit };
        let mut player = Self {
            args,
            camera: Camera::new(
                universe.rule(),
                args.cells,
                tracking,
                picture_size(terminal::size()),
            ),
            timeline: Timeline::new(universe),
            step: args.step.clone(),
            is_paused: args.paused,
            shows_help: false,
            prompt: None,
            notice: None,
            crop: args.crop.crop.clone(),
            is_jumping: false,
            arrived: Instant::now(),
            frames: 0,
            effort: Duration::ZERO,
            progress: Vec::new(),
        };
        player.fit();
        player
    }

    fn run(&mut self, screen: &mut Screen, events: &Events) -> Outcome {
        let mut patience = Duration::ZERO;
        loop {
            let interruption = events.interruption();
            while let Some(event) = events.next(std::mem::take(&mut patience)) {
                if let Some(status) = self.handle(event, screen)? {
                    return Ok(status);
                }
            }
            if self.timeline.goal().is_none() {
                (self.effort, self.progress) = Default::default();
            }
            if self.wait().is_zero() && self.timeline.goal().is_none() {
                if self.args.frames.is_some_and(|frames| self.frames >= frames.get()) {
                    let last = self.compose(screen)?;
                    screen.show(last)?;
                    return Ok(Status::Done);
                }
                self.timeline.aim(self.timeline.generation() + &self.step);
            }
            let lines = self.compose(screen)?;
            screen.show(lines.clone())?;
            if self.timeline.goal().is_none() {
                patience = self.wait();
            } else if let Err(failure) = self.work(screen, &lines, &interruption) {
                if self.args.frames.is_some() {
                    return Err(failure);
                }
                (self.is_paused, self.notice) = (true, Some(failure.message));
            }
        }
    }

    /// The time until the next frame is due.
    fn wait(&self) -> Duration {
        if self.is_paused || self.prompt.is_some() {
            return Duration::MAX;
        }
        self.args.delay.saturating_sub(self.arrived.elapsed())
    }

    /// The status to end with, if the event ends the play.
    fn handle(&mut self, event: Event, screen: &mut Screen) -> Outcome<Option<Status>> {
        match event {
            Event::Key(key) => return Ok(self.press(key)),
            Event::Quit(status) => return Ok(Some(status)),
            Event::Lost(error) => return Err(Failure::from(error).about("the terminal")),
            Event::Resize => screen.forget(),
            Event::Suspend => {
                screen::give_back();
                events::sleep_until_resumed()?;
                screen.take()?;
            }
        }
        Ok(None)
    }

    /// Steps until the goal or an event. A slow step shows its progress over the top of `lines`.
    fn work(&mut self, screen: &mut Screen, lines: &[String], stop: &Cancel) -> Outcome<()> {
        let goal = self.timeline.goal().map(numbers::brief).unwrap_or_default();
        let (started, columns) = (Instant::now(), self.camera.characters.0);
        let show_progress = |progress: &Progress| {
            let (now, time) =
                (numbers::brief(&progress.generation), self.effort + progress.elapsed);
            if time >= SLOW && !self.shows_help {
                let text =
                    format!("working for {} s: at {now} of {goal}; esc gives up", time.as_secs());
                self.progress = status::notice(&text, columns);
                let mut lines = lines.to_vec();
                overlay(lines.iter_mut(), self.progress.clone());
                // The next frame reports a terminal that has failed.
                let _ = screen.show(lines);
            }
        };
        let outcome =
            self.timeline.work(&mut Control::new().cancelled_by(stop).on_progress(show_progress));
        self.effort += started.elapsed();
        if outcome.map_err(Failure::stop)? {
            self.arrive();
        }
        Ok(())
    }

    fn arrive(&mut self) {
        (self.arrived, self.frames) = (Instant::now(), self.frames + 1);
        if std::mem::take(&mut self.is_jumping) && self.camera.tracking != Tracking::Still {
            self.fit();
        }
    }

    pub fn jump(&mut self, generation: BigUint) {
        self.timeline.aim(generation);
        self.is_jumping = true;
    }

    /// What the camera keeps in view, if there is anything.
    fn subject(&self) -> Option<Rect> {
        let edges = self.crop.clone().or_else(|| small_board(self.timeline.universe.rule()));
        edges.or_else(|| self.timeline.bounds.clone())
    }

    pub fn fit(&mut self) {
        if let Some(cells) = self.subject() {
            self.camera.fit(&cells);
        }
    }

    /// Every row of the screen.
    fn compose(&mut self, screen: &mut Screen) -> Outcome<Vec<String>> {
        let size = terminal::size();
        if self.camera.characters != picture_size(size) {
            self.camera.characters = picture_size(size);
            self.progress.clear();
            screen.forget();
            if self.camera.tracking == Tracking::Fit {
                self.fit();
            }
        }
        let follows = self.camera.tracking == Tracking::Follow;
        if let Some(cells) = if follows { self.timeline.bounds.clone() } else { self.subject() } {
            self.camera.track(&cells);
        }
        let mut lines = scene::lines(&mut self.timeline, &self.camera)?;
        overlay(lines.iter_mut(), self.progress.clone());
        if self.shows_help {
            overlay(lines.iter_mut(), status::help(size.0));
        }
        if let Some(text) = self.prompt.as_ref().map(Prompt::text).or_else(|| self.notice.clone()) {
            overlay(lines.iter_mut().rev(), status::notice(&text, size.0).into_iter().rev());
        }
        lines.extend(status::lines(self.playback(), size));
        Ok(lines)
    }

    fn playback(&self) -> status::Playback<'_> {
        let Self { timeline, camera, step, is_paused, .. } = self;
        status::Playback { timeline, camera, step, is_paused: *is_paused }
    }
}

fn overlay<'a>(rows: impl Iterator<Item = &'a mut String>, with: impl IntoIterator<Item = String>) {
    rows.zip(with).for_each(|(row, line)| *row = line);
}
