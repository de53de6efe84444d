//! Opening the book that a command names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::book::{self, Book, Learner};
use crate::cli::terminal::note;

pub fn failure(path: &Path) -> String {
    format!("cannot use the book {}", path.display())
}

/// Opens or makes a book for a command that is pointless unless it can write.
pub fn open_to_write(path: &Path) -> Result<Book> {
    let writable =
        |book: Book| if book.is_read_only() { Err(book::Error::ReadOnly) } else { Ok(book) };
    Book::open(path).and_then(writable).with_context(|| failure(path))
}

// The option of the commands that can do without a book.
#[derive(clap::Args)]
pub struct BookOption {
    /// Reads earlier results from this book, and adds to it. It is made if it is missing
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookOption {
    /// The book, which must exist, for searches that may not add to it.
    pub fn read_only(&self) -> Result<Option<Arc<Learner>>> {
        let open = |path| Book::open_read_only(path).with_context(|| failure(path));
        Ok(self.book.as_deref().map(open).transpose()?.map(|book| Learner::new(book).into()))
    }

    /// Runs `work` with the book, if there is one, and saves what its searches have found.
    pub fn with<T>(&self, work: impl FnOnce(Option<Arc<Learner>>) -> Result<T>) -> Result<T> {
        let Some(path) = &self.book else { return work(None) };
        let learner = Arc::new(Learner::new(Book::open(path).with_context(|| failure(path))?));
        if learner.book.is_read_only() {
            note(format_args!("note: {} is read-only, so nothing is added to it", path.display()));
        }
        let result = work(Some(Arc::clone(&learner)));
        learner.save().with_context(|| failure(path))?;
        result
    }
}
