//! Reads macrocell files, with pictures or 2×2 blocks of states as their leaves.

use super::PICTURE_LEVEL;
use crate::error::{Error, Result, quoted};
use crate::format::reader::Reader;
use crate::format::sniff::is_fence;
use crate::format::source::{Source, trim};
use crate::geometry::{BLOCK_LEVEL, LEAF_LEVEL, Level, Point, Quad};
use crate::leaf::Leaf;
use crate::store::{Full, Id, Store};
use crate::tree::{Tree, check_level};

/// Nodes are interned this many at a time, level by level, so that their cache misses overlap.
const BATCH: usize = 4096;

const BYTES_PER_NODE: usize = 11;

/// The nodes of the file, by their numbers; number 0 is the empty square.
struct Nodes {
    /// Below the leaf level, cells with a row in each byte; from there up, an id.
    values: Vec<u64>,
    levels: Vec<u16>,
    is_used: Vec<bool>,
    /// The level, number and children of the nodes that have no id yet.
    waiting: Vec<(Level, usize, Quad<usize>)>,
}

impl Nodes {
    fn push(&mut self, level: Level, value: u64) {
        self.values.push(value);
        self.levels.push(level as u16);
        self.is_used.push(false);
    }

    fn add(&mut self, line: &[u8], reader: &mut Reader) -> Result<()> {
        let [level, nw, ne, sw, se] = five_numbers(line).ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a macrocell node, which is a level and four numbers",
                quoted(line)
            ))
        })?;
        let level = Level::try_from(level).unwrap_or(Level::MAX);
        check_level(level)?;
        let children = [nw, ne, sw, se].map(|child| child as usize);
        let mut small = [0; 4];
        for (value, child) in small.iter_mut().zip(children) {
            match (level, self.levels.get(child)) {
                (0, _) => return Err(Error::invalid("a node has level 0")),
                (1, _) => *value = reader.is_live(child as u64)?.into(),
                (_, None) => {
                    return Err(Error::invalid(format!(
                        "node {} refers to node {child}, which does not come before it",
                        self.levels.len()
                    )));
                }
                (_, Some(&below)) if child != 0 && Level::from(below) != level - 1 => {
                    return Err(Error::invalid(format!(
                        "a node of level {level} has node {child}, of level {below}, as a child"
                    )));
                }
                (..LEAF_LEVEL, _) => (*value, self.is_used[child]) = (self.values[child], true),
                _ => self.is_used[child] = true,
            }
        }
        if level >= LEAF_LEVEL {
            self.waiting.push((level, self.values.len(), children));
        }
        let half = 1 << (level.min(PICTURE_LEVEL) - 1);
        self.push(
            level,
            small[0] | small[1] << half | small[2] << (8 * half) | small[3] << (9 * half),
        );
        if self.waiting.len() == BATCH {
            reader.build(|store| self.intern_waiting(store))?;
        }
        Ok(())
    }

    fn intern_waiting(&mut self, store: &mut Store) -> Result<(), Full> {
        self.waiting.sort_by_key(|&(level, ..)| level);
        let mut ids = Vec::new();
        for batch in self.waiting.chunk_by(|a, b| a.0 == b.0).flat_map(|level| level.chunks(512)) {
            let values =
                batch.iter().map(|(.., children)| children.map(|child| self.values[child]));
            if batch[0].0 == LEAF_LEVEL {
                store.add_leaves(&values.map(Leaf::from_quarters).collect::<Vec<_>>(), &mut ids)?;
            } else {
                store.join_all(
                    &values.map(|quad| quad.map(|id| Id::from_bits(id as u32))).collect::<Vec<_>>(),
                    &mut ids,
                )?;
            }
            batch
                .iter()
                .zip(&ids)
                .for_each(|(&(_, number, _), id)| self.values[number] = id.to_bits().into());
        }
        self.waiting.clear();
        Ok(())
    }

    /// The last node, centred.
    fn root(&mut self, store: &mut Store) -> Result<Tree, Full> {
        self.intern_waiting(store)?;
        let (value, level) =
            (self.values[self.values.len() - 1], Level::from(self.levels[self.levels.len() - 1]));
        let leaf = match level {
            0 => return Ok(Tree::EMPTY),
            BLOCK_LEVEL.. => return Tree { id: Id::from_bits(value as u32), level }.trimmed(store),
            LEAF_LEVEL => *store.leaf(Id::from_bits(value as u32)),
            _ => Leaf::from_quarters([value, 0, 0, 0]),
        };
        let half = 1 << (level - 1);
        Tree::from_cells(store, leaf.cells(), &Point::new(-half, 1 - half))
    }
}

fn five_numbers(line: &[u8]) -> Option<[u64; 5]> {
    let (mut numbers, mut at) = ([0u64; 5], 0);
    for number in &mut numbers {
        while matches!(line.get(at), Some(b' ' | b'\t')) {
            at += 1;
        }
        let start = at;
        while let Some(digit @ 0..10) = line.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            *number = number.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
        if !(1..19).contains(&(at - start)) {
            return None;
        }
    }
    (at == line.len()).then_some(numbers)
}

fn picture(line: &[u8]) -> Result<u64> {
    let (mut cells, mut x, mut y, mut is_outside, mut is_foreign) = (0, 0u32, 0u32, false, false);
    for &byte in line {
        let (is_live, ends_row) = (byte == b'*', byte == b'$');
        cells |= u64::from(is_live).wrapping_shl(y.wrapping_mul(8).wrapping_add(x));
        is_outside |= is_live & (x | y >= 8);
        is_foreign |= !(is_live | ends_row | (byte == b'.'));
        (x, y) = ((x + 1) * u32::from(!ends_row), y + u32::from(ends_row));
    }
    match (is_foreign, is_outside) {
        (true, _) => Err(Error::invalid(format!(
            "{} is not a macrocell leaf, which has only `.`, `*` and `$`",
            quoted(line)
        ))),
        (_, true) => {
            Err(Error::invalid("a macrocell leaf has a live cell outside its 8 by 8 square"))
        }
        _ => Ok(cells),
    }
}

pub(in crate::format) fn read(source: &mut Source, reader: &mut Reader) -> Result<Tree> {
    let mut nodes =
        Nodes { values: vec![0], levels: vec![0], is_used: vec![true], waiting: Vec::new() };
    let mut has_timeline = false;
    while let Some((number, line)) = source.next_line()? {
        let line = trim(line);
        let outcome = match line {
            [b'0'..=b'9', ..] => nodes.add(line.strip_suffix(b"[/code]").unwrap_or(line), reader),
            [b'.' | b'*' | b'$', ..] => picture(line).map(|cells| nodes.push(PICTURE_LEVEL, cells)),
            [b'#', b'R', rule @ ..] if !rule.first().is_some_and(u8::is_ascii_lowercase) => {
                reader.set_rule(rule)
            }
            [b'#', b'G', generation @ ..]
                if !generation.first().is_some_and(u8::is_ascii_alphabetic) =>
            {
                reader.set_generation(generation)
            }
            [b'#', rest @ ..] => {
                has_timeline |= rest.starts_with(b"FRAME");
                if !rest.starts_with(b"FRAME") {
                    reader.notes.hash_line(rest);
                }
                Ok(())
            }
            _ if line.is_empty() || is_fence(line) => Ok(()),
            _ if reader.meets_second_pattern(number, line) => break,
            _ => nodes.add(line, reader),
        };
        outcome.map_err(|error| error.at_line(number))?;
        if nodes.values.len().is_multiple_of(BATCH) {
            let bytes = nodes.values.len() * BYTES_PER_NODE;
            reader.store.lend(bytes);
            if bytes + reader.store.bytes() > reader.store.limit() {
                return Err(reader.store.exhausted());
            }
        }
    }
    let tree = reader.build(|store| nodes.root(store))?;
    reader.store.lend(0);
    let unused =
        nodes.is_used[..nodes.is_used.len() - 1].iter().filter(|&&is_used| !is_used).count();
    if has_timeline {
        reader.warn("the file has a timeline; only its last frame was read");
    } else if unused > 0 {
        reader.warn(format!("the file may be cut short: its last node, the root, never reaches {unused} of the others"));
    }
    Ok(tree)
}
