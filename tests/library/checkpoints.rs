use farlife::{Checkpoint, Engine, ErrorKind, Universe};
use std::fs;

fn builtin(name: &str) -> Universe {
    Universe::builtin(name).unwrap()
}

#[test]
fn a_resumed_run_has_the_saved_cells_and_the_settings_of_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut unbroken) = (folder.path().join("run.mc.gz"), builtin("acorn"));
    let checkpoint = Checkpoint::new(&path, &unbroken).unwrap();
    unbroken.advance(300).unwrap();
    checkpoint.save(&unbroken).unwrap();
    assert_eq!(unbroken.comments(), builtin("acorn").comments());
    drop(checkpoint);

    let mut start = builtin("acorn");
    start.set_engine(Engine::Naive);
    start.set_memory_limit(8 << 20);
    let mut resumed = Checkpoint::new(&path, &start).unwrap().resume(start).unwrap();
    assert_eq!(resumed.comments(), unbroken.comments());
    resumed.advance(50).unwrap();
    unbroken.advance(50).unwrap();
    assert_eq!((resumed.digest(), resumed.generation()), (unbroken.digest(), &350u32.into()));
    assert_eq!(resumed.statistics().engines[0].0, Engine::Naive);
    assert_eq!(resumed.reserve_memory(9 << 20).err().unwrap().kind(), ErrorKind::Memory);
}

#[test]
fn the_bytes_of_version_1_stay_as_they_are() {
    let (folder, released) = (tempfile::tempdir().unwrap(), include_str!("../cli/checkpoint-1.mc"));
    let path = folder.path().join("run.mc");
    fs::write(&path, released).unwrap();
    let checkpoint = Checkpoint::new(&path, &builtin("glider")).unwrap();
    // One that is loaded as a plain pattern still has its mark, which must not be saved twice.
    for state in [checkpoint.resume(builtin("glider")), Universe::load(&path)] {
        checkpoint.save(&state.unwrap()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), released);
    }
}

#[test]
fn a_checkpoint_is_for_one_run_at_a_time_of_one_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let (path, glider) = (folder.path().join("run.mc"), builtin("glider"));
    assert!(Checkpoint::new(folder.path().join("run.rle"), &glider).is_err());
    let first = Checkpoint::new(&path, &glider).unwrap();
    first.save(&glider).unwrap();
    assert!(Checkpoint::new(&path, &glider).unwrap_err().to_string().contains("another run"));
    drop(first);
    let second = Checkpoint::new(&path, &builtin("acorn")).unwrap();
    assert!(second.resume(builtin("acorn")).unwrap_err().to_string().contains("another pattern"));
}
