//! A file is replaced whole or not at all.

use super::*;
use farlife::{ErrorKind, Output};
use std::{fs, io};

#[test]
fn a_failure_keeps_the_old_file_and_leaves_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    fs::write(&path, "old").unwrap();
    let half_written = Output::new(&path).unwrap().replace(|out| {
        out.write_all(&[b'o'; 100_000])?;
        Err::<(), _>(io::Error::from(io::ErrorKind::StorageFull).into())
    });
    assert_eq!(half_written.unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(read("1000000000000000o!").save(&path).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_unwritable_path_is_found_beforehand() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("missing/out.rle"), folder.path().into()] {
        assert!(Output::new(path).unwrap_err().to_string().contains("cannot write"));
    }
}

#[test]
fn the_name_picks_the_format_and_gzip() {
    let folder = tempfile::tempdir().unwrap();
    let glider = read("bo$2bo$3o!");
    for (name, start) in [
        ("a.rle", &b"x = 3"[..]),
        ("a.MC", b"[M2]"),
        ("a.cells", b"!"),
        ("a.lif", b"#Life 1.06"),
        ("a.mc.gz", b"\x1f\x8b"),
    ] {
        let path = folder.path().join(name);
        glider.save(&path).unwrap();
        assert!(fs::read(&path).unwrap().starts_with(start), "{name}");
        assert_eq!(cells(&Universe::load(&path).unwrap()), GLIDER);
    }
    assert_eq!(glider.save(folder.path().join("a.png")).unwrap_err().kind(), ErrorKind::Invalid);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file.rle"), folder.path().join("link.rle"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("file.rle", &link).unwrap();
    read("bo$2bo$3o!").save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(cells(&Universe::load(&file).unwrap()), GLIDER);
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}
