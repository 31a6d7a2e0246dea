//! Universes that share their caches and one memory limit.

use farlife::{ErrorKind, Loader, Rule, Universe, Workspace};
use std::thread;

fn read(workspace: &Workspace, text: &str) -> Universe {
    Loader::new().workspace(workspace).all_states(true).read(text.as_bytes()).unwrap()
}

fn share_a_cache(first: &Universe, second: &Universe) -> bool {
    first.clone().restore(&second.snapshot()).is_ok()
}

#[test]
fn there_is_one_cache_for_each_rule() {
    let workspace = Workspace::new();
    let glider = read(&workspace, "#N Glider\nbo$2bo$3o!");
    let others: Vec<_> = (3..40)
        .map(|states| read(&workspace, &format!("x = 1, y = 1, rule = /2/{states}\nB!")))
        .collect();
    let mut block = Universe::builtin("block").unwrap().advanced(5).unwrap();
    block.set_threads(1);
    let adopted = workspace.adopt(&block).unwrap();
    assert_eq!(
        (&adopted, adopted.generation(), adopted.name()),
        (&block, block.generation(), block.name())
    );
    assert!(share_a_cache(&glider, &adopted) && !share_a_cache(&glider, &block));
    assert!(share_a_cache(&glider, &read(&workspace, "x = 1, y = 1, rule = 23/3\no!")));
    for other in &others {
        let empty = workspace.empty(other.rule()).unwrap();
        assert!(share_a_cache(other, &empty) && !share_a_cache(other, &glider));
        assert!(empty.is_empty() && empty.name().is_none());
    }
    assert_eq!(glider.name(), Some("Glider"));
}

#[test]
fn one_limit_holds_for_every_rule() {
    let workspace = Workspace::new();
    workspace.set_memory_limit(8 << 20);
    let [life, wire] =
        ["B3/S23", "WireWorld"].map(|rule| workspace.empty(&rule.parse().unwrap()).unwrap());
    let held = life.reserve_memory(5 << 20).unwrap();
    assert_eq!(
        wire.reserve_memory(5 << 20).err().map(|error| error.kind()),
        Some(ErrorKind::Memory)
    );
    drop(held);
    // The caches of rules that are no longer in use would not fit together.
    for width in 10..400 {
        let rule: Rule = format!("B3/S23:T{width},10").parse().unwrap();
        workspace.empty(&rule).unwrap();
    }
    assert!(wire.reserve_memory(5 << 20).is_ok());
}

#[test]
fn values_that_come_and_go_are_collected_long_before_the_limit() {
    let glider = read(&Workspace::new(), "bo$2bo$3o!");
    let kept = glider.shifted(-5, 1i64 << 50).unwrap();
    let mut most = 0;
    for n in 1..=15_000i64 {
        glider.shifted(n.wrapping_mul(0x5851_f42d_4c95_7f2d), n).unwrap();
        most = most.max(glider.statistics().nodes);
    }
    assert!(glider.statistics().collections > 0 && most < 600_000, "{most}");
    assert_eq!(kept.shifted(5, -1i64 << 50).unwrap(), glider);
    glider.clear_cache();
    assert!(glider.statistics().nodes < 1000);
}

#[test]
fn two_threads_can_each_use_the_cache_of_the_other() {
    let [a, b] = ["pulsar", "acorn"].map(|name| Universe::builtin(name).unwrap());
    let both = &(&a | &b).unwrap();
    thread::scope(|scope| {
        for (first, second) in [(&a, &b), (&b, &a)] {
            scope.spawn(move || {
                (0..2000).for_each(|_| assert_eq!((first | second).unwrap(), *both))
            });
        }
    });
}
