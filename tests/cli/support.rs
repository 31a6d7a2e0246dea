use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// A scratch folder to run commands in.
pub struct Folder(TempDir);

pub struct Done {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Done {
    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl From<std::process::Output> for Done {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `words` are the arguments, split at blanks.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_farlife"));
        command
            .args(words.split_whitespace())
            .current_dir(self.0.path())
            .env("TMPDIR", self.0.path());
        command
    }

    pub fn run(&self, words: &str) -> Done {
        self.pipe(words, "")
    }

    pub fn pipe(&self, words: &str, input: &str) -> Done {
        assert_cmd::Command::from_std(self.command(words))
            .write_stdin(input)
            .output()
            .unwrap()
            .into()
    }

    /// The one JSON object of a command that must succeed.
    pub fn json(&self, words: &str) -> Value {
        let done = self.run(&format!("{words} --json"));
        assert_eq!(done.status, 0, "{words}: {}", done.stderr);
        serde_json::from_str(&done.stdout).unwrap()
    }

    /// Checks that a command is refused, with a message that holds `cause`.
    pub fn refuses(&self, words: &str, cause: &str) {
        let done = self.run(words);
        assert_eq!((done.status, done.stdout.as_str()), (2, ""), "{words}: {}", done.stderr);
        assert!(done.stderr.contains(cause), "{words}: {}", done.stderr);
    }
}
