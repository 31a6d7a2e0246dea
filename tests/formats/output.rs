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

#[cfg(unix)]
#[test]
fn the_owner_is_kept() {
    use std::os::unix::fs::{MetadataExt, chown};
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file.rle");
    fs::write(&file, "old").unwrap();
    // Only root can give the file away. For anyone else it stays their own.
    let _ = chown(&file, Some(1234), Some(5678));
    let owner = || fs::metadata(&file).map(|file| (file.uid(), file.gid())).unwrap();
    let old = owner();
    read("bo$2bo$3o!").save(&file).unwrap();
    assert_eq!(owner(), old);
}

#[test]
fn the_source_of_an_error_is_the_original_one() {
    use std::error::Error;
    let source = |error: &farlife::Error| {
        error.source().unwrap().downcast_ref::<io::Error>().unwrap().raw_os_error()
    };
    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("missing.rle");
    let cause = fs::File::open(&missing).unwrap_err();
    let error = Universe::load(&missing).unwrap_err();
    assert_eq!(source(&error), Some(cause.raw_os_error().unwrap()));
    assert!(error.to_string().contains(&cause.to_string()));

    let error = farlife::Error::from(io::Error::other(std::fmt::Error));
    let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert!(source.get_ref().unwrap().is::<std::fmt::Error>());
}
