//! A value for each test that an agent has met.

use serde::{Deserialize, Serialize};

/// A value for each id, such as each test's. Ids are dense, so it is a vector that grows.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PerTest<T>(Vec<T>);

impl<T: Default> PerTest<T> {
    /// The value for `id`, which is the default at first.
    #[inline]
    pub fn at(&mut self, id: u32) -> &mut T {
        let index = id as usize;
        if index >= self.0.len() {
            self.0.resize_with(index + 1, T::default);
        }
        &mut self.0[index]
    }

    /// `None`, or the default, for an id that was never written.
    pub fn get(&self, id: u32) -> Option<&T> {
        self.0.get(id as usize)
    }

    /// Every value so far.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }
}
