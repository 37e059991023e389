//! A set of tests to run, which grows within a limit of time.

use super::structure::Structure;

/// It holds each member's prerequisites, and its time counts each group's set-up once.
#[derive(Clone)]
pub(super) struct Selection<'a> {
    pub structure: &'a Structure<'a>,
    /// For each candidate, whether it is in.
    pub selected: Vec<bool>,
    /// For each group, whether its set-up is paid.
    set_up: Vec<bool>,
    pub time: f64,
}

impl<'a> Selection<'a> {
    pub(super) fn empty(structure: &'a Structure<'a>) -> Self {
        Self {
            structure,
            selected: vec![false; structure.candidates.len()],
            set_up: vec![false; structure.groups.len()],
            time: 0.0,
        }
    }

    /// Adds a candidate, whatever it costs.
    pub(super) fn add(&mut self, candidate: usize) {
        self.add_within(candidate, f64::INFINITY);
    }

    /// Goes through `order`, and adds each candidate with which the time stays within `limit`.
    pub(super) fn fill(&mut self, order: &[usize], limit: f64) {
        if !self.structure.is_flat() {
            for &candidate in order {
                for group in self.add_within(candidate, limit) {
                    self.use_set_up(group, limit);
                }
            }
            return;
        }
        // The same for tests that stand alone, without a branch that is hard to predict.
        for &candidate in order {
            let time = self.time + self.structure.candidates[candidate].duration;
            let fits = !self.selected[candidate] & (time <= limit);
            self.selected[candidate] |= fits;
            self.time = if fits { time } else { self.time };
        }
    }

    /// The time that the selection would take with `candidate` in it.
    pub(super) fn time_with(&mut self, candidate: usize) -> f64 {
        if !self.selected[candidate] && self.structure.stands_alone(candidate, &self.set_up) {
            return self.time + self.structure.candidates[candidate].duration;
        }
        let addition = self.begin_adding(candidate, f64::INFINITY);
        let time = self.time;
        self.undo(addition);
        time
    }

    /// Gives the groups whose set-up this has paid.
    pub(super) fn add_within(&mut self, candidate: usize, limit: f64) -> Vec<usize> {
        let time = self.time + self.structure.candidates[candidate].duration;
        if self.selected[candidate] || time > limit {
            return Vec::new();
        }
        if self.structure.stands_alone(candidate, &self.set_up) {
            self.selected[candidate] = true;
            self.time = time;
            return Vec::new();
        }
        let addition = self.begin_adding(candidate, limit);
        if self.time > limit {
            self.undo(addition);
            return Vec::new();
        }
        addition.groups
    }

    /// Adds further members for up to as long as their set-up takes. Otherwise a budget could go
    /// to many set-ups with one test each.
    fn use_set_up(&mut self, group: usize, limit: f64) {
        let group = &self.structure.groups[group];
        let limit = limit.min(self.time + group.entry_cost());
        for &member in &group.members {
            self.add_within(member, limit);
        }
    }

    /// Adds `candidate` and its prerequisites, and stops early once the time is past `limit`.
    fn begin_adding(&mut self, candidate: usize, limit: f64) -> Addition {
        let mut addition = Addition {
            time_before: self.time,
            ..Addition::default()
        };
        let mut needed = vec![candidate];
        while let Some(next) = needed.pop() {
            if self.selected[next] {
                continue;
            }
            self.selected[next] = true;
            self.time += self.structure.candidates[next].duration;
            addition.candidates.push(next);
            if let Some(group) = self.structure.group_of(next)
                && !self.set_up[group]
            {
                self.set_up[group] = true;
                self.time += self.structure.groups[group].entry_cost();
                addition.groups.push(group);
                needed.extend(self.structure.groups[group].opener);
            }
            if self.time > limit {
                break;
            }
            needed.extend(self.structure.prerequisites(next));
        }
        addition
    }

    fn undo(&mut self, addition: Addition) {
        self.time = addition.time_before;
        for candidate in addition.candidates {
            self.selected[candidate] = false;
        }
        for group in addition.groups {
            self.set_up[group] = false;
        }
    }
}

/// What adding one candidate brought in.
#[derive(Default)]
struct Addition {
    time_before: f64,
    candidates: Vec<usize>,
    groups: Vec<usize>,
}
