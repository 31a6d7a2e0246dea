//! `farlife play`, through a pipe and through a pseudo-terminal.
#![cfg(all(feature = "cli", unix))]

use assert_cmd::cargo::cargo_bin_cmd;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A glider on 50×29 cells.
fn board(live: &str) -> String {
    let rows = ["", "..x", "...x", ".xxx"].into_iter().chain([""; 25]);
    rows.map(|row| format!("{row:.<50}\n").replace('x', live)).collect()
}

/// Each frame's heading and rows.
fn frames(args: &str, input: &str) -> Vec<(String, String)> {
    let mut command = cargo_bin_cmd!("farlife");
    let output =
        command.args(["play", "--delay", "0"]).args(args.split(' ')).write_stdin(input).unwrap();
    let split = |frame: &str| {
        let (heading, rows) = frame.split_once('\n').unwrap();
        (heading.into(), format!("{}\n", rows.trim_end()))
    };
    String::from_utf8(output.stdout).unwrap().split("\n\n").map(split).collect()
}

fn emulator(columns: u16, rows: u16) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
}

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    first_modes: String,
    folder: TempDir,
}

impl Terminal {
    /// Runs a shell command in a folder that holds `board.life`; `$0` is the program.
    fn run(script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("board.life"), board("x")).unwrap();
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_modes = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_farlife")]);
        command.env("TERM", "xterm-256color");
        command.cwd(folder.path());
        let child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) =
            (pty.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (keyboard, parser) = (pty.master.take_writer().unwrap(), emulator(80, 24));
        Self { master: pty.master, child, keyboard, output, parser, first_modes, folder }
    }

    /// Types `keys`, and waits for the screen to show `text`.
    fn expect(&mut self, keys: &str, text: &str) -> String {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let deadline = Instant::now() + PATIENCE;
        loop {
            let rows: Vec<_> = self.parser.screen().rows(0, u16::MAX).collect();
            let screen = rows.join("\n");
            if screen.contains(text) {
                return screen;
            }
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) if Instant::now() < deadline => self.parser.process(&bytes),
                _ => panic!("no {text:?} in:\n{screen}"),
            }
        }
    }

    fn resize(&mut self, cols: u16, rows: u16) {
        self.parser = emulator(cols, rows);
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    /// Waits for the end, checks that the terminal is as it was, and gives the exit status.
    fn finish(&mut self, keys: &str) -> portable_pty::ExitStatus {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.parser.process(&bytes);
        }
        assert!(!self.parser.screen().alternate_screen() && !self.parser.screen().hide_cursor());
        assert_eq!(format!("{:?}", self.master.get_termios()), self.first_modes);
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

#[test]
fn the_glider_comes_round_its_board() {
    let shown = frames("- --wrap --step 2900 --frames 3", &board("x"));
    assert_eq!(shown.len(), 3);
    assert!(shown[2].0.starts_with("generation 5800  population 5"));
    assert_eq!(shown[0].1, board("O"));
    assert_ne!(shown[1].1, shown[0].1);
    assert_eq!(shown[2].1, shown[0].1);
}

#[test]
fn plain_frames_show_motion() {
    let shown = frames("glider -g 4 --step 4 --frames 2", "");
    assert_eq!(shown[0].0, "generation 4  population 5  corner 1,1  scale 1:1");
    assert_eq!(shown[0].1, ".O.\n..O\nOOO\n");
    assert_eq!(shown[1].1, "....\n..O.\n...O\n.OOO\n");
    let far = frames("gosper-gun -g 1e30 --frames 1 --size 20x10", "");
    assert!(far[0].1.lines().count() <= 10 && far[0].1.contains('O'));
}

#[test]
fn a_closed_pipe_ends_the_play_quietly() {
    let mut terminal =
        Terminal::run(r#"("$0" play glider --delay 0; echo status $? >&2) | head -1 >/dev/null"#);
    assert_eq!(terminal.expect("", "status 0").trim(), "status 0");
}

#[test]
fn keys_work_when_the_pattern_is_piped() {
    let mut terminal = Terminal::run(r#"cat board.life | "$0" play - --wrap --paused"#);
    let first =
        terminal.expect("", "generation 0  population 5  box 3×3  step 1  scale 1:1  paused");
    assert!(first.contains(&format!("┌{}┐", "─".repeat(50))) && first.contains('█'), "{first}");
    terminal.expect("nnn", "generation 3 ");
    terminal.expect("]]]n", "generation 11 ");
    terminal.expect("[b", "generation 7 ");
    let again = terminal.expect("g5800\r", "generation 5,800 ");
    assert!(first.lines().take(22).eq(again.lines().take(22)), "{again}");
    terminal.expect("b", "generation 5,796 ");
    terminal.expect("gsoon\r", "soon");
    terminal.expect("sout.rle\r", "saved generation 5,796");
    terminal.expect("sout.rle\r", "replace it?");
    let saved = farlife::Universe::load(terminal.folder.path().join("out.rle")).unwrap();
    assert_eq!(saved.population(), 5u8.into());
    terminal.expect("n?", "go to a generation");
    assert!(terminal.finish("q").success());
}

#[test]
fn the_view_pans_zooms_follows_and_resizes() {
    let mut terminal = Terminal::run(r#"exec "$0" play glider --paused --step 4e9"#);
    let has_cells = |screen: String| screen.contains(['▀', '▄', '█']);
    assert!(has_cells(terminal.expect("", "paused")));
    assert!(!has_cells(terminal.expect("llllll]", "step 8,")));
    assert!(has_cells(terminal.expect("z1000\r", "scale 1:2^1000")));
    assert!(has_cells(terminal.expect("f", "scale 1:1 ")));
    assert!(has_cells(terminal.expect("Fn", "generation 8,000,000,000")));
    for (columns, rows, status_row) in [(130, 40, 39), (40, 12, 9)] {
        terminal.resize(columns, rows);
        let screen = terminal.expect("", "scale 1:1");
        assert!(screen.lines().nth(status_row).unwrap().starts_with("gen"), "{screen}");
        assert!(has_cells(screen));
    }
    terminal.resize(1, 1);
    assert!(terminal.finish("?nq").success());
}

#[test]
fn the_status_shows_the_centre_and_the_view_goes_to_a_cell() {
    let mut terminal = Terminal::run(r#"exec "$0" play glider --paused"#);
    let cells = |screen: String| screen.lines().take(22).collect::<Vec<_>>().join("\n");
    let first = cells(terminal.expect("", "centre 1,1 "));
    terminal.expect("lk", "centre 11,-3 ");
    assert_eq!(cells(terminal.expect("c-1000, 2^10\r", "centre -1000,1024 ")).trim(), "");
    terminal.expect("c7\r", "two numbers");
    terminal.expect("g4e100\r", "generation 4.00e100");
    assert_eq!(cells(terminal.expect("c1e100+1,1e100+1\r", "centre 1.00e100,1.00e100 ")), first);
    terminal.expect("c", "0001 go to x,y");
    assert!(terminal.finish("\rq").success());
}

#[test]
fn a_full_status_rounds_its_numbers_and_keeps_the_centre() {
    let mut terminal = Terminal::run(r#"exec "$0" play gosper-gun --paused -g 9e14"#);
    terminal.expect("", "gen 9.00e14  pop 1.50e14");
    terminal.expect("", "centre 1.13e14,1.13e14  ? keys");
}

#[test]
fn a_step_without_end_leaves_the_keys_working() {
    let mut terminal = Terminal::run(r#"exec "$0" play acorn --rule B2/S --step 1e15"#);
    terminal.expect("", "esc gives up");
    terminal.expect("-", "scale 1:2");
    assert!(terminal.expect("\x1b", "paused").contains("generation 0 "));
    assert_eq!(terminal.finish("\x03").exit_code(), 130);
}

#[test]
fn running_out_of_memory_pauses() {
    let mut terminal = Terminal::run(r#"exec "$0" play acorn --rule B2/S --step 1e15 --memory 1M"#);
    terminal.expect("", "memory limit");
    terminal.expect("g2\r", "generation 2 ");
    assert!(terminal.finish("q").success());
}

#[test]
fn frames_end_the_play() {
    let mut terminal = Terminal::run(r#"exec "$0" play glider -g 10 --frames 5 --delay 0"#);
    assert!(terminal.finish("").success());
    terminal.expect("", "generation 14 ");
}

#[test]
fn signals_restore_the_terminal() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129), ("QUIT", 131)] {
        let mut terminal = Terminal::run(r#"exec "$0" play gosper-gun"#);
        terminal.expect("", "population");
        let kill = format!("kill -{signal} {}", terminal.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(terminal.finish("").exit_code(), status);
    }
}

/// A live cell over a dying one, and to their right another in the lower half of a character.
const TWO_STATES: &str = r"printf 'x = 3, y = 2, rule = /2/3\nA$B.A!' > two.rle";

#[test]
fn a_terminal_shows_the_colours_of_states() {
    use vt100::Color::{Idx, Rgb};
    let (red, yellow, grey) = (Rgb(255, 0, 0), Rgb(255, 255, 0), Rgb(48, 48, 48));
    for (command, colours) in [
        (r#"COLORTERM=truecolor "$0" render two.rle"#, [red, yellow, red, grey]),
        (r#"COLORTERM= "$0" render two.rle"#, [196, 226, 196, 236].map(Idx)),
        (r#"COLORTERM=24bit "$0" play two.rle --paused --crop 0,0,3,1"#, [red, yellow, red, grey]),
    ] {
        let mut terminal = Terminal::run(&format!("{TWO_STATES}; NO_COLOR= {command}"));
        terminal.expect("", "population 3");
        let screen = terminal.parser.screen();
        let cells = (0..22).flat_map(|y| (0..80).filter_map(move |x| screen.cell(y, x)));
        let drawn = cells.filter(|cell| ["▀", "▄"].contains(&cell.contents()));
        let found: Vec<_> = drawn.flat_map(|cell| [cell.fgcolor(), cell.bgcolor()]).collect();
        assert_eq!(found, colours, "{command}");
    }
}

#[test]
fn without_colour_states_are_letters() {
    let mut terminal =
        Terminal::run(&format!(r#"{TWO_STATES}; NO_COLOR=1 "$0" play two.rle --paused"#));
    terminal.expect("", ".B.A.");
    terminal.expect("m", "▀ ▀");
    terminal.expect("mm", ".B.A.");
    assert_eq!(frames("- --frames 1", "x = 3, y = 2, rule = /2/3\nA$B.A!")[0].1, "A..\nB.A\n");
}
