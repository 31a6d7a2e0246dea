//! An allocation that the system refuses is a stop like any other.
#![cfg(target_os = "linux")]

use crate::support::*;

#[test]
fn a_limit_of_the_system_saves_the_checkpoint() {
    let folder = Folder::new();
    folder.run("soup 40x40 --rule B2/S -o seed.rle");
    for (limit, flags) in [
        ("-d 8000", "--engine hashlife"),
        ("-d 16000", "--engine dense --memory 1G"),
        ("-d 16000", "--engine naive --memory 1G"),
        ("-d 16000", "--memory 1G"),
    ] {
        let done = finish(folder.start_shell(&format!(
            r#"rm -f c.mc; ulimit {limit}; RUST_BACKTRACE=0 exec "$0" run seed.rle -g 1e9 {flags} --checkpoint c.mc --json"#
        )));
        assert_eq!(done.status, 3, "{limit} {flags}: {}", done.stderr);
        let (stop, saved) = (&done.lines()[0], &folder.run("info c.mc --json").lines()[0]);
        assert_eq!(stop["stopped_by"], "memory");
        assert!(stop["generation"] != "0" && stop["digest"] == saved["digest"], "{stop} {saved}");
    }
}
