//! A value for each test, or each word, that an agent has met.

#[derive(Debug, Clone, Default)]
pub struct PerTest<T>(Vec<T>);

impl<T: Default> PerTest<T> {
    /// The value for `id`, the default at first.
    #[inline]
    pub fn at(&mut self, id: u32) -> &mut T {
        if id as usize >= self.0.len() {
            self.0.resize_with(id as usize + 1, T::default);
        }
        &mut self.0[id as usize]
    }

    /// `None`, or the default, for an id that was never written.
    pub fn get(&self, id: u32) -> Option<&T> {
        self.0.get(id as usize)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }
}
