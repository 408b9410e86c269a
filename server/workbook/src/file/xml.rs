//! XML by local names, so that prefixes and the strict dialect's namespaces make no difference.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::ReadError;

pub type Reader<'a> = quick_xml::Reader<&'a [u8]>;

const MAX_DEPTH: usize = 100;

/// An element with all that it holds, for the parts of a file that are small.
#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    pub text: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
}

/// A reader that gives `<a/>` as a start and an end.
pub fn reader(text: &str) -> Reader<'_> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader
}

pub fn cut_short() -> ReadError {
    ReadError::damaged("one of its parts is cut short")
}

/// The next child of the open element, or `None` once that closes.
pub fn next_child<'a>(reader: &mut Reader<'a>) -> Result<Option<BytesStart<'a>>, ReadError> {
    loop {
        match reader.read_event()? {
            Event::Start(tag) => return Ok(Some(tag)),
            Event::End(_) => return Ok(None),
            Event::Eof => return Err(cut_short()),
            _ => {}
        }
    }
}

pub fn skip(reader: &mut Reader, tag: &BytesStart) -> Result<(), ReadError> {
    reader.read_to_end(tag.name())?;
    Ok(())
}

/// The text of the open element, which this closes.
pub fn text<'a>(reader: &mut Reader<'a>) -> Result<Cow<'a, str>, ReadError> {
    let mut text = Cow::Borrowed("");
    while let Some(tag) = text_until_tag(reader, &mut text)? {
        skip(reader, &tag)?;
    }
    Ok(text)
}

fn text_until_tag<'a>(
    reader: &mut Reader<'a>,
    text: &mut Cow<'a, str>,
) -> Result<Option<BytesStart<'a>>, ReadError> {
    loop {
        match reader.read_event()? {
            Event::Text(piece) if text.is_empty() => *text = piece.xml10_content(),
            Event::Text(piece) => text.to_mut().push_str(&piece.xml10_content()),
            Event::CData(piece) => text.to_mut().push_str(&piece.xml10_content()),
            Event::GeneralRef(entity) => match entity.resolve_char_ref() {
                Ok(Some(character)) => text.to_mut().push(character),
                _ => text.to_mut().push_str(resolve_predefined_entity(&entity).unwrap_or("")),
            },
            Event::Start(tag) => return Ok(Some(tag)),
            Event::End(_) => return Ok(None),
            Event::Eof => return Err(cut_short()),
            _ => {}
        }
    }
}

/// Each attribute's name and its value, still escaped.
pub fn attributes<'a>(tag: &'a BytesStart) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
    let mut all = tag.attributes();
    all.with_checks(false);
    all.map_while(Result::ok).map(|attribute| (attribute.key.into_inner(), attribute.value))
}

pub fn is_true(value: &str) -> bool {
    matches!(value, "1" | "true")
}

/// Undoes `_x000D_`, which stands for a character that XML cannot hold.
pub fn decode_escapes(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some(character) = rest.chars().next() {
        if let Some(unit) = escape_at_start(rest) {
            units.push(unit);
            rest = &rest["_x0000_".len()..];
        } else {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            rest = &rest[character.len_utf8()..];
        }
    }
    String::from_utf16_lossy(&units).into()
}

pub fn escape_at_start(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("_x")?.get(..5)?.strip_suffix('_')?;
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

impl Element {
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        let mut reader = reader(text);
        let root = next_child(&mut reader)?.ok_or_else(cut_short)?;
        Self::read(&mut reader, &root)
    }

    /// Reads the rest of the element that `tag` opened.
    pub fn read(reader: &mut Reader, tag: &BytesStart) -> Result<Self, ReadError> {
        Self::read_at_depth(reader, tag, 0)
    }

    fn read_at_depth(
        reader: &mut Reader,
        tag: &BytesStart,
        depth: usize,
    ) -> Result<Self, ReadError> {
        if depth > MAX_DEPTH {
            return Err(ReadError::damaged("its XML is nested too deeply"));
        }
        let (mut text, mut children) = (Cow::Borrowed(""), Vec::new());
        while let Some(child) = text_until_tag(reader, &mut text)? {
            children.push(Self::read_at_depth(reader, &child, depth + 1)?);
        }
        let attributes = attributes(tag).filter(|(name, _)| !name.starts_with("xmlns"));
        let attributes = attributes.map(|(name, value)| {
            let local = name.rsplit(':').next().unwrap_or(name);
            (local.to_owned(), unescape(&value).map_or_else(|_| value.to_string(), Cow::into_owned))
        });
        let name = tag.local_name().into_inner().to_owned();
        Ok(Self { name, text: text.into_owned(), attributes: attributes.collect(), children })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.attribute(name)?.trim().parse().ok()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.attribute(name).map(is_true)
    }

    pub fn children<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The items of a list such as `<fonts><font/></fonts>`.
    pub fn list<'a>(&'a self, list: &'a str, item: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children(list).flat_map(move |list| list.children(item))
    }

    /// The elements of this name at any depth, in the order of the file.
    pub fn find_all<'a>(&'a self, name: &str) -> Vec<&'a Self> {
        if self.name == name {
            return vec![self];
        }
        self.children.iter().flat_map(|child| child.find_all(name)).collect()
    }
}
