//! What the public interface cannot bring about.

use crate::{Engine, ErrorKind, Universe};

#[test]
fn running_out_of_node_ids_is_an_error_that_leaves_the_pattern_whole() {
    let [mut short, mut ample] = [Engine::Hashlife, Engine::Naive].map(|engine| {
        let mut universe = Universe::parse("x = 4, y = 3, rule = B2/S\n2obo$o$b3o!").unwrap();
        universe.set_engine(engine);
        universe
    });
    short.cache.try_edit(|store| store.set_max_entries(1024));
    let error = short.advance(1_000_000).unwrap_err();
    assert!(error.kind() == ErrorKind::Memory && error.to_string().contains("node ids"), "{error}");
    ample.advance(short.generation().clone()).unwrap();
    assert_eq!(short.digest(), ample.digest());
}
