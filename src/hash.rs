//! The maps and sets used everywhere but in the store's own index.

pub(crate) type HashMap<K, V> = hashbrown::HashMap<K, V, ahash::RandomState>;
pub(crate) type HashSet<T> = hashbrown::HashSet<T, ahash::RandomState>;
