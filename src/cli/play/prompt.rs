//! The questions that some keys ask.

pub enum Question {
    Generation,
    Zoom,
    File,
    Replace(String),
}

pub struct Prompt {
    pub question: Question,
    pub answer: String,
}

impl Prompt {
    pub fn text(&self) -> String {
        let question = match &self.question {
            Question::Generation => "go to generation: ",
            Question::Zoom => "cells a dot: 2^",
            Question::File => "save as (.rle, .mc, .cells, .lif): ",
            Question::Replace(file) => &format!("{file} exists; replace it? (y/n) "),
        };
        format!("{question}{}_", self.answer)
    }
}
