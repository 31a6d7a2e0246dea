//! The colours and names of a rule's states.

use super::family::Family;

const BACKGROUND: Colour = [48, 48, 48];
const RED: Colour = [255, 0, 0];
const YELLOW: Colour = [255, 255, 0];

pub(super) type Colour = [u8; 3];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    State(u8, Colour),
    /// From state 1 to the last.
    Gradient(Colour, Colour),
}

/// In both lists, later entries win.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Appearance {
    pub paints: Vec<Paint>,
    pub names: Vec<(u8, String)>,
}

impl Appearance {
    /// From the colour, as 0xRRGGBB, and the name of each state in turn.
    pub fn of(states: impl IntoIterator<Item = (u32, impl Into<String>)>) -> Self {
        let describe = |(state, (colour, name)): (u8, (u32, _))| {
            let [_, colour @ ..] = colour.to_be_bytes();
            (Paint::State(state, colour), (state, Into::into(name)))
        };
        let (paints, names) = (0..=u8::MAX).zip(states).map(describe).unzip();
        Self { paints, names }
    }

    /// Takes the colours of `other` if it has none, and likewise the names.
    pub fn fall_back_on(&mut self, other: Self) {
        if self.paints.is_empty() {
            self.paints = other.paints;
        }
        if self.names.is_empty() {
            self.names = other.names;
        }
    }

    pub fn name(&self, state: u8) -> Option<&str> {
        self.names.iter().rfind(|(named, _)| *named == state).map(|(_, name)| name.as_str())
    }

    pub fn colours(&self, family: &Family) -> Option<Vec<Colour>> {
        let states = family.states();
        if states == 2 && self.paints.is_empty() {
            return None;
        }
        let default = match family {
            Family::LargerThanLife(_) => Paint::Gradient(YELLOW, RED),
            _ => Paint::Gradient(RED, YELLOW),
        };
        let mut colours = vec![BACKGROUND; states];
        for &paint in [default].iter().chain(&self.paints) {
            match paint {
                Paint::State(state, _) if usize::from(state) >= states => {}
                Paint::State(state, colour) => colours[usize::from(state)] = colour,
                Paint::Gradient(from, to) => spread(from, to, &mut colours[1..]),
            }
        }
        Some(colours)
    }
}

fn spread(from: Colour, to: Colour, colours: &mut [Colour]) {
    let steps = (colours.len() - 1).max(1);
    for (step, colour) in colours.iter_mut().enumerate() {
        let mix = |i: usize| usize::from(from[i]) * (steps - step) + usize::from(to[i]) * step;
        *colour = [0, 1, 2].map(|i| ((mix(i) + steps / 2) / steps) as u8);
    }
}
