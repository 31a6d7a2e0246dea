//! From an argument to the place that it names.

use super::{Input, Moves, Place};
use crate::archive::{Archive, is_archive};
use crate::error::{Error, Result, quoted};
use crate::format::{is_apgcode, is_pattern_text};
use crate::universe::builtin_patterns;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::sync::Arc;

impl Input {
    /// Finds what `argument` names. Only a zip's directory is read.
    ///
    /// # Errors
    ///
    /// If it names nothing, if a move is malformed, or if it names a member of a damaged zip.
    pub fn new(argument: impl AsRef<OsStr>) -> Result<Self> {
        let argument = argument.as_ref();
        let bytes = argument.as_encoded_bytes();
        let with_moves = |place, end: usize| {
            let moves = Moves::parse(&String::from_utf8_lossy(&bytes[end..]))?;
            Ok(Self { base: start_of(argument, end), place, moves })
        };
        // A name may have an `@` of its own, so the longest that exists is taken.
        let mut refusal = None;
        for end in [bytes.len()].into_iter().chain(memchr::memrchr_iter(b'@', bytes)) {
            match named(&start_of(argument, end)) {
                Ok(Some(place)) => return with_moves(place, end),
                Ok(None) => {}
                Err(error) => refusal = Some(error),
            }
        }
        let end = end_of_text(bytes);
        if is_pattern_text(&bytes[..end]) {
            return with_moves(Place::Text(bytes[..end].into()), end);
        }
        Err(refusal.unwrap_or_else(|| match Path::new(argument).metadata() {
            Err(error) if error.kind() != io::ErrorKind::NotFound => error.into(),
            _ => not_found("no such file or built-in pattern".into()),
        }))
    }

    /// A built-in name, an apgcode or the text of a pattern, with any moves. It never names a file.
    ///
    /// # Errors
    ///
    /// If it is none of those, or a move is malformed.
    pub fn literal(argument: &str) -> Result<Self> {
        let (base, moves) = argument.split_at(end_of_text(argument.as_bytes()));
        let text = stand_in(base.trim()).or(is_pattern_text(base.as_bytes()).then_some(base));
        let text = text.ok_or_else(|| {
            let start = quoted(base);
            Error::invalid(format!(
                "{start} is not a built-in name, an apgcode or the text of a pattern"
            ))
        })?;
        let place = Place::Text(text.as_bytes().into());
        Ok(Self { base: base.into(), place, moves: Moves::parse(moves)? })
    }
}

fn not_found(message: String) -> Error {
    io::Error::new(io::ErrorKind::NotFound, message).into()
}

/// The first `length` bytes of `text`, which end before an ASCII character or at its end.
fn start_of(text: &OsStr, length: usize) -> OsString {
    let bytes = &text.as_encoded_bytes()[..length];
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    if length == text.len() { text.into() } else { (*String::from_utf8_lossy(bytes)).into() }
}

/// Where the moves start after a pattern's text, whose comments and rule file may have an `@` too.
fn end_of_text(text: &[u8]) -> usize {
    let tail = memchr::memrchr2(b'\n', b'!', text).unwrap_or(0);
    memchr::memchr(b'@', &text[tail..]).map_or(text.len(), |at| tail + at)
}

/// The text that a built-in name or an apgcode stands for.
fn stand_in(name: &str) -> Option<&str> {
    let builtin = builtin_patterns().find(|(known, _)| name.eq_ignore_ascii_case(known));
    let is_code = is_apgcode(name) && !name.contains(['.', '/', '@', ':', '#']);
    builtin.map(|(_, text)| text).or(is_code.then_some(name))
}

/// The place that a name without moves stands for, unless it is a pattern's text or nothing.
fn named(name: &OsStr) -> Result<Option<Place>> {
    let (path, text) = (Path::new(name), name.to_string_lossy());
    if name == "-" {
        return Ok(Some(Place::StandardInput));
    }
    match (path.metadata(), stand_in(&text)) {
        (Ok(file), _) if !file.is_dir() => Ok(Some(Place::Path(path.into()))),
        (_, Some(text)) => Ok(Some(Place::Text(text.as_bytes().into()))),
        (Ok(_), None) => Ok(Some(Place::Path(path.into()))),
        (Err(_), None) => match in_archive(name) {
            Ok(Some(place)) => Ok(Some(place)),
            missing => numbered(name)?.map_or(missing, |place| Ok(Some(place))),
        },
    }
}

/// `archive.zip:member`. Either name may have a colon of its own, as after a drive's letter.
fn in_archive(name: &OsStr) -> Result<Option<Place>> {
    let bytes = name.as_encoded_bytes();
    let mut splits = memchr::memchr_iter(b':', bytes).map(|at| (start_of(name, at), at));
    let Some((path, colon)) = splits.find(|(path, _)| is_archive(path.as_ref())) else {
        return Ok(None);
    };
    let archive = Archive::open(path.as_ref())?;
    let inner = String::from_utf8_lossy(&bytes[colon + 1..]);
    match archive.member(&inner) {
        Some(member) => Ok(Some(Place::Member(member))),
        None if archive.members(&inner).next().is_some() => {
            Ok(Some(Place::FolderInArchive(archive, inner.into())))
        }
        None => Err(not_found(format!("the zip has no member {}", quoted(&*inner)))),
    }
}

/// `FILE#2`
fn numbered(name: &OsStr) -> Result<Option<Place>> {
    let bytes = name.as_encoded_bytes();
    let Some(hash) = memchr::memrchr(b'#', bytes) else { return Ok(None) };
    let Ok(number) = String::from_utf8_lossy(&bytes[hash + 1..]).parse() else { return Ok(None) };
    let whole = start_of(name, hash);
    let whole = match Path::new(&whole).exists() || whole == "-" {
        true => named(&whole)?,
        false => in_archive(&whole)?,
    };
    match whole {
        Some(_) if number == 0 => Err(Error::invalid("a file's patterns are counted from #1")),
        whole => Ok(whole.map(|whole| Place::Numbered(Arc::new(whole), number))),
    }
}
