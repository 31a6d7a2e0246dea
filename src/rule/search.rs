//! Where the definition of a named rule is looked for.

use super::appearance::Appearance;
use super::builder::Budget;
use super::builtin;
use super::family::Family;
use super::file::{Kind, RuleFile, as_saved};
use super::folders;
use crate::archive::Member;
use crate::error::{Result, printable, quoted};
use std::{path::PathBuf, sync::Arc};

#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    /// The text of the rule files that came inside a pattern, and the line on which it starts.
    pub embedded: Option<(String, u64)>,
    /// The caller's folders and then the pattern's own, which come before the usual ones.
    pub folders: Vec<PathBuf>,
    /// The pattern, if it is in a zip. That and its folder come next.
    pub member: Option<Member>,
    /// The memory that compiling a table may take, if not 1 GiB.
    pub memory_limit: Option<usize>,
}

/// What the places searched so far have given.
#[derive(Default)]
pub(super) struct Found {
    /// The canonical name and the rule.
    pub definition: Option<(String, Family)>,
    pub appearance: Appearance,
    pub embedded_text: Option<String>,
    /// Every file that was read, wherever it was, as text that a pattern can carry.
    pub sources: Option<String>,
}

enum Place<'a> {
    Embedded(&'a str, u64),
    Folder(PathBuf),
    Archive(&'a Member),
    BuiltIn,
}

impl Search {
    fn places(&self) -> Vec<Place<'_>> {
        let embedded = self.embedded.iter().map(|(text, line)| Place::Embedded(text, *line));
        let zip = self.member.iter().flat_map(|member| {
            let folder =
                member.archive().path().parent().map(|folder| Place::Folder(folder.into()));
            [Place::Archive(member)].into_iter().chain(folder)
        });
        let places = (embedded.chain(self.folders.iter().cloned().map(Place::Folder)).chain(zip))
            .chain(folders::from_environment().into_iter().map(Place::Folder))
            .chain([Place::BuiltIn]);
        places.chain(folders::of_golly().into_iter().map(Place::Folder)).collect()
    }

    /// `stem` is what the files of the rule `name` are called.
    pub(super) fn look_up(&self, name: &str, stem: &str) -> Result<Found> {
        let (places, mut found) = (self.places(), Found::default());
        let budget = &mut Budget::new(self.memory_limit);
        for place in &places {
            if let Place::BuiltIn = place
                && let Some((name, family, appearance)) = builtin::find(name, budget)?
            {
                found.definition = Some((name.into(), family));
                found.appearance.fall_back_on(appearance);
            }
            for kind in [Kind::Rule, Kind::Table, Kind::Tree] {
                if found.definition.is_none() {
                    let tree = found
                        .read(place, stem, kind, budget, |file, budget| file.compile(budget))?
                        .flatten();
                    found.definition = tree.map(|tree| (name.into(), Family::Tree(Arc::new(tree))));
                }
            }
            if found.definition.is_some() {
                break;
            }
        }
        if let (Some(_), Some((family, _))) = (&found.definition, stem.rsplit_once('-')) {
            let shared = format!("{family}-shared");
            for place in &places {
                if found.appearance.paints.is_empty() {
                    found.read(place, &shared, Kind::Rule, budget, |_, _| Ok(()))?;
                }
            }
        }
        Ok(found)
    }

    /// Says where no definition was found, and what to do about it.
    pub(super) fn describe(&self, stem: &str) -> String {
        let (mut folders, mut carried) = (Vec::new(), String::new());
        for place in self.places() {
            match place {
                Place::Folder(folder) if folder.as_os_str().is_empty() => folders.push(".".into()),
                Place::Folder(folder) => folders.push(printable(&folder.to_string_lossy())),
                Place::Embedded(text, line) => {
                    if let Some((name, _)) = RuleFile::split(text, line).first() {
                        carried = format!(" (the pattern carries {})", quoted(name));
                    }
                }
                Place::Archive(member) => {
                    folders.push(printable(&member.archive().path().to_string_lossy()));
                }
                Place::BuiltIn => {}
            }
        }
        format!(
            "no {}.rule with a @TABLE or @TREE is in {}{carried}; name its folder with --rules or FARLIFE_RULES",
            printable(stem),
            folders.join(", ")
        )
    }
}

impl Found {
    /// If `place` has the file, takes its colours and names, and returns what `then` makes of it.
    fn read<T>(
        &mut self,
        place: &Place,
        stem: &str,
        kind: Kind,
        budget: &mut Budget,
        then: impl for<'a> Fn(RuleFile<'a>, &mut Budget) -> Result<T>,
    ) -> Result<Option<T>> {
        match place {
            Place::Embedded(text, line) if kind == Kind::Rule => {
                let text = as_saved(text);
                let Some(file) = self.carry(&text, *line, stem) else { return Ok(None) };
                self.take(file, stem);
                then(file, budget).map(Some)
            }
            Place::Folder(folder) => {
                let path = folder.join(format!("{stem}.{}", kind.extension()));
                let mut read = || {
                    let Some(text) = folders::read(&path, budget)? else { return Ok(None) };
                    let file = RuleFile { kind, text: &as_saved(&text), first_line: 1 };
                    self.take(file, stem);
                    then(file, budget).map(Some)
                };
                read().map_err(|error| error.in_file(&path))
            }
            Place::Archive(pattern) => {
                let Some(member) = pattern.nearest(&format!("{stem}.{}", kind.extension())) else {
                    return Ok(None);
                };
                let mut read = || {
                    let text = as_saved(&folders::read_member(&member, budget)?);
                    // A result that is saved outside the zip would not find its rule again.
                    self.carry(&text, 1, stem);
                    let file = RuleFile { kind, text: &text, first_line: 1 };
                    self.take(file, stem);
                    then(file, budget).map(Some)
                };
                read().map_err(|error| error.in_file(&member.path()))
            }
            _ => Ok(None),
        }
    }

    /// Takes the colours, the names and the text of a file.
    fn take(&mut self, file: RuleFile, stem: &str) {
        self.appearance.fall_back_on(file.appearance());
        let (sources, heading) = (self.sources.get_or_insert_default(), format!("@RULE {stem}\n"));
        // One file may have the colours and another the table, but a pattern carries one for each name.
        if !sources.contains(&heading) {
            sources.push_str(&heading);
        }
        file.copy_sections(sources);
    }

    /// The rule file for `stem` among those in `text`, which is then saved with the pattern.
    fn carry<'a>(&mut self, text: &'a str, line: u64, stem: &str) -> Option<RuleFile<'a>> {
        let is_it = |name| folders::stem(name).as_deref() == Some(stem);
        let (_, file) = RuleFile::split(text, line).into_iter().find(|(name, _)| is_it(name))?;
        self.embedded_text.get_or_insert_default().extend([file.text.trim(), "\n"]);
        Some(file)
    }
}
