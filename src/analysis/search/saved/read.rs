//! Reads searches, and refuses any that contradicts itself.

use super::json::Value;
use super::{MARK, VERSION};
use crate::analysis::census::name_of;
use crate::analysis::search::Search;
use crate::analysis::search::findings::{Count, UNMEASURED_NOTE};
use crate::analysis::search::ids::Id;
use crate::analysis::verdict::{Analysis, Growth, Kind, Tally};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::format::open_text;
use crate::store::default_memory_limit;
use std::fmt::Display;
use std::io::Read;
use std::str::FromStr;
use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, SyntaxErrorKind};

/// Far more than any count has. Longer numbers would be slow to parse.
const MAX_DIGITS: usize = 100;

const KINDS: &[Kind] = &[
    Kind::StillLife,
    Kind::Oscillator,
    Kind::Spaceship,
    Kind::Gun,
    Kind::Puffer,
    Kind::Rake,
    Kind::Settles,
    Kind::Undecided,
];

impl Search {
    /// Reads what [`to_json`](Self::to_json) or `farlife search --json` wrote. If there are several
    /// results, one after another, it [merges](Self::merge) them. The input may be gzipped.
    ///
    /// # Errors
    ///
    /// Fails if there is no result, for one that is damaged or of a later format, and as `merge` does.
    pub fn read(input: impl Read) -> Result<Self> {
        let settings = ReaderSettings { allow_multiple_top_level: true, ..Default::default() };
        let text = open_text(input, None, default_memory_limit())?;
        let mut reader = JsonStreamReader::new_custom(text, settings);
        reader
            .peek()
            .map_err(|error| unread(error, "it is empty, so it holds no result of a search"))?;
        let cut_short = |error| unread(error, "the result of a search is cut short");
        let mut sum = Self::from_json(&Value::read(&mut reader).map_err(cut_short)?)?;
        let mut count = 1;
        while reader.has_next().map_err(cut_short)? {
            let saved = Value::read(&mut reader).map_err(cut_short)?;
            count += 1;
            (Self::from_json(&saved).and_then(|next| sum.merge(&next)))
                .map_err(|error| error.prefixed(&format!("result {count}: ")))?;
        }
        Ok(sum)
    }

    fn from_json(saved: &Value) -> Result<Self> {
        match saved[MARK] {
            Value::Number(VERSION) => {}
            Value::Number(_) => {
                return Err(Error::unsupported("this search was saved by a later release"));
            }
            _ => {
                return Err(Error::invalid(format!(
                    "it is not the result of a search: it has no `{MARK}`"
                )));
            }
        }
        let mut search =
            Self::new(text(saved, "rule")?.parse()?, text(saved, "symmetry")?.parse()?)?;
        for range in list(saved, "ranges")? {
            let (prefix, start) = (text(range, "prefix")?, number::<u64>(range, "from")?);
            let end =
                start.checked_add(number(range, "soups")?).ok_or_else(|| damaged("ranges"))?;
            search.ids.check_new(prefix, &(start..end))?;
            search.ids.add(&prefix.into(), start..end);
        }
        if search.soups() != number::<u64>(saved, "soups")? {
            return Err(Error::invalid(
                "the result is damaged: its `ranges` do not add up to its `soups`",
            ));
        }
        for object in list(saved, "census")? {
            let samples = list(object, "samples")?.iter().map(|id| search.id(id));
            let count = Count {
                copies: number(object, "count")?,
                samples: samples.collect::<Result<_>>()?,
            };
            let apgcode = text(object, "apgcode")?;
            if count.samples.is_empty() || search.findings.census.contains_key(apgcode) {
                return Err(damaged("census"));
            }
            search.findings.census.entry(apgcode.into()).or_default().add(count);
        }
        for soup in list(saved, "longest_lived")? {
            let id = search.id(&soup["id"])?;
            search.findings.add_lifespan(number(soup, "lifespan")?, id);
        }
        for soup in optional(saved, "unmeasured", list)?.unwrap_or_default() {
            let id = search.id(&soup["id"])?;
            search.findings.add_bound(number(soup, "settled_by")?, id);
        }
        for soup in list(saved, "unsettled")? {
            let (id, analysis) = (search.id(&soup["id"])?, search.analysis(soup)?);
            search.findings.unsettled.insert(id, analysis);
        }
        for note in optional(saved, "notes", list)?.unwrap_or_default() {
            search.findings.notes.insert(note.as_str().ok_or_else(|| damaged("notes"))?.into());
        }
        search.findings.notes.remove(UNMEASURED_NOTE);
        Ok(search)
    }

    fn id(&self, id: &Value) -> Result<Id> {
        let id = id.as_str().ok_or_else(|| damaged("id"))?;
        self.ids.find(id).ok_or_else(|| {
            Error::invalid(format!(
                "the result is damaged: the soup {} is not in its `ranges`",
                quoted(id)
            ))
        })
    }

    fn analysis(&self, soup: &Value) -> Result<Analysis> {
        let tally = |object: &Value| {
            let (apgcode, count) = (text(object, "apgcode")?, number(object, "count")?);
            Ok(Tally { apgcode: apgcode.into(), name: name_of(&self.rule, apgcode), count })
        };
        let tallies = |soup: &Value, key: &str| {
            list(soup, key)?.iter().map(tally).collect::<Result<Vec<_>>>()
        };
        let point =
            |soup: &Value, key: &str| Ok((number(&soup[key], "x")?, number(&soup[key], "y")?));
        let growths = [Growth::Bounded, Growth::Linear, Growth::Quadratic];
        let stop = |cause| if cause == "memory" { ErrorKind::Memory } else { ErrorKind::TimedOut };
        let period = optional(soup, "period", number)?;
        if period == Some(0u8.into()) {
            return Err(damaged("period"));
        }
        Ok(Analysis {
            kind: choice(soup, "kind", KINDS)?,
            period,
            displacement: optional(soup, "displacement", point)?,
            leaves: optional(soup, "leaves", tallies)?.unwrap_or_default(),
            debris: optional(soup, "debris", tallies)?,
            emits: optional(soup, "emits", tallies)?.unwrap_or_default(),
            growth: optional(soup, "growth", |soup, key| choice(soup, key, &growths))?,
            stopped_by: optional(soup, "stopped_by", text)?.map(stop),
            ..Analysis::default()
        })
    }
}

/// `at_end` is what to say if the text has ended.
fn unread(error: ReaderError, at_end: &str) -> Error {
    match error {
        ReaderError::IoError { error, .. } => Error::from_reader(error),
        ReaderError::SyntaxError(error) if error.kind == SyntaxErrorKind::IncompleteDocument => {
            Error::invalid(at_end)
        }
        _ => Error::invalid(format!("it is not the JSON result of a search: {error}")),
    }
}

fn damaged(key: &str) -> Error {
    Error::invalid(format!("the result is damaged: `{key}` is missing or malformed"))
}

fn text<'a>(object: &'a Value, key: &str) -> Result<&'a str> {
    object[key].as_str().ok_or_else(|| damaged(key))
}

fn list<'a>(object: &'a Value, key: &str) -> Result<&'a [Value]> {
    if let Value::List(items) = &object[key] { Ok(items) } else { Err(damaged(key)) }
}

fn number<T: FromStr>(object: &Value, key: &str) -> Result<T> {
    let digits = Some(text(object, key)?).filter(|digits| digits.len() <= MAX_DIGITS);
    digits.and_then(|digits| digits.parse().ok()).ok_or_else(|| damaged(key))
}

/// The one of `choices` that displays as the value of `key`.
fn choice<T: Copy + Display>(object: &Value, key: &str, choices: &[T]) -> Result<T> {
    let name = text(object, key)?;
    choices.iter().copied().find(|choice| choice.to_string() == name).ok_or_else(|| damaged(key))
}

fn optional<'a, T>(
    object: &'a Value,
    key: &str,
    read: impl FnOnce(&'a Value, &str) -> Result<T>,
) -> Result<Option<T>> {
    (!object[key].is_null()).then(|| read(object, key)).transpose()
}
