//! A small part of a file as a tree that can be changed, and written back with all else as it was.

use std::borrow::Cow;
use std::fmt;

use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};

use crate::file::ReadError;
use crate::file::xml::{self, Reader};

const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tag {
    /// With its prefix. Empty for the document, which holds the root.
    name: String,
    /// The values are still escaped.
    attributes: Vec<(String, String)>,
    content: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Tag(Tag),
    /// Text, a comment or a declaration, exactly as written.
    Verbatim(String),
}

impl Tag {
    pub fn document(text: &str) -> Result<Self, ReadError> {
        Self::default().filled(text, &mut xml::reader(text), 0)
    }

    fn opened_by(start: &BytesStart) -> Self {
        let attributes =
            xml::attributes(start).map(|(key, it)| (key.into(), it.replace('"', "&quot;")));
        Self {
            name: start.name().into_inner().to_owned(),
            attributes: attributes.collect(),
            content: Vec::new(),
        }
    }

    fn filled(mut self, text: &str, reader: &mut Reader, depth: usize) -> Result<Self, ReadError> {
        if depth > MAX_DEPTH {
            return Err(ReadError::damaged("its XML is nested too deeply"));
        }
        loop {
            let start = reader.buffer_position() as usize;
            self.content.push(match reader.read_event()? {
                Event::Start(tag) => {
                    Piece::Tag(Self::opened_by(&tag).filled(text, reader, depth + 1)?)
                }
                Event::Eof if depth > 0 => return Err(xml::cut_short()),
                Event::End(_) | Event::Eof => return Ok(self),
                _ => {
                    let written = text.get(start..reader.buffer_position() as usize);
                    Piece::Verbatim(written.unwrap_or_default().to_owned())
                }
            });
        }
    }

    /// Whether it has this name, whatever its prefix.
    pub fn is(&self, name: &str) -> bool {
        self.local_name() == name
    }

    pub fn local_name(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or_default()
    }

    /// An element of the same name, with nothing in it.
    pub fn emptied(&self) -> Self {
        Self { name: self.name.clone(), ..Self::default() }
    }

    /// The value as it is meant.
    pub fn value(&self, key: &str) -> Option<String> {
        self.get(key)
            .map(|value| unescape(value).map_or_else(|_| value.to_owned(), Cow::into_owned))
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        self.get(key)?.trim().parse().ok()
    }

    /// Its own text as it is meant.
    pub fn text(&self) -> String {
        let pieces = self.content.iter().map(|piece| match piece {
            Piece::Verbatim(text) => text.as_str(),
            Piece::Tag(_) => "",
        });
        let element = format!("<t>{}</t>", pieces.collect::<String>());
        xml::Element::parse(&element).map(|element| element.text).unwrap_or_default()
    }

    /// The value, still escaped.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, key: &str, value: impl ToString) -> &mut Self {
        let value = escape(value.to_string()).into_owned();
        match self.attributes.iter_mut().find(|(own, _)| own == key) {
            Some((_, old)) => *old = value,
            None => self.attributes.push((key.to_owned(), value)),
        }
        self
    }

    pub fn unset(&mut self, key: &str) {
        self.attributes.retain(|(own, _)| own != key);
    }

    /// The namespace of its own name, if it declares that itself, as a root does.
    pub fn namespace(&self) -> Option<&str> {
        let prefix = self.name.split_once(':').map(|(prefix, _)| prefix);
        self.get(&prefix.map_or("xmlns".to_owned(), |prefix| format!("xmlns:{prefix}")))
    }

    /// Takes text that is already escaped.
    pub fn set_text(&mut self, escaped: String) {
        self.content = vec![Piece::Verbatim(escaped)];
    }

    pub fn children(&mut self) -> impl Iterator<Item = &mut Self> {
        self.content
            .iter_mut()
            .filter_map(|it| if let Piece::Tag(tag) = it { Some(tag) } else { None })
    }

    pub fn child(&mut self, name: &str) -> Option<&mut Self> {
        self.children().find(|child| child.is(name))
    }

    pub fn remove_children(&mut self, mut is_unwanted: impl FnMut(&Self) -> bool) {
        self.content.retain(|piece| !matches!(piece, Piece::Tag(tag) if is_unwanted(tag)));
    }

    /// Puts any number of elements in the place of each child.
    pub fn replace_children(&mut self, mut replace: impl FnMut(Self) -> Vec<Self>) {
        for piece in std::mem::take(&mut self.content) {
            match piece {
                Piece::Tag(tag) => self.content.extend(replace(tag).into_iter().map(Piece::Tag)),
                verbatim => self.content.push(verbatim),
            }
        }
    }

    /// Adds an empty child with this one's prefix, after the last child that `precedes` it or else
    /// first. The schemas fix the order of children, and Excel holds files to it.
    pub fn add(&mut self, name: &str, precedes: impl Fn(&Self) -> bool) -> &mut Self {
        let prefix = self.name.find(':').map_or("", |colon| &self.name[..=colon]);
        let child = Self { name: format!("{prefix}{name}"), ..Self::default() };
        let last =
            self.content.iter().rposition(|it| matches!(it, Piece::Tag(tag) if precedes(tag)));
        let place = last.map_or(0, |last| last + 1);
        self.content.insert(place, Piece::Tag(child));
        match &mut self.content[place] {
            Piece::Tag(child) => child,
            Piece::Verbatim(_) => unreachable!("a tag was put there just now"),
        }
    }

    pub fn append(&mut self, name: &str) -> &mut Self {
        self.add(name, |_| true)
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let content = |f: &mut fmt::Formatter<'_>| {
            self.content.iter().try_for_each(|piece| match piece {
                Piece::Tag(tag) => tag.fmt(f),
                Piece::Verbatim(text) => f.write_str(text),
            })
        };
        if self.name.is_empty() {
            return content(f);
        }
        write!(f, "<{}", self.name)?;
        self.attributes.iter().try_for_each(|(key, value)| write!(f, " {key}=\"{value}\""))?;
        if self.content.is_empty() {
            return f.write_str("/>");
        }
        f.write_str(">")?;
        content(f)?;
        write!(f, "</{}>", self.name)
    }
}
