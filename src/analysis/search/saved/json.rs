//! A JSON value, as far as a saved search needs one.
//!
//! The library must not link `serde_json`. Its comparisons between integers and its own values would
//! reach every program that uses farlife, and stop lines such as `assert_eq!(bytes, [])` from compiling.

use std::io::{self, Read};
use std::ops::Index;
use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ValueType};
use struson::writer::{JsonStreamWriter, JsonWriter};

pub(super) enum Value {
    Null,
    Number(u64),
    Text(String),
    List(Vec<Self>),
    Object(Vec<(String, Self)>),
    /// One that was read, and that no key of a search may have.
    Other,
}

impl Value {
    /// An object of the members that are not null.
    pub fn object<const N: usize>(members: [(&str, Self); N]) -> Self {
        let present = members.into_iter().filter(|(_, value)| !value.is_null());
        Self::Object(present.map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn text(value: impl ToString) -> Self {
        Self::Text(value.to_string())
    }

    pub fn list<T>(items: impl IntoIterator<Item = T>, value: impl Fn(T) -> Self) -> Self {
        Self::List(items.into_iter().map(value).collect())
    }

    pub fn optional<T>(item: Option<T>, value: impl FnOnce(T) -> Self) -> Self {
        item.map_or(Self::Null, value)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The reader limits how deep this goes.
    pub fn read(reader: &mut JsonStreamReader<impl Read>) -> Result<Self, ReaderError> {
        Ok(match reader.peek()? {
            ValueType::Null => reader.next_null().map(|()| Self::Null)?,
            ValueType::Boolean => reader.next_bool().map(|_| Self::Other)?,
            ValueType::Number => reader.next_number()?.map_or(Self::Other, Self::Number),
            ValueType::String => Self::Text(reader.next_string()?),
            ValueType::Array => {
                let mut items = Vec::new();
                reader.begin_array()?;
                while reader.has_next()? {
                    items.push(Self::read(reader)?);
                }
                reader.end_array().map(|()| Self::List(items))?
            }
            ValueType::Object => {
                let mut members = Vec::new();
                reader.begin_object()?;
                while reader.has_next()? {
                    members.push((reader.next_name_owned()?, Self::read(reader)?));
                }
                reader.end_object().map(|()| Self::Object(members))?
            }
        })
    }

    pub fn to_line(&self) -> String {
        let mut line = Vec::new();
        let mut writer = JsonStreamWriter::new(&mut line);
        self.write(&mut writer).and_then(|()| writer.finish_document()).expect("it is in memory");
        String::from_utf8(line).expect("JSON is UTF-8")
    }

    fn write(&self, writer: &mut impl JsonWriter) -> io::Result<()> {
        match self {
            Self::Null | Self::Other => writer.null_value(),
            Self::Number(number) => writer.number_value(*number),
            Self::Text(text) => writer.string_value(text),
            Self::List(items) => {
                writer.begin_array()?;
                items.iter().try_for_each(|item| item.write(writer))?;
                writer.end_array()
            }
            Self::Object(members) => {
                writer.begin_object()?;
                for (key, value) in members {
                    writer.name(key)?;
                    value.write(writer)?;
                }
                writer.end_object()
            }
        }
    }
}

/// A member, or null if there is none.
impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        let Self::Object(members) = self else { return &Self::Null };
        members.iter().find(|(name, _)| name == key).map_or(&Self::Null, |(_, value)| value)
    }
}
