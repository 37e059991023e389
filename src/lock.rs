//! Lets processes take turns on a file, also where the file system has no locks.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

/// A marker of this age is taken to be that of a killed process.
const ABANDONED_AFTER: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Keeps other processes out, until both it and the locked file are dropped.
pub(crate) struct Lock {
    marker: Option<PathBuf>,
}

impl Lock {
    /// Waits for its turn on `file`, which is open at `path`. Windows locks only a file that is
    /// open for reading or writing, and not one that is open for appending alone.
    pub(crate) fn take(file: &File, path: &Path) -> io::Result<Self> {
        if file.lock().is_ok() {
            return Ok(Self { marker: None });
        }
        // Many cluster file systems have no locks, but on all of them only one process can make a
        // given folder.
        Self::by_marker(path.with_added_extension("locked"))
    }

    fn by_marker(marker: PathBuf) -> io::Result<Self> {
        while let Err(error) = fs::create_dir(&marker) {
            if error.kind() != io::ErrorKind::AlreadyExists {
                return Err(error);
            }
            if is_abandoned(&marker) {
                fs::remove_dir(&marker).or_else(ignore_not_found)?;
            }
            thread::sleep(POLL_INTERVAL);
        }
        Ok(Self {
            marker: Some(marker),
        })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(marker) = &self.marker {
            // If it stays, it counts as abandoned in time.
            let _ = fs::remove_dir(marker);
        }
    }
}

fn is_abandoned(marker: &Path) -> bool {
    let made = marker.metadata().and_then(|marker| marker.modified());
    made.is_ok_and(|made| made.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
}

fn ignore_not_found(error: io::Error) -> io::Result<()> {
    match error.kind() {
        io::ErrorKind::NotFound => Ok(()),
        _ => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn a_marker_lets_in_one_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let marker = folder.path().join("h.csv.locked");
        let is_taken = AtomicBool::new(false);
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let _lock = Lock::by_marker(marker.clone()).unwrap();
                    assert!(!is_taken.swap(true, Ordering::SeqCst));
                    thread::sleep(Duration::from_millis(5));
                    is_taken.store(false, Ordering::SeqCst);
                });
            }
        });
        assert!(!marker.exists());
    }

    #[cfg(unix)]
    #[test]
    fn the_marker_of_a_killed_process_is_taken_over() {
        let folder = tempfile::tempdir().unwrap();
        let marker = folder.path().join("h.csv.locked");
        fs::create_dir(&marker).unwrap();
        let long_ago = std::time::SystemTime::now() - 2 * ABANDONED_AFTER;
        File::open(&marker).unwrap().set_modified(long_ago).unwrap();
        let _lock = Lock::by_marker(marker.clone()).unwrap();
        assert!(marker.exists() && !is_abandoned(&marker));
    }
}
