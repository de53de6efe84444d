//! The system's date, which the library never asks for itself.

use jiff::civil::Date;

/// In UTC, so that it is one day for everyone.
pub fn today() -> Date {
    jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).date()
}
