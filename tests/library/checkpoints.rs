use farlife::{Checkpoint, Engine, ErrorKind, Universe};
use std::fs;

fn builtin(name: &str) -> Universe {
    Universe::builtin(name).unwrap()
}

#[test]
fn a_resumed_run_has_the_saved_cells_and_the_settings_of_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.mc.gz");
    let mut checkpoint = Checkpoint::new(&path).unwrap();
    let mut unbroken = checkpoint.resume(builtin("acorn")).unwrap();
    unbroken.advance(300).unwrap();
    checkpoint.save(&unbroken).unwrap();
    assert_eq!(unbroken.comments(), builtin("acorn").comments());
    drop(checkpoint);

    let mut start = builtin("acorn");
    start.set_engine(Engine::Naive);
    start.set_memory_limit(8 << 20);
    let mut resumed = Checkpoint::new(&path).unwrap().resume(start).unwrap();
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
    let mut checkpoint = Checkpoint::new(&path).unwrap();
    // One that is loaded as a plain pattern still has its mark, which must not be saved twice.
    for state in [checkpoint.resume(builtin("glider")), Universe::load(&path)] {
        checkpoint.save(&state.unwrap()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), released);
    }
}

#[test]
fn a_checkpoint_is_for_one_run_at_a_time_of_one_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.mc");
    assert!(Checkpoint::new(folder.path().join("run.rle")).is_err());
    let mut first = Checkpoint::new(&path).unwrap();
    let glider = first.resume(builtin("glider")).unwrap();
    first.save(&glider).unwrap();
    assert!(Checkpoint::new(&path).unwrap_err().to_string().contains("another run"));
    drop(first);

    let (mut second, saved) = (Checkpoint::new(&path).unwrap(), fs::read(&path).unwrap());
    assert!(second.resume(builtin("acorn")).unwrap_err().to_string().contains("another pattern"));
    assert!(second.save(&builtin("acorn")).is_err());
    assert_eq!(fs::read(&path).unwrap(), saved);
}
