//! Zip archives, whose members are read where they lie.

use crate::error::{Error, Result};
use flate2::{CrcReader, read::DeflateDecoder};
use parking_lot::Mutex;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::SystemTime;
use zip::read::{ZipArchiveMetadata, ZipReadOptions};
use zip::{CompressionMethod, ZipArchive, result::ZipError};

/// A zip's directory. The file is opened anew for each member, so any number can be read at once.
#[derive(Debug)]
pub(crate) struct Archive {
    path: PathBuf,
    /// The file's size and time, which show whether it has been replaced.
    version: (u64, Option<SystemTime>),
    directory: Arc<ZipArchiveMetadata>,
    /// The name of each ordinary file and its place in the directory, in the order of a walk.
    files: Vec<(String, usize)>,
    /// The places in `files`, in the order of their last names.
    by_last_name: Vec<usize>,
}

/// A file in an archive.
#[derive(Clone)]
pub(crate) struct Member {
    archive: Arc<Archive>,
    index: usize,
}

/// Whether `path` is an ordinary file that starts as a zip does.
pub(crate) fn is_archive(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(&start, b"PK\x03\x04" | b"PK\x05\x06" | b"PK\x07\x08")
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the zip is damaged or cut short: {why}"))
}

fn explain(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) if error.raw_os_error().is_some() => error.into(),
        ZipError::InvalidArchive(why) if why.contains("EOCD") => damaged("it has no directory"),
        ZipError::InvalidArchive(why) => damaged(why),
        ZipError::UnsupportedArchive(why) => {
            Error::unsupported(format!("this kind of zip is not read: {why}"))
        }
        error => damaged(error),
    }
}

/// A name as a path with `/`, whichever system wrote it.
fn normalised(name: &str) -> String {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

fn last_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

impl Archive {
    /// Reads the directory, unless this is the archive that was opened last and it is still in use.
    /// So naming each of its members in turn does not take quadratic time.
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        static LAST: Mutex<Weak<Archive>> = Mutex::new(Weak::new());

        let file = File::open(path)?;
        let metadata = file.metadata()?;
        let version = (metadata.len(), metadata.modified().ok());
        let last = LAST.lock().upgrade();
        if let Some(last) = last.filter(|last| last.path == path && last.version == version) {
            return Ok(last);
        }
        let zip = ZipArchive::new(BufReader::new(file)).map_err(explain)?;
        let (directory, mut files) = (zip.metadata(), Vec::new());
        let mut extents = vec![(zip.central_directory_start(), 0)];
        for index in 0..directory.len() {
            let entry = directory.entry(index).map_err(explain)?;
            extents.push((entry.header_start(), entry.compressed_size()));
            if entry.is_file() {
                files.push((normalised(&entry.name().map_err(explain)?), index));
            }
        }
        // Members that share their data would multiply what a small file may inflate to.
        extents.sort_unstable();
        let overlaps = extents.windows(2).any(|pair| pair[0].1 > pair[1].0 - pair[0].0);
        if overlaps || extents.last() != Some(&(zip.central_directory_start(), 0)) {
            return Err(damaged("its members overlap"));
        }
        files.sort_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));
        let mut by_last_name: Vec<_> = (0..files.len()).collect();
        by_last_name.sort_by_key(|&index| last_name(&files[index].0));
        let archive = Arc::new(Self { path: path.into(), version, directory, files, by_last_name });
        *LAST.lock() = Arc::downgrade(&archive);
        Ok(archive)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The member of this name, or else all those in the folder of this name, which may be empty.
    pub fn members(self: &Arc<Self>, name: &str) -> impl Iterator<Item = Member> + use<> {
        let name = normalised(name);
        let parts = || name.split_terminator('/');
        let start = self.files.partition_point(|(file, _)| file.split('/').lt(parts()));
        let is_within = |file: &str| file.split('/').take(parts().count()).eq(parts());
        let count = self.files[start..].partition_point(|(file, _)| is_within(file));
        let archive = Arc::clone(self);
        (start..start + count).map(move |index| Member { archive: Arc::clone(&archive), index })
    }

    pub fn member(self: &Arc<Self>, name: &str) -> Option<Member> {
        self.members(name).next().filter(|member| member.name() == normalised(name))
    }
}

impl Member {
    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    pub fn name(&self) -> &str {
        &self.archive.files[self.index].0
    }

    /// `archive.zip:member`
    pub fn path(&self) -> PathBuf {
        let mut path = self.archive.path.clone().into_os_string();
        path.extend([":", self.name()].map(std::ffi::OsStr::new));
        path.into()
    }

    /// Of the members that are called `file` in any folder, the nearest to this one.
    pub fn nearest(&self, file: &str) -> Option<Self> {
        let Archive { files, by_last_name, .. } = &*self.archive;
        let name = |index: usize| &*files[index].0;
        let start = by_last_name.partition_point(|&index| last_name(name(index)) < file);
        let named = by_last_name[start..].iter().copied();
        let index =
            named.take_while(|&index| last_name(name(index)) == file).min_by_key(|&index| {
                let parts = name(index).split('/');
                let shared = parts.clone().zip(self.name().split('/')).take_while(|(a, b)| a == b);
                (std::cmp::Reverse(shared.count()), parts.count())
            })?;
        Some(Self { index, ..self.clone() })
    }

    /// The `zip` crate's reader borrows the file, and this one must outlive the call.
    pub fn open(&self) -> Result<Contents> {
        let entry = self.archive.directory.entry(self.archive.files[self.index].1);
        let entry = entry.map_err(explain)?;
        let method = entry.compression();
        if entry.encrypted() {
            return Err(Error::unsupported("it is encrypted; unpack the zip first"));
        }
        if !matches!(method, CompressionMethod::Stored | CompressionMethod::Deflated) {
            let why = "it is compressed by a method other than deflate; unpack the zip first";
            return Err(Error::unsupported(why));
        }
        let (checksum, size, packed_size) = (entry.crc32(), entry.size(), entry.compressed_size());
        let mut file = File::open(&self.archive.path)?;
        let start =
            entry.with_reader(&mut file, ZipReadOptions::new()).map_err(explain)?.data_start();
        file.seek(SeekFrom::Start(start.ok_or_else(|| damaged("a member has no data"))?))?;
        let packed = file.take(packed_size);
        let bytes: Box<dyn Read> = match method {
            CompressionMethod::Stored => Box::new(packed),
            _ => Box::new(DeflateDecoder::new(packed)),
        };
        Ok(Contents { bytes: CrcReader::new(bytes), checksum, size, packed_size })
    }
}

impl std::fmt::Debug for Member {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path().fmt(out)
    }
}

/// The bytes of a member. Their checksum is tested at the end.
pub(crate) struct Contents {
    bytes: CrcReader<Box<dyn Read>>,
    checksum: u32,
    /// What the directory claims, which may be false.
    pub size: u64,
    pub packed_size: u64,
}

impl Read for Contents {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let fault = match self.bytes.read(buffer) {
            Ok(0) if !buffer.is_empty() && self.bytes.crc().sum() != self.checksum => {
                damaged("a checksum is wrong")
            }
            Err(error) if error.raw_os_error().is_none() => damaged(error),
            outcome => return outcome,
        };
        Err(io::Error::other(fault))
    }
}
