//! Serde for the types that have a written form.

/// Serialises each type by its `Display`, and deserialises it by its `FromStr`.
macro_rules! serde_as_text {
    ($($type:ty),*) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                String::deserialize(source)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
#[cfg(feature = "web")]
pub(crate) use serde_as_text;

serde_as_text!(super::Point, super::Size, super::Rule, super::OpeningRule);
