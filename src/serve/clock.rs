//! The system's time and date, which the library never asks for itself.

use jiff::Timestamp;
use jiff::civil::Date;

/// In UTC, so that it is one day for everyone.
pub fn today() -> Date {
    Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).date()
}

/// Seconds since 1970.
pub fn now() -> i64 {
    Timestamp::now().as_second()
}
