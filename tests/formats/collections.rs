//! Folders and zips.

use super::*;
use farlife::{Cancel, Control, ErrorKind, Input};
use std::fs;
use std::io::Cursor;
use std::path::Path;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const STEP: &str = "@RULE Step\n@TABLE\nn_states:5\nneighborhood:oneDimensional\nsymmetries:none\n";

fn zipped<T: AsRef<[u8]>>(method: CompressionMethod, files: &[(&str, T)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn open_with(loader: &Loader, argument: &Path) -> farlife::Result<Universe> {
    loader.open(&Input::new(argument)?, &mut Control::new())
}

fn open(argument: &Path) -> farlife::Result<Universe> {
    open_with(&Loader::new(), argument)
}

/// Each name, less `root`, and its population. Each is also found again by its name.
fn listed(root: &Path, argument: &str) -> Vec<String> {
    let list = Loader::new().list(&Input::new(root.join(argument)).unwrap(), &Control::new());
    let line = |input: &Input| {
        let name = input.name().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        let read = Loader::new().open(input, &mut Control::new()).ok().map(|one| one.population());
        assert_eq!(open(&input.name()).ok().map(|one| one.population()), read, "{name}");
        format!("{name} {}", read.map_or("fails".into(), |count| count.to_string()))
    };
    list.unwrap().iter().map(line).collect()
}

#[test]
fn a_folder_and_its_zip_list_the_same_patterns_and_nothing_else() {
    let quoting = b"See:\nx = 1, y = 1\no!\n".to_vec();
    let files = [
        ("z.rle", b"o!".to_vec()),
        ("a/deep/me@home: 1.RLE.gz", gzipped("2o!")),
        ("a-b.txt", b"OOO\n".to_vec()),
        ("a/no extension", b"4o!".to_vec()),
        ("a/bad.rle", b"Dear Sam".to_vec()),
        ("notes.txt", b"Dear Sam".to_vec()),
        ("shot.png", b"\x89PNG\r\n\x1a\n".to_vec()),
        ("__MACOSX/._z.rle", b"\0\x05\x16\x07".to_vec()),
        (".DS_Store", b"\0\0\0\x01Bud1".to_vec()),
        ("README.txt", quoting.clone()),
        ("init.lua", quoting.clone()),
        ("Step.rule", quoting),
    ];
    let files: Vec<_> =
        files.into_iter().filter(|(name, _)| cfg!(unix) || !name.contains(':')).collect();
    let root = tempfile::tempdir().unwrap();
    for (name, bytes) in &files {
        let path = root.path().join("all").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", root.path().join("all/a/loop")).unwrap();
    fs::write(root.path().join("all.zip"), zipped(CompressionMethod::Deflated, &files)).unwrap();

    let patterns = ["a/bad.rle fails", "a/deep/me@home: 1.RLE.gz 2", "a/no extension 4"];
    let patterns = patterns.into_iter().chain(["a-b.txt 3", "z.rle 1"]);
    let patterns = patterns.filter(|name| cfg!(unix) || !name.contains(':'));
    let under = |start: &str| patterns.clone().map(|end| format!("{start}{end}")).collect();
    let (in_folder, in_zip): (Vec<_>, Vec<_>) = (under("all/"), under("all.zip:"));
    assert_eq!(listed(root.path(), "all"), in_folder);
    assert_eq!(listed(root.path(), "all.zip"), in_zip);
    assert_eq!(listed(root.path(), "all.zip:a/"), in_zip[..in_zip.len() - 2]);
    assert_eq!(listed(root.path(), ""), [in_folder, in_zip].concat());
    assert_eq!(listed(root.path(), "all.zip:z.rle@+1"), ["all.zip:z.rle@+1 0"]);

    let refusal = |name: &str| open(&root.path().join(name)).unwrap_err().to_string();
    assert!(refusal("all.zip").contains("patterns, so name one"));
    assert!(refusal("all.zip:y.rle@+1").contains("no member `y.rle`"));
    let cancel = Cancel::new();
    cancel.cancel();
    let stop = Loader::new()
        .list(&Input::new(root.path()).unwrap(), &Control::new().cancelled_by(&cancel));
    assert_eq!(stop.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[cfg(target_os = "linux")]
#[test]
fn names_need_not_be_utf8_and_a_zip_may_come_from_windows() {
    use std::os::unix::ffi::OsStrExt;

    let root = tempfile::tempdir().unwrap();
    let at = |name: &[u8]| root.path().join(std::ffi::OsStr::from_bytes(name));
    let mut bytes = zipped(CompressionMethod::Stored, &[("old\\caf?.rle", "3o!")]);
    while let Some(name) = bytes.windows(4).position(|four| four == b"caf?") {
        bytes[name + 3] = 0x82;
    }
    fs::write(at(b"C:\xff.zip"), bytes).unwrap();
    let row = open(&at(b"C:\xff.zip:old/caf\xc3\xa9.rle@5,5")).unwrap();
    assert!(row.get(7, 5));
    assert_eq!(listed(root.path(), ""), ["C:\u{fffd}.zip:old/café.rle 3"]);
}

#[test]
fn a_rule_is_sought_in_the_zip_nearest_first_and_saved_with_the_pattern() {
    let (root, pattern) =
        (tempfile::tempdir().unwrap(), "x = 1, y = 1, rule = Step\nA!".to_owned());
    let rule = |next: u8| format!("{STEP}1,0,0,{next}\n");
    let files = [
        ("Step.rule", rule(2)),
        ("a/a.rle", pattern.clone()),
        ("b/Step.rule", rule(3)),
        ("b/c/b.rle", pattern),
    ];
    fs::write(root.path().join("z.zip"), zipped(CompressionMethod::Deflated, &files)).unwrap();
    fs::write(root.path().join("Step.rule"), rule(4)).unwrap();
    let first = root.path().join("z.zip:a@+1");
    assert_eq!(open(&first).unwrap().state(0, 0), 2);
    assert_eq!(open(&root.path().join("z.zip:b/c/b.rle@+1")).unwrap().state(0, 0), 3);
    assert_eq!(open_with(&Loader::new().rule_folder(root.path()), &first).unwrap().state(0, 0), 4);

    let mut saved = read(written(&open(&root.path().join("z.zip:a")).unwrap(), Format::Rle).0);
    saved.advance(1).unwrap();
    assert_eq!(saved.state(0, 0), 2);
}

#[test]
fn no_damage_to_a_zip_gives_other_cells() {
    let root = tempfile::tempdir().unwrap();
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        let whole = zipped(method, &[("g.rle", "bo$2bo$3o!")]);
        let flipped = (0..whole.len()).flat_map(|at| {
            [0x01, 0x0d, 0x80].map(|bits| {
                let mut bytes = whole.clone();
                bytes[at] ^= bits;
                bytes
            })
        });
        let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
        let mut told_of_damage = 0;
        for bytes in flipped.chain(cut) {
            fs::write(root.path().join("g.zip"), bytes).unwrap();
            match open(&root.path().join("g.zip")) {
                Ok(glider) => assert_eq!(glider.digest(), read("bo$2bo$3o!").digest()),
                Err(error) => told_of_damage += usize::from(error.to_string().contains("damaged")),
            }
        }
        assert!(told_of_damage > whole.len());
    }
}

#[test]
fn members_are_bounded_as_gzip_is() {
    let (root, text) =
        (tempfile::tempdir().unwrap(), format!("x = 1, y = 1\no{}", "$".repeat(2 << 20)));
    let files = [("a.rle", text.clone().into_bytes()), ("b.rle.gz", gzipped(text))];
    fs::write(root.path().join("z.zip"), zipped(CompressionMethod::Deflated, &files)).unwrap();
    for name in ["z.zip:a.rle", "z.zip:b.rle.gz", "z.zip:a.rle#1"] {
        let loader = Loader::new().memory_limit(16 << 20);
        let error = open_with(&loader, &root.path().join(name)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Memory && error.to_string().contains("inflates"),
            "{error}"
        );
    }
}
