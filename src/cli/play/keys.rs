//! What each key does.

use super::camera::Tracking;
use super::events;
use super::player::Player;
use super::prompt::{Prompt, Question, parse_cell};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::numbers::brief;
use crate::cli::{paths, stop};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use farlife::{BigUint, Universe, max_generation, parse_count};
use std::path::Path;

/// The levels that `<` and `>` zoom by.
const ZOOM_LEAP: u32 = 10;

impl Player<'_> {
    /// The status to end with, if the key ends the play.
    pub fn press(&mut self, key: KeyEvent) -> Option<Status> {
        use KeyCode::{Char, Down, Enter, Esc, Left, Right, Up};

        self.notice = None;
        let code = match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (Char('c'), true) => return Some(Status::INTERRUPTED),
            (Char('z'), true) => {
                events::suspend();
                return None;
            }
            // A line feed arrives as Ctrl-J, and some terminals send Ctrl-H for backspace.
            (Char('j'), true) => Enter,
            (Char('h'), true) => KeyCode::Backspace,
            (Char(_), true) => return None,
            (code, _) => code,
        };
        if let Some(prompt) = self.prompt.take() {
            self.type_into(prompt, code);
            return None;
        }
        let (showed_help, zoom) = (std::mem::take(&mut self.shows_help), self.camera.zoom);
        match code {
            Char('q' | 'Q') => return Some(Status::Done),
            Char('?') => self.shows_help = !showed_help,
            Esc if showed_help => {}
            Esc => {
                (self.is_paused, self.is_jumping) = (true, false);
                self.timeline.abandon();
            }
            Char(' ' | 'p') if self.is_paused => self.is_paused = false,
            Char(' ' | 'p') => self.pause(),
            Char('n' | '.') | Enter => self.step_by_hand(|from, step| from + step),
            Char('b' | ',') => self.step_by_hand(|from, step| from - step.min(from)),
            Char(']') if &self.step << 1 <= max_generation() => self.set_step(&self.step << 1),
            Char('[') if self.step.bits() > 1 => self.set_step(&self.step >> 1),
            Left | Char('h') => self.camera.pan(-1, 0),
            Right | Char('l') => self.camera.pan(1, 0),
            Up | Char('k') => self.camera.pan(0, -1),
            Down | Char('j') => self.camera.pan(0, 1),
            Char('+' | '=') => self.camera.set_zoom(zoom.saturating_sub(1)),
            Char('-' | '_') => self.camera.set_zoom(zoom + 1),
            Char('>') => self.camera.set_zoom(zoom.saturating_sub(ZOOM_LEAP)),
            Char('<') => self.camera.set_zoom(zoom + ZOOM_LEAP),
            Char('f') => {
                (self.crop, self.camera.tracking) = (None, Tracking::Fit);
                self.fit();
            }
            Char('F') if self.camera.tracking == Tracking::Follow => {
                self.camera.tracking = Tracking::Still;
            }
            Char('F') => self.camera.tracking = Tracking::Follow,
            Char('m') => self.camera.switch_glyphs(),
            Char('z') => self.ask(Question::Zoom),
            Char('g') => self.ask(Question::Generation),
            Char('c') => self.ask(Question::Centre(self.camera.centre().clone())),
            Char('s') => {
                // What is saved must be what is on show now.
                self.drop_next_frame();
                self.ask(Question::File);
            }
            _ => {}
        }
        None
    }

    fn pause(&mut self) {
        self.drop_next_frame();
        self.is_paused = true;
    }

    /// Gives up a step that the play began by itself.
    fn drop_next_frame(&mut self) {
        if !self.is_paused && !self.is_jumping {
            self.timeline.abandon();
        }
    }

    /// Keys that come faster than steps add up.
    fn step_by_hand(&mut self, goal: impl Fn(&BigUint, &BigUint) -> BigUint) {
        self.pause();
        let from = self.timeline.goal().unwrap_or(self.timeline.generation());
        self.timeline.aim(goal(from, &self.step));
    }

    fn set_step(&mut self, step: BigUint) {
        self.drop_next_frame();
        self.step = step;
    }

    fn ask(&mut self, question: Question) {
        self.prompt = Some(Prompt { question, answer: String::new() });
    }

    fn type_into(&mut self, mut prompt: Prompt, code: KeyCode) {
        let outcome = match (&prompt.question, code) {
            (Question::Replace(file), KeyCode::Char('y' | 'Y')) => self.save(file),
            (Question::Replace(_), _) | (_, KeyCode::Esc) => Ok(()),
            (question, KeyCode::Enter) => self.answer(question, prompt.answer.trim()),
            _ => {
                if code == KeyCode::Backspace {
                    prompt.answer.pop();
                }
                prompt.answer.extend(code.as_char());
                self.prompt = Some(prompt);
                Ok(())
            }
        };
        if let Err(failure) = outcome {
            self.notice = Some(failure.message);
        }
    }

    fn answer(&mut self, question: &Question, answer: &str) -> Outcome<()> {
        match question {
            _ if answer.is_empty() => {}
            Question::Generation => {
                let generation = parse_count(answer)?;
                if generation < *self.timeline.earliest() {
                    let earliest = brief(self.timeline.earliest());
                    return Err(Failure::new(format!(
                        "the earliest generation known is {earliest}"
                    )));
                }
                self.pause();
                self.jump(generation);
            }
            Question::Centre(_) => self.camera.go_to(parse_cell(answer)?),
            Question::Zoom => {
                let most = Universe::MAX_ZOOM;
                let zoom = answer.parse().ok().filter(|&zoom| zoom <= most);
                let wrong = || Failure::new(format!("the power is a number from 0 to {most}"));
                self.camera.set_zoom(zoom.ok_or_else(wrong)?);
            }
            _ if Path::new(answer).exists() => self.ask(Question::Replace(answer.into())),
            _ => self.save(answer)?,
        }
        Ok(())
    }

    fn save(&mut self, file: &str) -> Outcome<()> {
        let _hold = (!paths::is_stream(Path::new(file))).then(stop::hold);
        let mut remarks = self.timeline.universe.save(file)?;
        remarks
            .insert(0, format!("saved generation {} to {file}", brief(self.timeline.generation())));
        self.notice = Some(remarks.join("; "));
        Ok(())
    }
}
