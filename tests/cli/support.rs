use serde_json::Value;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// A run that would take for ever.
pub const ENDLESS: &str = "run gosper-gun --until 1e15 --engine naive --json";

/// Only a test that fails waits this long.
const PATIENCE_IN_MILLISECONDS: u32 = 60_000;

fn comes_true(mut condition: impl FnMut() -> bool) -> bool {
    (0..PATIENCE_IN_MILLISECONDS).any(|_| {
        condition() || {
            std::thread::sleep(Duration::from_millis(1));
            false
        }
    })
}

#[track_caller]
pub fn wait_for(condition: impl FnMut() -> bool) {
    assert!(comes_true(condition));
}

/// Waits for `child` to end by itself, and only then reads its output or closes its input.
#[track_caller]
pub fn finish(mut child: Child) -> Done {
    let has_ended = comes_true(|| child.try_wait().unwrap().is_some());
    child.kill().unwrap();
    assert!(has_ended, "it did not end");
    child.wait_with_output().unwrap().into()
}

#[cfg(unix)]
pub fn send(signal: i32, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn spawn(mut command: Command) -> Child {
    // A child inherits an ignored signal, as under `nohup cargo test`, but never a handler.
    #[cfg(unix)]
    {
        static HANDLED: std::sync::Once = std::sync::Once::new();
        HANDLED.call_once(|| {
            for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT] {
                let always = std::sync::Arc::new(true.into());
                signal_hook::flag::register_conditional_default(signal, always).unwrap();
            }
        });
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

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

    /// The names of all its files, hidden ones too, in order.
    pub fn names(&self) -> Vec<String> {
        let files = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Starts a command with a pipe for each of its streams.
    pub fn start(&self, words: &str) -> Child {
        spawn(self.command(words))
    }

    /// As [`Self::start`], for a shell script in which `$0` is the program.
    #[cfg(unix)]
    pub fn start_shell(&self, script: &str) -> Child {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_farlife")]);
        shell.current_dir(self.0.path()).env("TMPDIR", self.0.path());
        spawn(shell)
    }

    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Done {
        self.start_shell(script).wait_with_output().unwrap().into()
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
