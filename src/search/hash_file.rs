//! The transposition table as a file: a header, each record as its key and its word, and a CRC-32
//! of the records. All is little-endian. A table of any size can load it. A record whose word is 0
//! names a position that was blocked when the scores were found.

use std::io::{self, BufRead, ErrorKind, Seek, SeekFrom, Write};

use super::engine::Engine;
use crate::resources::RawRecord;

const MAGIC: &[u8] = b"KayaHash";
/// It changes with the keys, and with the layout of any kind of record.
const VERSION: u32 = 1;
const HEADER: u64 = MAGIC.len() as u64 + 4;

/// Whether a file that begins with `start` is one, of any version.
pub fn is_hash_file(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

impl Engine {
    /// Writes the table, whose scores allow for the `blocked` positions, and returns the number of
    /// its records.
    pub(crate) fn dump_hash(&self, blocked: &[u64], file: &mut impl Write) -> io::Result<u64> {
        file.write_all(&[MAGIC, &VERSION.to_le_bytes()].concat())?;
        let (mut checksum, mut count) = (crc32fast::Hasher::new(), 0);
        let blocked = blocked.iter().map(|&key| (key, RawRecord(0)));
        for (key, RawRecord(word)) in blocked.chain(self.table.records()) {
            let bytes = (u128::from(word) << 64 | u128::from(key)).to_le_bytes();
            checksum.update(&bytes);
            file.write_all(&bytes)?;
            count += 1;
        }
        file.write_all(&checksum.finalize().to_le_bytes()).map(|()| count)
    }

    /// Replaces the table and the `blocked` positions by a file's, and returns the number of its
    /// records. The table holds proofs, so nothing is taken from a damaged file.
    pub(crate) fn load_hash(
        &mut self,
        blocked: &mut Vec<u64>,
        file: &mut (impl BufRead + Seek),
    ) -> io::Result<u64> {
        read_records(file, |_, _| {})?;
        // A table loses its records by growing, so this one is as large as it may be.
        self.allocate(self.resources.table_bytes);
        blocked.clear();
        read_records(file, |key, record| match record {
            RawRecord(0) => blocked.push(key),
            _ => self.table.store(key, record),
        })
    }
}

fn read_records(
    file: &mut (impl BufRead + Seek),
    mut visit: impl FnMut(u64, RawRecord),
) -> io::Result<u64> {
    let refusal = |cause| Err(io::Error::new(ErrorKind::InvalidData, cause));
    let (length, mut header) = (file.seek(SeekFrom::End(0))?, [0; HEADER as usize]);
    file.rewind()?;
    if length < HEADER + 4 || !file.read_exact(&mut header).map(|()| is_hash_file(&header))? {
        return refusal("it is not a hash file of Kaya's");
    }
    if !header.ends_with(&VERSION.to_le_bytes()) {
        return refusal("it is a hash file of a newer Kaya");
    }
    let (count, mut checksum) = ((length - HEADER) / 16, crc32fast::Hasher::new());
    let (mut bytes, mut stated) = ([0; 16], Vec::new());
    for _ in 0..count {
        file.read_exact(&mut bytes)?;
        checksum.update(&bytes);
        let record = u128::from_le_bytes(bytes);
        visit(record as u64, RawRecord((record >> 64) as u64));
    }
    file.read_to_end(&mut stated)?;
    if stated == checksum.finalize().to_le_bytes() { Ok(count) } else { refusal("it is damaged") }
}
